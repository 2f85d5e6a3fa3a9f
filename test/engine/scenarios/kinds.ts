import { Effect } from "effect"
import { Cluster, Plan, Task } from "kubeplan"
import { describe, expect, it } from "vitest"
import { eventually } from "../../support/eventually.ts"
import { brokenApiService, configMap, crd, secret, withMetadata } from "../../support/objects.ts"
import { actions, type Open } from "../world.ts"

export function kindScenarios(open: Open) {
  describe("kinds that are not served", () => {
    it("a toggle that is off skips the unknown kind and deletes the rest", async () => {
      const w = await open()
      await w.applyAs("test", configMap("a"))
      const result = await w.run([Task.toggle("t", false, [w.widget("w"), configMap("a")])])
      expect(actions(result)).toEqual({ w: "skipped", a: "deleted" })
      expect(await w.exists(configMap("a"))).toBe(false)
    })

    it.each([
      ["a toggle that is off", (w) => Task.toggle("t", false, [w.widget("w"), configMap("a")]), []],
      [
        "a Delete of its CRD",
        (w) => Task.delete("t", [w.crd(), w.widget("w"), configMap("a")]),
        [],
      ],
      ["another Delete", (w) => Task.delete("t", [w.widget("w"), configMap("a")]), ["UnknownKind"]],
    ])(
      "%s treats a kind that goes during its reads like one that was gone",
      async (_, task, errors) => {
        const w = await open()
        await w.install(w.crd())
        await w.applyAs("test", configMap("a"))
        let uninstalled
        const get = (ref, options) =>
          Effect.andThen(
            Effect.promise(() => (uninstalled ??= w.uninstall(w.crd()))),
            w.cluster.get(ref, options),
          )
        const pass = Plan.reconcile(Plan.make("plan", [task(w)]), { namespace: w.namespace })
        const result = await w.call(Effect.provideService(pass, Cluster, { ...w.cluster, get }))
        expect(result.errors.map(({ error }) => error._tag)).toEqual(errors)
        expect(await w.exists(configMap("a"))).toBe(errors.length > 0)
      },
    )

    it("Delete and a toggle that is on name the kind, and write nothing", async () => {
      const w = await open()
      await w.applyAs("test", configMap("a"))
      const objects = [configMap("a", { k: "new" }), w.widget("w")]
      for (const task of [Task.delete("t", objects), Task.toggle("t", true, objects)]) {
        const pass = await w.reconcile([task])
        expect(pass.errors[0].error).toMatchObject({
          _tag: "UnknownKind",
          message: expect.stringContaining("Widget"),
        })
        expect(pass.requeueAfter).toBeGreaterThan(0)
      }
      expect(w.takeWrites()).toEqual([])
      const skipping = await w.run([Task.delete("t", objects, { skipUnknownKinds: true })])
      expect(actions(skipping)).toEqual({ w: "skipped", a: "deleted" })
    })

    it("run gives up on an unknown kind, unless told to wait for it", async () => {
      const w = await open()
      const plan = [Task.apply("t", [w.widget("w")])]
      expect((await w.fails(plan))._tag).toBe("UnknownKind")
      let retries = 0
      const onStatus = () =>
        w.cluster.apply(
          ++retries === 5 ? w.crd() : withMetadata(configMap("idle"), { namespace: w.namespace }),
        )
      expect(actions(await w.run(plan, { waitForKinds: true, onStatus }))).toEqual({ w: "created" })
      expect(retries).toBeGreaterThan(5)
    })

    it("previews and applies a CRD together with its object, in any order", async () => {
      const w = await open()
      const plan = [Task.apply("t", [w.widget("w"), w.crd()])]
      const { changes } = await w.diff(plan)
      expect(changes.map((it) => [it.kind, it.action, it.unchecked !== undefined])).toEqual([
        ["CustomResourceDefinition", "created", false],
        ["Widget", "created", true],
      ])
      expect(w.takeWrites()).toEqual([])
      expect((await w.run(plan)).changes.map((it) => it.action)).toEqual(["created", "created"])
      expect((await w.get(w.widget("w"))).spec).toEqual({ size: 1 })
    })

    it("deletes a CRD together with its object, and can do so twice", async () => {
      const w = await open()
      const objects = [w.crd(), w.widget("w")]
      await w.run([Task.apply("t", objects)])
      expect((await w.run([Task.delete("t", objects)])).changes.map((it) => it.kind)).toEqual([
        "Widget",
        "CustomResourceDefinition",
      ])
      await w.uninstall(w.crd())
      expect((await w.run([Task.delete("t", objects)])).changes.map((it) => it.action)).toEqual([
        "skipped",
        "absent",
      ])
    })

    it("never rewrites a version, but deletes through a served one", async () => {
      const w = await open()
      await w.install(w.crd({ versions: ["v1", "v1-4-0"] }))
      await w.run([Task.apply("t", [w.widget("w", { size: 1 }, "v1-4-0")])])
      expect((await w.get(w.widget("w"))).metadata.managedFields[0].apiVersion).toBe(
        `${w.group}/v1-4-0`,
      )
      const retired = w.widget("w", { size: 1 }, "v1beta1")
      const { errors } = await w.reconcile([Task.apply("t", [retired])])
      expect(errors[0].error.servedVersions).toEqual([`${w.group}/v1`, `${w.group}/v1-4-0`])
      expect(actions(await w.run([Task.toggle("t", false, [retired])]))).toEqual({ w: "deleted" })
    })

    it("a dead aggregated API blocks only its own group, and is never taken for absent", async () => {
      const w = await open()
      const service = brokenApiService(w.group)
      await w.applyAs("test", service)
      try {
        const off = [Task.toggle("t", false, [w.widget("w")])]
        await eventually(
          async () => (await w.reconcile(off)).errors[0]?.error._tag === "DiscoveryUnavailable",
        )
        expect(actions(await w.run([Task.apply("t", [configMap("a")])]))).toEqual({ a: "created" })
        expect((await w.fails(off, { timeout: 1500 }))._tag).toBe("DiscoveryUnavailable")
      } finally {
        await w.remove(service)
      }
    })

    it("learns of a kind that someone installs later", async () => {
      const w = await open()
      await w.run([Task.apply("t", [w.crd(), w.widget("w")])])
      await w.applyAs("test", crd("Gadget", { group: w.group, versions: ["v2"] }))
      const gadget = { apiVersion: `${w.group}/v2`, kind: "Gadget", metadata: { name: "g" } }
      expect(actions(await w.run([Task.apply("t", [gadget])]))).toEqual({ g: "created" })
    })
  })

  describe("what is written is what is sent", () => {
    it("keeps falsy values and a NetworkPolicy's sources", async () => {
      const w = await open()
      const spec = { count: 0, enabled: false, text: "", list: [], map: {} }
      const from = [{ podSelector: { matchLabels: { role: "web" } } }]
      const policy = (name, rule) => ({
        apiVersion: "networking.k8s.io/v1",
        kind: "NetworkPolicy",
        metadata: { name },
        spec: { podSelector: {}, ingress: [rule] },
      })
      await w.run([
        Task.apply("t", [
          w.crd(),
          w.widget("w", spec),
          policy("wire", { from }),
          policy("model", { _from: from }),
        ]),
      ])
      expect((await w.get(w.widget("w"))).spec).toEqual(spec)
      for (const name of ["wire", "model"])
        expect((await w.get(policy(name, {}))).spec.ingress).toEqual([{ from }])
    })

    it("keeps false against a default of true, and drops only the nulls that the schema forbids", async () => {
      const w = await open()
      const item = {
        type: "object",
        properties: { name: { type: "string" }, limits: { type: "object" } },
      }
      const properties = {
        enabled: { type: "boolean", default: true },
        section: { type: "object", properties: { a: { type: "string" } } },
        optional: { type: "string", nullable: true },
        items: { type: "array", items: item },
      }
      await w.install(
        w.crd({ schema: { type: "object", properties: { spec: { type: "object", properties } } } }),
      )
      const written = w.widget("w", {
        enabled: false,
        section: null,
        optional: null,
        items: [{ name: "a", limits: null }],
      })
      expect(actions(await w.diff([Task.apply("t", [written])]))).toEqual({ w: "created" })
      await w.run([Task.apply("t", [written])])
      expect((await w.get(written)).spec).toEqual({
        enabled: false,
        optional: null,
        items: [{ name: "a" }],
      })
    })

    it("writes the last-applied annotation on request, but never on a Secret", async () => {
      const w = await open()
      await w.run([
        Task.apply("t", [configMap("a"), secret("s", { k: "v" })], { lastApplied: true }),
      ])
      const recorded = (await w.get(configMap("a"))).metadata.annotations[
        "kubectl.kubernetes.io/last-applied-configuration"
      ]
      expect(JSON.parse(recorded)).toEqual(
        withMetadata(configMap("a"), { namespace: w.namespace, annotations: {} }),
      )
      expect((await w.get(secret("s", {}))).metadata.annotations).toBeUndefined()
    })

    it("removes a key that is dropped from stringData", async () => {
      const w = await open()
      await w.run([Task.apply("t", [secret("s", { a: "1", b: "é" })])])
      await w.run([Task.apply("t", [secret("s", { b: "é" })])])
      expect((await w.get(secret("s", {}))).data).toEqual({ b: "w6k=" })
    })

    it("refuses an invalid Secret for good, and shows none of its values", async () => {
      const w = await open()
      const plan = Plan.make("plan", [
        Task.apply("t", [secret("s", { pin: 90817263, word: "CANARY-1" })]),
      ])
      const pass = await w.reconcile(plan, { set: "app" })
      const errors = [pass.errors[0].error, await w.fails(plan), await w.diffFails(plan)]
      for (const error of errors)
        expect(error).toMatchObject({
          _tag: "InvalidObject",
          message: expect.stringContaining("stringData.pin"),
        })
      expect(pass).toMatchObject({ status: { state: "Failed" }, requeueAfter: undefined })
      const everything = JSON.stringify([pass, errors, errors.map((it) => it.stack)])
      for (const value of ["90817263", "CANARY-1", btoa("90817263"), btoa("CANARY-1")])
        expect(everything).not.toContain(value)

      const mended = [Task.apply("t", [secret("s", { pin: "90817263", word: "CANARY-1" })])]
      expect((await w.reconcile(mended, { set: "app", status: pass.status })).status.state).toBe(
        "Complete",
      )
    })
  })
}
