import { formatDiff, Task } from "kubeplan"
import { describe, expect, it } from "vitest"
import { eventually } from "../../support/eventually.ts"
import {
  clusterRole,
  configMap,
  deployment,
  job,
  pods,
  secret,
  service,
  statefulSet,
  withMetadata,
} from "../../support/objects.ts"
import { actions, annotated, claim, type Open, syncPlan } from "../world.ts"

const a = (data) => configMap("a", data)
const app = { set: "app" }

export function writerScenarios(open: Open) {
  describe("adoption", () => {
    const predecessors = {
      "a controller that creates": (w, object) => w.createAs("my-operator", object),
      "a controller that applies": (w, object) => w.applyAs("my-operator", object),
      "client-side kubectl": (w, object) => w.createAs("kubectl-client-side-apply", object),
      Helm: (w, object) => w.applyAs("helm", object),
    }
    it.each(Object.entries(predecessors))("from %s is complete", async (_, write) => {
      const w = await open()
      await write(w, a({ changed: "old", same: "1", stale: "1" }))
      await w.applyAs("unrelated", a({ theirs: "1" }))
      const wanted = a({ changed: "new", same: "1" })
      expect((await w.fails(syncPlan([wanted]), app))._tag).toBe("FieldConflict")
      expect(
        (await w.diff(syncPlan([wanted], { adopt: true }), app)).changes[0].unchecked,
      ).toContain(".data.stale")
      await w.sync([wanted], { adopt: true })
      expect((await w.get(wanted)).data).toEqual({ changed: "new", same: "1", theirs: "1" })
      await w.sync([a({ changed: "new" })])
      expect((await w.get(wanted)).data).toEqual({ changed: "new", theirs: "1" })
    })

    it("is not implied by joining, which removes nothing at first", async () => {
      const w = await open()
      await w.createAs("kubectl-client-side-apply", a({ one: "1", two: "2", theirs: "3" }))
      await w.sync([a({ one: "1", two: "2" })])
      await w.sync([a({ one: "1" })])
      expect((await w.get(a({}))).data).toEqual({ one: "1", theirs: "3" })
    })
  })

  describe("an autoscaler", () => {
    const web = (spec) => deployment("web", spec)
    const scale = (w, replicas) => w.patchAs("autoscaler", web({}), { spec: { replicas } }, "scale")
    const replicas = async (w) => (await w.get(web({}))).spec.replicas

    it.each([app, {}])("is overruled, reported or left alone, as told (%j)", async (options) => {
      const w = await open()
      const apply = (spec, more = {}) => [Task.apply("t", [web(spec)], { wait: false, ...more })]
      await w.run(apply({ replicas: 2 }), options)
      await scale(w, 5)
      const pass = await w.reconcile(apply({ replicas: 2 }, { onConflict: "fail" }), options)
      expect(pass.errors[0].error.conflicts).toEqual([
        { field: ".spec.replicas", manager: "autoscaler" },
      ])
      expect(pass.requeueAfter).toBeUndefined()
      await w.run(apply({ replicas: 2 }), options)
      expect(await replicas(w)).toBe(2)
      await scale(w, 5)
      await w.run(apply({}), options)
      expect(await replicas(w)).toBe(5)
    })

    it("keeps an ignored field, and letting go resets nothing", async () => {
      const w = await open()
      const ignore = ["/spec/replicas"]
      await w.sync([web({ replicas: 3 })])
      await w.sync([web({})], { ignore })
      expect(await replicas(w)).toBe(3)
      await scale(w, 5)
      await w.sync([web({ replicas: 3, ...pods("example.invalid/demo:2") })], { ignore })
      expect((await w.get(web({}))).spec).toMatchObject({
        replicas: 5,
        ...pods("example.invalid/demo:2"),
      })
    })

    it("keeps an ignored field inside keyed and atomic lists", async () => {
      const w = await open()
      await w.install(w.crd())
      const image = annotated(web({}), {
        "kubeplan.dev/ignore": "/spec/template/spec/containers/*/image",
      })
      const sized = (tag) =>
        annotated(w.widget("w", { tag, pools: [{ name: "p", size: 1 }] }), {
          "kubeplan.dev/ignore": "/spec/pools/0/size",
        })
      await w.sync([image, sized(1)])
      await w.applyAs("updater", web(pods("example.invalid/demo:9")), true)
      await w.patchAs("updater", sized(1), { spec: { pools: [{ name: "p", size: 7 }] } })
      await w.sync([image, sized(2)])
      expect((await w.get(image)).spec).toMatchObject(pods("example.invalid/demo:9"))
      expect((await w.get(sized(2))).spec).toEqual({ tag: 2, pools: [{ name: "p", size: 7 }] })
    })
  })

  describe("policies", () => {
    it("createOnly writes once", async () => {
      const w = await open()
      expect(await w.sync([secret("s", { password: "first" })], { createOnly: true })).toEqual({
        s: "created",
      })
      expect(await w.sync([secret("s", { password: "second" })], { createOnly: true })).toEqual({
        s: "unchanged",
      })
      expect(atob((await w.get(secret("s", {}))).data.password)).toBe("first")
    })

    it("createOnly sends nothing for an object that was there before", async () => {
      const w = await open()
      await w.createAs("person", a({ k: "theirs" }))
      for (const _ of [1, 2]) await w.sync([a({ k: "ours" })], { createOnly: true })
      expect(w.takeWrites().filter((it) => it.includes("ConfigMap"))).toEqual([])
    })

    it("recreates on an immutable field only when told", async () => {
      const w = await open()
      await w.sync([job("j")])
      const { uid } = (await w.get(job("j"))).metadata
      const changed = [job("j", "example.invalid/demo:2")]
      for (const error of [
        await w.fails(syncPlan(changed), app),
        await w.diffFails(syncPlan(changed), app),
      ]) {
        expect(error.message).toMatch(/^Job .*spec\.template.{0,80}$/)
      }
      const [preview] = (await w.diff(syncPlan(changed, { recreate: true }), app)).changes
      expect(preview).toMatchObject({
        action: "replaced",
        fields: [{ after: "example.invalid/demo:2" }],
      })
      expect(await w.sync(changed, { recreate: true })).toEqual({ j: "replaced" })
      expect((await w.get(job("j"))).metadata.uid).not.toBe(uid)
    })

    it("never recreates what is merely invalid, or a claim unless told", async () => {
      const w = await open()
      await w.sync([deployment("d"), claim("c")])
      const broken = deployment("d", { template: { ...pods().template, spec: { containers: [] } } })
      const moved = claim("c", { accessModes: ["ReadWriteMany"] })
      expect((await w.fails(syncPlan([broken], { recreate: true }), app))._tag).toBe(
        "InvalidObject",
      )
      expect((await w.fails(syncPlan([moved], { recreate: true }), app))._tag).toBe(
        "ImmutableField",
      )
      expect(w.takeWrites().filter((it) => it.startsWith("delete"))).toEqual([])
      expect((await w.sync([moved], { recreate: "including-data" })).c).toBe("replaced")
      expect((await w.get(moved)).spec.accessModes).toEqual(["ReadWriteMany"])
    })

    it("switches a Deployment from a defaulted rolling update to Recreate", async () => {
      const w = await open()
      await w.sync([deployment("d")])
      const switched = deployment("d", { strategy: { type: "Recreate" } })
      expect(actions(await w.diff(syncPlan([switched]), app))).toEqual({ d: "configured" })
      expect(await w.sync([switched])).toEqual({ d: "configured" })
      expect((await w.get(switched)).spec.strategy).toEqual({ type: "Recreate" })
    })
  })

  describe("nothing flaps", () => {
    it.each([app, {}])(
      "over defaults, normalised values and placeholders (%j)",
      async (options) => {
        const w = await open()
        await w.install(w.crd())
        const container = {
          name: "main",
          image: "example.invalid/demo:1",
          env: [{ name: "E", value: "" }],
          resources: { requests: { cpu: "1000m" } },
        }
        const { spec } = claim("data", { resources: { requests: { storage: "1024Mi" } } })
        const aggregated = {
          ...clusterRole(w.namespace),
          aggregationRule: { clusterRoleSelectors: [{ matchLabels: { for: w.namespace } }] },
        }
        const objects = [
          statefulSet("db", {
            template: { ...pods().template, spec: { containers: [container] } },
            volumeClaimTemplates: [{ metadata: { name: "data" }, spec }],
          }),
          service("svc", { clusterIP: "" }),
          withMetadata(w.widget("w"), { labels: {}, annotations: {}, finalizers: [] }),
          aggregated,
        ]
        const plan = [Task.apply("t", objects, { wait: false })]
        await w.run(plan, options)
        const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }]
        await w.applyAs(
          "test",
          withMetadata(clusterRole(`${w.namespace}-part`, rules), { labels: { for: w.namespace } }),
        )
        await eventually(async () => (await w.get(aggregated)).rules?.length === 1)
        const again = await w.run(plan, { ...options, alwaysApply: true })
        expect(new Set(Object.values(actions(again)))).toEqual(new Set(["unchanged"]))
        expect(formatDiff(await w.diff(plan, options))).toBe("")
      },
    )
  })

  describe("diff", () => {
    it("shows fields, creations and deletions, and writes nothing", async () => {
      const w = await open()
      await w.sync([deployment("d"), configMap("old")])
      w.takeWrites()
      const diff = await w.diff(
        syncPlan([deployment("d", pods("example.invalid/demo:2")), configMap("new")]),
        app,
      )
      expect(actions(diff)).toEqual({ d: "configured", new: "created", old: "deleted" })
      expect(diff.changes.find((it) => it.name === "d").fields).toEqual([
        {
          path: "spec.template.spec.containers[name=main].image",
          before: "example.invalid/demo:1",
          after: "example.invalid/demo:2",
        },
      ])
      expect(w.takeWrites()).toEqual([])
    })

    it("shows which keys of a Secret change, and no copy of a value", async () => {
      const w = await open()
      const copy = (value) => ({ backup: Buffer.from(value).toString("hex") })
      const version = (value) =>
        withMetadata(secret("s", { same: "CANARY-SAME", token: value }), {
          annotations: copy(value),
          labels: { copy: value },
        })
      await w.sync([version("CANARY-OLD")])
      const diff = await w.diff(syncPlan([version("CANARY-NEW")]), app)
      expect(diff.changes[0].fields.map((it) => it.path).sort()).toEqual([
        "data.token",
        "metadata.annotations.backup",
        "metadata.labels.copy",
      ])
      expect(JSON.stringify(diff) + formatDiff(diff)).not.toMatch(/CANARY|Q0FOQVJZ|43414e415259/)
    })
  })
}
