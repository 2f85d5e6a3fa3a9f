import { Effect } from "effect"
import { Cluster, Plan, Task, Value } from "kubeplan"
import { describe, expect, it } from "vitest"
import { eventually } from "../../support/eventually.ts"
import {
  clusterRole,
  configMap,
  deployment,
  namespace,
  secret,
  statefulSet,
  withMetadata,
} from "../../support/objects.ts"
import { actions, annotated, claim, type Open, ownedBy, reasons, syncPlan } from "../world.ts"

const [a, b] = [configMap("a"), configMap("b")]
const prune = Task.prune("prune")
const set = { set: "app" }
const HELM = { "meta.helm.sh/release-name": "theirs" }

export function gateScenarios(open: Open) {
  describe("a wish to keep whose task does not run", () => {
    const gate = (isOpen) =>
      Task.custom("gate", () => Effect.succeed(isOpen ? undefined : Task.waiting("closed")))
    const plans = {
      "has run once already": (keep) => [Task.apply("a", [a], { once: true, keep })],
      "is behind one that waits": (keep) => [gate(!keep), Task.apply("a", [a], { keep })],
      "waits for a value": (keep) => [
        Task.apply(
          "a",
          Value.from(keep ? b : namespace("default"), () => [a]),
          { keep },
        ),
      ],
    }

    it.each(Object.keys(plans))("holds at a teardown, if it %s", async (shape) => {
      const w = await open()
      await w.run(plans[shape](false), set)
      await w.reconcile(plans[shape](true), set)
      const teardown = await w.reconcile(Plan.teardown(), set)
      expect([teardown.status.state, actions(teardown)]).toEqual(["Complete", { a: "skipped" }])
    })

    it.each(Object.keys(plans))("can be taken back, if it %s", async (shape) => {
      const w = await open()
      for (const keep of [false, true, false]) await w.reconcile(plans[shape](keep), set)
      expect(actions(await w.run(Plan.teardown(), set))).toEqual({ a: "deleted" })
    })

    it("leaves it to the annotation, and writes no more often, if the task does run", async () => {
      const w = await open()
      const { status } = await w.run([Task.apply("a", [a], { keep: true })], set)
      w.takeWrites()
      const next = await w.reconcile([Task.apply("a", [a, b], { keep: true })], { ...set, status })
      expect(next.status.state).toBe("Complete")
      expect(w.takeWrites().filter((it) => it.includes("kubeplan-set"))).toHaveLength(2)
      await w.patchAs("user", a, { metadata: { annotations: { "kubeplan.dev/keep": null } } })
      expect(actions(await w.run(Plan.teardown(), set))).toEqual({ a: "deleted", b: "skipped" })
    })

    it("holds against a Toggle that is off in a later revision", async () => {
      const w = await open()
      for (const keep of [false, true]) await w.run(plans["has run once already"](keep), set)
      expect(actions(await w.run([Task.toggle("t", false, [a])], set))).toEqual({ a: "skipped" })
    })

    it("outlasts its task, until the annotation is taken off", async () => {
      const w = await open()
      for (const keep of [false, true]) await w.run(plans["has run once already"](keep), set)
      expect(actions(await w.run(syncPlan([b]), set))).toEqual({ a: "skipped", b: "created" })
      await w.patchAs("user", a, { metadata: { annotations: { "kubeplan.dev/keep": null } } })
      expect(actions(await w.run(syncPlan([b]), set))).toEqual({ a: "deleted", b: "unchanged" })
    })
  })

  describe("what somebody wants", () => {
    it.each([
      [true, false],
      [false, true],
    ])("stays when one of two Toggles is on: %s, %s", async (first, second) => {
      const w = await open()
      await w.sync([a])
      const { uid } = (await w.get(a)).metadata
      await w.run(
        [Task.toggle("first", first, [a]), Task.toggle("second", second, [a]), prune],
        set,
      )
      expect((await w.get(a)).metadata.uid).toBe(uid)
    })

    it("goes when the last plan that wants it switches it off", async () => {
      const w = await open()
      const toggle = (plan, on) => w.run(Plan.make(plan, [Task.toggle("a", on, [a])]), set)
      await toggle("base", true)
      await toggle("addons", true)
      expect(reasons(await toggle("addons", false))).toEqual({ a: 'the plan "base" wants it' })
      expect(actions(await toggle("base", false))).toEqual({ a: "deleted" })
    })

    it("goes with the prune when a custom task lets go of it after the Toggle", async () => {
      const w = await open()
      const plan = (objects) => [
        Task.toggle("off", false, [a]),
        Task.custom("own", ({ apply }) => apply(objects)),
        prune,
      ]
      await w.run(plan([a]), set)
      await w.run(plan([a]), set)
      expect(await w.exists(a)).toBe(true)
      await w.run(plan([b]), set)
      expect(await w.exists(a)).toBe(false)
    })

    it.each(["own", "renamed"])("stays when the custom task %s swallows an error", async (name) => {
      const w = await open()
      const base = Task.apply("base", [configMap("base")])
      await w.run([Task.custom("own", ({ apply }) => apply([a, b])), base, prune], set)
      const swallowing = ({ apply }) =>
        Effect.ignore(Effect.andThen(apply([a, w.widget("w")]), apply([b])))
      await w.run([Task.custom(name, swallowing), base, prune], set)
      expect([await w.exists(a), await w.exists(b)]).toEqual([true, true])
      await w.run([Task.custom(name, ({ apply }) => apply([a])), base, prune], set)
      expect([await w.exists(a), await w.exists(b)]).toEqual([true, false])
    })

    it("stays when a custom task swallows a failed read, and so applies nothing", async () => {
      const w = await open()
      await w.run([Task.custom("own", ({ apply }) => apply([a])), prune], set)
      const read = Cluster.use((cluster) =>
        cluster.list({ apiVersion: "v1", kind: "Secret", labelSelector: "(" }),
      )
      const result = await w.run([Task.custom("own", Effect.ignore(read)), prune], set)
      expect(reasons(result).a).toContain("failed request")
      expect(await w.exists(a)).toBe(true)
    })

    it("stays with a finished run-once task that names it no longer, until that runs again", async () => {
      const w = await open()
      const plan = (object, once) => [Task.apply("seed", [object], { once }), prune]
      await w.run(plan(a, "1"), set)
      expect(reasons(await w.run(plan(b, "1"), set)).a).toContain("change its key")
      expect(actions(await w.run(plan(b, "2"), set))).toEqual({ a: "deleted", b: "created" })
    })

    it.each([Task.custom("other", Effect.void), Task.delete("other", [b])])(
      "is not pruned for an empty Apply beside a $_tag task",
      async (other) => {
        const w = await open()
        await w.sync([a])
        expect((await w.fails([Task.apply("apply", []), other, prune], set))._tag).toBe(
          "EmptyInput",
        )
      },
    )

    it("stays when its kind has come back with another scope", async () => {
      const w = await open()
      await w.install(w.crd())
      await w.sync([w.widget("w")])
      await w.uninstall(w.crd())
      await w.install(w.crd({ scope: "Cluster" }))
      expect(await w.sync([w.widget("w")])).toEqual({ w: "created" })
      expect((await w.inspect(set)).members.map((it) => [it.namespace, it.state])).toEqual([
        [undefined, "Ready"],
      ])
    })

    it("stays when the plan wants it under another API group", async () => {
      const w = await open()
      const common = {
        kind: "Event",
        metadata: { name: "e" },
        eventTime: "2026-01-01T00:00:00.000000Z",
        reportingInstance: "i",
        action: "A",
        reason: "R",
        type: "Normal",
      }
      const pod = { kind: "Pod", name: "p", namespace: w.namespace }
      const before = {
        ...common,
        apiVersion: "v1",
        involvedObject: pod,
        reportingComponent: "a.io/c",
      }
      await w.sync([before])
      const { uid } = (await w.get(before)).metadata
      await w.sync([
        {
          ...common,
          apiVersion: "events.k8s.io/v1",
          regarding: pod,
          reportingController: "a.io/c",
        },
      ])
      expect((await w.get(before)).metadata.uid).toBe(uid)
      expect((await w.inspect(set)).members).toHaveLength(1)
    })
  })

  describe("what somebody keeps", () => {
    it.each([
      { "helm.sh/resource-policy": "keep" },
      { "argocd.argoproj.io/sync-options": "Replace=true,Prune=false" },
      { "kustomize.toolkit.fluxcd.io/prune": "disabled" },
    ])("outlives a prune and its owner when marked %j", async (mark) => {
      const w = await open()
      const owner = await w.createAs("test", configMap("owner"))
      await w.run(syncPlan([annotated(a, mark), b]), { owner })
      expect(actions(await w.run(syncPlan([b]), { owner })).a).toBe("skipped")
      expect((await w.get(a)).metadata.ownerReferences).toBeUndefined()
    })

    it("is marked when it is create-only and exists already", async () => {
      const w = await open()
      const owner = await w.createAs("test", configMap("owner"))
      await w.run([Task.apply("key", [a], { createOnly: true })], { owner })
      await w.run([Task.apply("key", [a], { createOnly: true, keep: true })], { owner })
      expect((await w.get(a)).metadata.ownerReferences ?? []).toEqual([])
      expect(actions(await w.run(Plan.teardown(), { owner }))).toEqual({ a: "skipped" })
    })

    it("stays kept after the Toggle that asked for it has left the plan", async () => {
      const w = await open()
      await w.sync([a])
      await w.run([Task.toggle("off", false, [a], { keep: true })], set)
      expect(await w.sync([b])).toEqual({ a: "skipped", b: "created" })
    })

    it("stays kept when another plan applies it without that wish", async () => {
      const w = await open()
      await w.sync([a], { plan: "first", keep: true })
      await w.sync([a], { plan: "second" })
      expect(actions(await w.run(Plan.teardown(), set))).toEqual({ a: "skipped" })
    })

    it("keeps its Namespace, which another Toggle switches off", async () => {
      const w = await open()
      const space = namespace(`${w.namespace}-db`)
      const key = withMetadata(deployment("key"), { namespace: space.metadata.name })
      const plan = (on) => [
        Task.toggle("space", on, [space], { pruneData: true }),
        Task.toggle("key", on, [key], { keep: true }),
      ]
      await w.run(plan(true), { ...set, wait: false })
      expect(reasons(await w.run(plan(false), set))[space.metadata.name]).toContain(
        "would take Deployment",
      )
    })

    it("takes the owner's reference off a member that owns a spared claim", async () => {
      const w = await open()
      const owner = await w.createAs("test", configMap("owner"))
      await w.run(syncPlan([a]), { owner })
      await w.run(syncPlan([a, ownedBy(claim("data"), await w.get(a))]), { owner })
      await w.run(Plan.teardown(), { owner })
      expect((await w.get(a)).metadata.ownerReferences ?? []).toEqual([])
    })

    it("is not recreated away with the object that owns it", async () => {
      const w = await open()
      const parent = (value) => ({ ...configMap("parent", { value }), immutable: true })
      await w.sync([parent("1")])
      const child = ownedBy(a, await w.get(parent("1")))
      await w.sync([parent("1"), child])
      const error = await w.fails(syncPlan([parent("2"), child], { recreate: true }), set)
      expect(error._tag).toBe("ImmutableField")
      expect((await w.get(parent("1"))).data).toEqual({ value: "1" })
    })
  })

  describe("what is somebody else's", () => {
    const claimed = {
      controller: async (w) =>
        ownedBy(a, await w.createAs("test", configMap("theirs")), { controller: true }),
      Helm: async () => annotated(a, HELM),
    }

    it.each(Object.keys(claimed))(
      "is written with a warning and never deleted: %s",
      async (name) => {
        const w = await open()
        const owner = await w.createAs("test", configMap("owner"))
        const { metadata } = await w.createAs("helm", await claimed[name](w))
        const events = []
        const plan = syncPlan([configMap("a", { k: "v", more: "1" }), b])
        await w.run(plan, { owner, onEvent: (event) => events.push(event) })
        expect(events.find(({ type }) => type === "Warning").message).toMatch(
          /belongs to the .* theirs/,
        )
        const live = await w.get(a)
        expect([live.data.more, live.metadata.ownerReferences]).toEqual([
          "1",
          metadata.ownerReferences,
        ])
        w.takeWrites()
        await w.run(plan, { owner })
        expect(w.takeWrites()).toEqual([])

        await w.patchAs("test", a, {
          metadata: { ownerReferences: null, annotations: { "meta.helm.sh/release-name": null } },
        })
        await w.run(plan, { owner })
        expect(actions(await w.run(Plan.teardown(), { owner }))).toEqual({
          a: "skipped",
          b: "deleted",
        })
      },
    )

    it.each(Object.keys(claimed))(
      "is left by a Toggle with no set, and is ours once adopted: %s",
      async (name) => {
        const w = await open()
        await w.createAs("helm", await claimed[name](w))
        expect(actions(await w.run([Task.toggle("off", false, [a])]))).toEqual({ a: "skipped" })
        await w.sync([a], { adopt: true })
        expect((await w.sync([b])).a).toBe("deleted")
      },
    )

    it("is refused before any write under onExisting", async () => {
      const w = await open()
      await w.createAs("test", a)
      const error = await w.fails(syncPlan([b, a]), { ...set, onExisting: "fail" })
      expect([error._tag, error.message, w.takeWrites()]).toEqual([
        "OwnedByOther",
        expect.stringContaining("is not ours"),
        [],
      ])
      await w.run(syncPlan([b]), { ...set, onExisting: "fail" })
      expect(actions(await w.run(syncPlan([b]), { ...set, onExisting: "fail" }))).toEqual({
        b: "unchanged",
      })
    })

    it("is refused in the name of its set or its owner", async () => {
      const w = await open()
      await w.sync([a], { set: "first" })
      await w.run(syncPlan([b]), { owner: await w.createAs("test", configMap("boss")) })
      expect((await w.fails(syncPlan([a]), set)).message).toContain('belongs to the set "first"')
      expect((await w.fails(syncPlan([b]), set)).message).toContain(
        "belongs to the set of ConfigMap boss",
      )
    })

    it("keeps the Namespace and the CRD that it needs", async () => {
      const w = await open()
      const space = namespace(`${w.namespace}-shared`)
      await w.run([Task.apply("apply", [space, w.crd()])], set)
      await w.install(w.crd())
      await w.sync([withMetadata(w.widget("w"), { namespace: space.metadata.name })], {
        set: "other",
      })
      expect(Object.values(actions(await w.run(Plan.teardown({ pruneData: true }), set)))).toEqual([
        "skipped",
        "skipped",
      ])
    })

    it("is not run if it is a Helm hook for a delete, a rollback or a test", async () => {
      const w = await open()
      const hooks = ["pre-delete", "test", "post-rollback,pre-delete", "pre-install,pre-delete"]
      const objects = hooks.map((hook, index) =>
        annotated(configMap(`h${index}`), { "helm.sh/hook": hook }),
      )
      expect(await w.sync(objects)).toEqual({
        h0: "skipped",
        h1: "skipped",
        h2: "skipped",
        h3: "created",
      })
    })
  })

  describe("data", () => {
    const volume = (name, spec = {}) => ({
      apiVersion: "v1",
      kind: "PersistentVolume",
      metadata: { name },
      spec: {
        capacity: { storage: "1Gi" },
        accessModes: ["ReadWriteOnce"],
        hostPath: { path: "/data" },
        ...spec,
      },
    })
    const database = (storage, labels = { app: "demo" }) =>
      statefulSet("db", {
        replicas: 0,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: statefulSet("db").spec.template.spec },
        persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" },
        volumeClaimTemplates: [
          {
            metadata: { name: "data" },
            spec: claim("", { resources: { requests: { storage } } }).spec,
          },
        ],
      })
    const withClaim = async (w) => {
      await w.sync([database("1Gi")])
      return w.createAs("controller", ownedBy(claim("data-db-0"), await w.get(database("1Gi"))))
    }
    const expectUntied = async (w, { metadata: { uid } }) => {
      const { metadata } = await w.get(claim("data-db-0"))
      expect([metadata.uid, metadata.deletionTimestamp, metadata.ownerReferences ?? []]).toEqual([
        uid,
        undefined,
        [],
      ])
    }

    it("in a volume needs pruneData", async () => {
      const w = await open()
      await w.sync([volume(w.namespace)])
      expect(reasons(await w.run(Plan.teardown(), set))[w.namespace]).toContain("pruneData")
    })

    it("in a kept volume keeps the claim whose deletion would take it", async () => {
      const w = await open()
      const kept = annotated(volume(w.namespace, { persistentVolumeReclaimPolicy: "Delete" }), {
        "kubeplan.dev/keep": "true",
      })
      await w.createAs("test", kept)
      await w.sync([claim("data", { volumeName: w.namespace })])
      expect(reasons(await w.run(Plan.teardown({ pruneData: true }), set)).data).toContain(
        "PersistentVolume",
      )
    })

    it.each([{ app: "demo" }, { app: "other" }])(
      "outlives the recreation of a StatefulSet that selects %j",
      async (labels) => {
        const w = await open()
        const data = await withClaim(w)
        const pod = {
          apiVersion: "v1",
          kind: "Pod",
          metadata: { name: "helper" },
          spec: statefulSet("db").spec.template.spec,
        }
        await w.createAs("test", ownedBy(pod, await w.get(database("1Gi"))))
        expect(await w.sync([database("2Gi", labels)], { recreate: true })).toEqual({
          db: "replaced",
        })
        await expectUntied(w, data)
        if (labels.app === "demo")
          expect((await w.get(pod)).metadata.ownerReferences ?? []).toEqual([])
        else await w.gone(pod)
      },
    )

    it("outlives the prune of a StatefulSet", async () => {
      const w = await open()
      const data = await withClaim(w)
      expect(reasons(await w.run(syncPlan([a]), set)).db).toContain("its claims stay")
      await expectUntied(w, data)
    })
  })

  describe("a run that is behind", () => {
    it("prunes nothing of a run that started while its first task was under way", async () => {
      const w = await open()
      let later
      const meanwhile = Effect.promise(async () => {
        await (later ??= w.sync([b]))
      })
      const result = await w.run(
        [Task.custom("slow", meanwhile), Task.apply("apply", [a]), prune],
        set,
      )
      expect(actions(result)).toEqual({ a: "created", b: "skipped" })
    })

    it("neither writes nor deletes with an older generation of its owner", async () => {
      const w = await open()
      const older = await w.createAs("test", deployment("owner", { replicas: 0 }))
      await w.run(syncPlan([a]), { owner: older })
      const newer = await w.patchAs("test", older, { spec: { paused: true } })
      await w.run(syncPlan([a, b]), { owner: newer })
      w.takeWrites()
      for (const plan of [syncPlan([a]), Plan.teardown()])
        expect((await w.fails(plan, { owner: older })).message).toContain("the owner has changed")
      expect(w.takeWrites()).toEqual([])
    })

    it.each(["whole", "bare"])(
      "leaves a successor's members alone, given a %s former owner",
      async (form) => {
        const w = await open()
        const { apiVersion, kind, metadata } = await w.createAs("test", configMap("owner"))
        const { name, namespace, uid } = metadata
        const former = {
          apiVersion,
          kind,
          metadata: form === "whole" ? metadata : { name, namespace, uid },
        }
        await w.remove(configMap("owner"))
        await w.run(syncPlan([a]), { owner: await w.createAs("test", configMap("owner")) })
        w.takeWrites()
        for (const plan of [syncPlan([a]), Plan.teardown()])
          expect((await w.fails(plan, { owner: former }))._tag).toBe("Conflict")
        expect(w.takeWrites()).toEqual([])
      },
    )
  })

  describe("a teardown", () => {
    const deleted = (w) =>
      w.takeWrites().flatMap((it) => /^delete \w+ ([\w-]+)$/.exec(it)?.[1] ?? [])
    const finalizers = ["example.com/cleanup"]

    it("goes in reverse plan order, with what needs a workload first and rights last", async () => {
      const w = await open()
      await w.install(w.crd())
      const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "account" } }
      const objects = [
        configMap("first"),
        w.widget("custom"),
        deployment("db"),
        deployment("app"),
        account,
        secret("last", {}),
      ]
      await w.run(
        objects.map((it) => Task.apply(it.metadata.name, [it], { wait: false })),
        set,
      )
      w.takeWrites()
      await w.run(Plan.teardown(), set)
      // A delete is sent again if a controller has written the object's status meanwhile.
      const order = deleted(w).filter((name, at, all) => name !== all[at - 1])
      expect(order).toEqual(["last", "custom", "app", "db", "first", "account"])
    })

    it("waits for what has a finalizer before it deletes workloads", async () => {
      const w = await open()
      await w.sync([withMetadata(a, { finalizers }), deployment("controller")])
      await w.reconcile(Plan.teardown(), set)
      expect(deleted(w)).toEqual(["a"])
    })

    it.each(["namespaced", "cluster-scoped"])(
      "leaves the %s members of an orphaning owner",
      async (scope) => {
        const w = await open()
        const member = scope === "namespaced" ? a : clusterRole(w.namespace)
        const owner = await w.createAs("test", withMetadata(configMap("owner"), { finalizers }))
        await w.run(syncPlan([member]), { owner })
        await w.remove(owner, { propagation: "Orphan" })
        await eventually(async () => (await w.get(owner)).metadata.finalizers.length === 1)
        for (const _ of [1, 2]) {
          const result = await w.run(Plan.teardown(), { owner: await w.get(owner) })
          expect(Object.values(actions(result))).toEqual(["skipped"])
        }
        const { record } = await w.inspect({ owner })
        expect((await w.call(w.cluster.get(record))).metadata).not.toHaveProperty("finalizers")
      },
    )

    it("finds cluster-scoped members while the owner's Namespace is being deleted", async () => {
      const w = await open()
      const owner = await w.createAs("test", withMetadata(configMap("owner"), { finalizers }))
      await w.run(syncPlan([a, clusterRole(w.namespace)]), { owner })
      const { record } = await w.inspect({ owner })
      await w.remove(namespace(w.namespace))
      await eventually(
        async () => !!(await w.call(w.cluster.get(record))).metadata.deletionTimestamp,
        { timeoutMs: 40_000 },
      )
      await eventually(async () => !!(await w.get(owner)).metadata.deletionTimestamp)
      await w.run(Plan.teardown(), { owner: await w.get(owner) })
      expect([await w.exists(clusterRole(w.namespace)), await w.inspect({ owner })]).toEqual([
        false,
        undefined,
      ])
    })

    it.each([
      [[], [clusterRole("far")]],
      [finalizers, [a]],
    ])("needs no finalizer on the record when the owner has %j", async (finalizers, objects) => {
      const w = await open()
      const owner = await w.createAs("test", withMetadata(configMap("owner"), { finalizers }))
      await w.run(syncPlan(objects.map((it) => withMetadata(it, { name: `${w.namespace}-x` }))), {
        owner,
      })
      const { record } = await w.inspect({ owner })
      expect((await w.call(w.cluster.get(record))).metadata).not.toHaveProperty("finalizers")
    })
  })
}
