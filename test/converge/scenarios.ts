import { Plan, Task, Value } from "kubeplan"
import { describe, expect, it } from "vitest"
import { eventually } from "../support/eventually.ts"
import {
  configMap,
  deployment,
  job,
  pods,
  secret,
  service,
  withMetadata,
} from "../support/objects.ts"
import { actions, annotated, claim, type Open, syncPlan } from "../engine/world.ts"

export const app = { set: "app" }
export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

const container = (fields = {}) => ({ name: "main", image: "example.invalid/demo:1", ...fields })
const template = (spec = {}) => ({
  ...pods().template,
  spec: { containers: [container()], ...spec },
})
const web = (spec = {}) => deployment("web", { template: template(spec) })
const podSpecOf = async (w, object) => (await w.get(object)).spec.template.spec

/** Previews the sync, which must write nothing and foresee the run, and then runs it. */
export async function previewAndSync(w, objects, options = {}, where: object = app) {
  const plan =
    "set" in where
      ? syncPlan(objects, options)
      : [Task.apply("t", objects, { wait: false, ...options })]
  w.takeWrites()
  const diff = await w.diff(plan, where)
  expect(w.takeWrites()).toEqual([])
  const warnings: Array<string> = []
  const onEvent = (event) => event.type === "Warning" && warnings.push(event.message)
  const { changes } = await w.run(plan, { ...where, onEvent })
  const outline = (all) =>
    all.map(({ name, action, reason }) => [name, action, reason?.replace(/^only .*/, "") ?? ""])
  expect(outline(diff.changes)).toEqual(outline(changes))
  const paths = diff.changes.flatMap(({ fields = [] }) => fields.map(({ path }) => path))
  return { changes, paths, warnings, actions: actions({ changes }) }
}

export function convergenceScenarios(open: Open) {
  describe("a field that leaves the manifest", () => {
    it.each([
      ["serviceAccountName", {}],
      ["serviceAccountName", { serviceAccountName: "" }],
      ["serviceAccount", {}],
    ])("%s is not refilled from its alias (then %j)", async (field, then) => {
      const w = await open()
      await w.sync([web({ [field]: "robot" })])
      const { paths } = await previewAndSync(w, [web(then)])
      expect(paths).toContain("spec.template.spec.serviceAccountName")
      const { spec, metadata } = await w.get(web())
      expect(JSON.stringify(spec)).not.toContain("robot")
      expect(metadata.generation).toBeLessThanOrEqual(3)
      const again = await w.run(syncPlan([web(then)]), { ...app, alwaysApply: true })
      expect(actions(again)).toEqual({ web: "unchanged" })
    })

    it("is an immutable change where only a recreate removes it", async () => {
      const w = await open()
      const task = (spec = {}) =>
        job("j", undefined, {
          template: { spec: template({ restartPolicy: "Never", ...spec }).spec },
        })
      await w.sync([task({ serviceAccountName: "robot" }), service("s", { clusterIP: "None" })])
      for (const object of [task(), service("s")]) {
        const plan = [Task.apply("t", [object], { wait: false })]
        expect((await w.diffFails(plan, app))._tag).toBe("ImmutableField")
        expect((await w.fails(plan, app))._tag).toBe("ImmutableField")
      }
      const result = await previewAndSync(w, [task(), service("s")], { recreate: true })
      expect(result.actions).toEqual({ j: "replaced", s: "replaced" })
      expect(await podSpecOf(w, task())).not.toHaveProperty("serviceAccountName")
      expect((await w.get(service("s"))).spec.clusterIP).not.toBe("None")
    })

    it("leaves alone an account that the manifest never named", async () => {
      const w = await open()
      await w.sync([web()])
      await w.patchAs("injector", web(), {
        spec: { template: { spec: { serviceAccountName: "robot" } } },
      })
      await w.sync([web({ priorityClassName: "high" })])
      expect((await podSpecOf(w, web())).serviceAccountName).toBe("robot")
    })

    it("is named in a warning if another applier holds it", async () => {
      const w = await open()
      await w.sync([configMap("a", { shared: "1", k: "v" })])
      await w.applyAs("neighbour", configMap("a", { shared: "1" }))
      const { warnings } = await previewAndSync(w, [configMap("a")])
      expect(warnings).toEqual([expect.stringContaining('.data.shared ("neighbour")')])
    })

    it.each([
      ["serviceAccountName", "serviceAccount"],
      ["serviceAccount", "serviceAccountName"],
    ])("%s stays, with a warning, if another applier holds it as %s", async (ours, theirs) => {
      const w = await open()
      await w.sync([web({ [ours]: "robot" })])
      await w.applyAs("neighbour", {
        ...web(),
        spec: { template: { spec: { [theirs]: "robot" } } },
      })
      const { warnings } = await previewAndSync(w, [web()])
      expect(warnings).toEqual([expect.stringContaining(`.${ours} ("neighbour")`)])
      expect((await podSpecOf(w, web())).serviceAccountName).toBe("robot")
    })

    it("is covered by a warning if the managedFields were lost", async () => {
      const w = await open()
      await w.sync([configMap("a", { dropped: "1", k: "v" })])
      await w.patchAs("restore", configMap("a"), { metadata: { managedFields: [{}] } })
      const { warnings } = await previewAndSync(w, [configMap("a")])
      expect(warnings).toEqual([expect.stringContaining("do not record our last apply")])
    })
  })

  describe("someone else's field that makes ours invalid", () => {
    const http = (port) => service("s", { ports: [{ name: "http", port }] })
    const editPort = (w) =>
      w.patchAs("person", http(80), {
        spec: {
          ports: [
            { name: "http", port: 81 },
            { name: "debug", port: 9000 },
          ],
        },
      })

    it("is removed from a member and reported, and their other fields stay", async () => {
      const w = await open()
      await w.sync([http(80)])
      await editPort(w)
      const { changes } = await previewAndSync(w, [http(80)])
      expect(changes[0].reason).toBe(
        'removed .spec.ports[port=81,protocol="TCP"] of "person", which made the object invalid',
      )
      expect((await w.get(http(80))).spec.ports.map(({ port }) => port).sort()).toEqual([80, 9000])
      expect(await w.sync([http(80)])).toEqual({ s: "unchanged" })
    })

    const variable = (source) => ({ containers: [container({ env: [{ name: "A", ...source }] })] })
    const probe = (livenessProbe) => ({ containers: [container({ livenessProbe })] })
    const volume = (source) => ({ volumes: [{ name: "v", ...source }] })
    const fromSecret = { valueFrom: { secretKeyRef: { name: "s", key: "k" } } }

    it.each([
      ["value", variable(fromSecret), variable({ value: "text" })],
      ["tcpSocket", probe({ exec: { command: ["true"] } }), probe({ tcpSocket: { port: 80 } })],
      ["emptyDir", volume({ configMap: { name: "c" } }), volume({ emptyDir: {} })],
    ])("is the %s that they chose instead of our alternative", async (field, ours, theirs) => {
      const w = await open()
      await w.sync([web(ours)])
      const original = await podSpecOf(w, web())
      await w.patchAs("person", web(), { spec: { template: { spec: theirs } } })
      const { changes } = await previewAndSync(w, [web(ours)])
      expect(changes[0].reason).toContain(`.${field} of "person", which made`)
      expect(await podSpecOf(w, web())).toEqual(original)
    })

    it.each([
      ["without a set", {}, {}],
      ['under onConflict "fail"', app, { onConflict: "fail" }],
      ['under onConflict "fail" with adopt', app, { onConflict: "fail", adopt: true }],
    ])("stays %s, and the error names it", async (_, where, options) => {
      const w = await open()
      const plan = [Task.apply("t", [http(80)], options)]
      await w.run(plan, where)
      await editPort(w)
      const before = await w.get(http(80))
      for (const error of [await w.diffFails(plan, where), await w.fails(plan, where)]) {
        expect(error._tag).toBe("InvalidObject")
        expect(error.message).toContain(
          'valid without .spec.ports[port=81,protocol="TCP"] of "person"',
        )
      }
      expect(await w.get(http(80))).toEqual(before)
    })

    it("is removed from a member that `kubectl replace` has stripped of its marks", async () => {
      const w = await open()
      await w.sync([http(80)])
      const replacement = withMetadata(http(81), { namespace: w.namespace })
      await w.call(w.cluster.update(replacement, { fieldManager: "kubectl-replace" }))
      expect((await previewAndSync(w, [http(80)])).changes[0].reason).toContain("kubectl-replace")
      expect(await w.sync([], { allowEmpty: true })).toEqual({ s: "deleted" })
    })

    it("stays on an object that is only joining", async () => {
      const w = await open()
      await w.createAs("person", http(81))
      expect((await w.fails(syncPlan([http(80)]), app))._tag).toBe("InvalidObject")
      expect((await w.get(http(80))).spec.ports).toMatchObject([{ port: 81 }])
      expect((await previewAndSync(w, [http(80)], { adopt: true })).actions).toEqual({
        s: "configured",
      })
      expect((await w.get(http(80))).spec.ports).toMatchObject([{ port: 80 }])
    })

    it("stays if the manifest is invalid in itself", async () => {
      const w = await open()
      await w.sync([http(80)])
      await editPort(w)
      const before = await w.get(http(80))
      expect((await w.fails(syncPlan([http(70_000)]), app))._tag).toBe("InvalidObject")
      expect(await w.get(http(80))).toEqual(before)
    })

    it("takes a mount, and not the whole container that someone added", async () => {
      const w = await open()
      const volumes = [{ name: "cache", emptyDir: {} }]
      await w.sync([web({ volumes })])
      const sidecar = container({
        name: "sidecar",
        volumeMounts: [{ name: "cache", mountPath: "/cache" }],
      })
      const added = { ...web(), spec: { template: { spec: { containers: [sidecar] } } } }
      await w.applyAs("mesh", added)
      const { changes } = await previewAndSync(w, [web()])
      expect(changes[0].reason).toContain(
        '[name="sidecar"].volumeMounts[mountPath="/cache"] of "mesh"',
      )
      const spec = await podSpecOf(w, web())
      expect(spec.containers.map(({ name }) => name).sort()).toEqual(["main", "sidecar"])
      expect(JSON.stringify(spec)).not.toContain("cache")
    })

    it("is removed from a member that has lost its managedFields", async () => {
      const w = await open()
      await w.sync([http(80)])
      await editPort(w)
      await w.patchAs("restore", http(80), { metadata: { managedFields: [{}] } })
      await previewAndSync(w, [http(80)])
      expect((await w.get(http(80))).spec.ports.map(({ port }) => port).sort()).toEqual([80, 9000])
    })

    it("is a default inside a struct that the manifest once left empty", async () => {
      const w = await open()
      await w.sync([deployment("d", { strategy: {} })])
      await previewAndSync(w, [deployment("d", { strategy: { type: "Recreate" } })])
      expect((await w.get(deployment("d"))).spec.strategy).toEqual({ type: "Recreate" })
    })
  })

  describe("replicas that leave the manifest", () => {
    const scaler = {
      apiVersion: "autoscaling/v2",
      kind: "HorizontalPodAutoscaler",
      metadata: { name: "scaler" },
      spec: {
        maxReplicas: 9,
        scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
      },
    }

    it.each([app, {}])(
      "stay for an autoscaler in the input, and only for it (%j)",
      async (where) => {
        const w = await open()
        const both = (spec) => [deployment("web", spec), deployment("other", spec)]
        await previewAndSync(w, both({ replicas: 5 }), {}, where)
        await previewAndSync(w, [...both({}), scaler], {}, where)
        await previewAndSync(w, [...both({ minReadySeconds: 1 }), scaler], {}, where)
        const live = await Promise.all(both({}).map(w.get))
        expect(live.map(({ spec }) => spec.replicas)).toEqual([5, 1])
      },
    )

    it.each([
      ["a later task", Task.apply("scale", [scaler])],
      ["a Toggle that a value switches", Task.toggle("scale", Value.served(scaler), [scaler])],
      [
        "a value",
        Task.apply(
          "scale",
          Value.map(Value.served(scaler), (it) => (it ? [scaler] : [])),
        ),
      ],
    ])("stay for an autoscaler in %s", async (_, scale) => {
      const w = await open()
      await w.sync([deployment("web", { replicas: 5 })])
      const tasks = [Task.apply("web", [deployment("web")]), scale]
      await w.run(Plan.make("plan", tasks), { ...app, wait: false })
      expect((await w.get(deployment("web"))).spec.replicas).toBe(5)
    })
  })

  describe("adoption", () => {
    it("is foreseen without a warning that the old manager's fields stay", async () => {
      const w = await open()
      await w.applyAs("helm", configMap("a", { k: "v", old: "v" }))
      await w.sync([configMap("a")])
      const warnings: Array<string> = []
      const onEvent = (event) => event.type === "Warning" && warnings.push(event.message)
      const adopting = [Task.apply("t", [configMap("a")], { adopt: true })]
      expect(actions(await w.diff(adopting, { ...app, onEvent }))).toEqual({ a: "configured" })
      await w.run(adopting, { ...app, onEvent })
      expect([warnings, (await w.get(configMap("a"))).data]).toEqual([[], { k: "v" }])
    })

    const recorded = (object) => annotated(object, { [LAST_APPLIED]: JSON.stringify(object) })

    it("takes over whoever owns the last-applied annotation, and nobody else", async () => {
      const w = await open()
      await w.createAs("kubectl-create", recorded(configMap("a", { k: "v" })))
      await w.patchAs(
        "argocd-controller",
        configMap("a"),
        recorded(configMap("a", { k: "v", stale: "1" })),
      )
      await w.patchAs("kubectl-edit", configMap("a"), { data: { theirs: "1" } })
      await previewAndSync(w, [configMap("a")], { adopt: true })
      const { data, metadata } = await w.get(configMap("a"))
      expect(data).toEqual({ k: "v", theirs: "1" })
      expect(metadata.annotations).not.toHaveProperty([LAST_APPLIED])
    })

    it("without managedFields, takes what the annotation names and not what others wrote", async () => {
      const w = await open()
      const old = [
        secret("s", { password: "old", stale: "1" }),
        withMetadata(claim("c"), { labels: { stale: "1" } }),
      ]
      for (const object of old) await w.createAs("kubectl-client-side-apply", recorded(object))
      await w.patchAs("binder", claim("c"), { spec: { volumeName: "bound" } })
      for (const object of old)
        await w.patchAs("restore", object, { metadata: { managedFields: [{}] } })
      await previewAndSync(w, [secret("s", { password: "new" }), claim("c")], { adopt: true })
      const [adopted, volume] = await Promise.all(old.map(w.get))
      expect(adopted.data).toEqual({ password: btoa("new") })
      expect(adopted.metadata.annotations).not.toHaveProperty([LAST_APPLIED])
      expect(volume.spec.volumeName).toBe("bound")
      expect(volume.metadata.labels).not.toHaveProperty("stale")
    })

    it("removes the keys that another applier sent as stringData", async () => {
      const w = await open()
      await w.applyAs("helm", secret("s", { password: "old", stale: "1" }))
      await w.sync([secret("s", { password: "new" })], { adopt: true })
      expect((await w.get(secret("s", {}))).data).toEqual({ password: btoa("new") })
    })
  })

  it("recreates a Service that keeps its node port and address", async () => {
    const w = await open()
    const exposed = (spec) =>
      service("s", { type: "LoadBalancer", ports: [{ port: 80, nodePort: 30_080 }], ...spec })
    await w.sync([exposed({ loadBalancerClass: "example.com/one" })])
    const { clusterIP } = (await w.get(service("s"))).spec
    const changed = exposed({ loadBalancerClass: "example.com/two", clusterIP })
    expect((await previewAndSync(w, [changed], { recreate: true })).actions).toEqual({
      s: "replaced",
    })
    await eventually(
      async () => (await w.get(changed)).spec.loadBalancerClass === "example.com/two",
    )
    expect((await w.get(changed)).spec).toMatchObject({ clusterIP, ports: [{ nodePort: 30_080 }] })
    await w.remove(changed)
  })
}
