import { Effect, Exit, ManagedRuntime } from "effect"
import { type Backend, Cluster, type KubeObject, Plan, Task } from "kubeplan"
import { refOf } from "#core"
import { onTestFinished } from "vitest"
import { crashingAt } from "../properties/support/process.ts"
import { eventually } from "../support/eventually.ts"
import { crd, type CrdOptions, namespace as namespaceObject } from "../support/objects.ts"

let worlds = 0

/** One test's own namespace and API group on a backend, with a log of what the engine sends. */
export async function openWorld(backend: Backend) {
  const runtime = ManagedRuntime.make(backend.layer)
  onTestFinished(() => runtime.dispose())
  const cluster = await runtime.runPromise(Effect.service(Cluster))
  const namespace = `world-${++worlds}`
  const group = `${namespace}.example.com`
  const call = (effect) => runtime.runPromise(effect)
  const placed = (object) => ({ ...object, metadata: { namespace, ...object.metadata } })
  const ref = (object) => refOf(placed(object))
  await call(cluster.apply(namespaceObject(namespace), { fieldManager: "test" }))

  const writes: Array<string> = []
  const logged =
    (verb) =>
    (target, ...rest) => {
      const name = target.name ?? target.metadata.name
      const note = Effect.sync(
        () => rest.at(-1)?.dryRun || writes.push(`${verb} ${target.kind} ${name}`),
      )
      return Effect.andThen(note, cluster[verb](target, ...rest))
    }
  const verbs = ["apply", "patch", "delete", "create", "update"]
  const reads: Array<string> = []
  const counted =
    (verb) =>
    (target, ...rest) =>
      Effect.suspend(() => (reads.push(`${verb} ${target.kind}`), cluster[verb](target, ...rest)))
  const watched = {
    ...cluster,
    ...Object.fromEntries(verbs.map((verb) => [verb, logged(verb)])),
    get: counted("get"),
    list: counted("list"),
  }
  const engine = (operation, plan, options = {}) =>
    Effect.provideService(
      operation(Array.isArray(plan) ? Plan.make("plan", plan) : plan, {
        namespace,
        onEvent() {},
        ...options,
      }),
      Cluster,
      watched,
    )

  const world = {
    namespace,
    group,
    cluster,
    call,
    /** Empties the log of writes, and returns what it held. */
    takeWrites: () => writes.splice(0),
    takeReads: () => reads.splice(0),
    /** The process dies as it is about to make this write, or right after it. */
    runUntilCrash: (plan, options, write: string, { side = "before" } = {}) => {
      const crash = crashingAt({
        counting: "writes",
        side,
        index: 0,
        matches: ({ verb, subject }) =>
          `${verb} ${subject.kind} ${subject.metadata?.name}` === write,
      })
      return call(engine((...args) => crash(Plan.run(...args)), plan, options))
    },
    run: (plan, options?) => call(engine(Plan.run, plan, options)),
    reconcile: (plan, options?) => call(engine(Plan.reconcile, plan, options)),
    diff: (plan, options?) => call(engine(Plan.diff, plan, options)),
    fails: (plan, options?) => call(Effect.flip(engine(Plan.run, plan, options))),
    diffFails: (plan, options?) => call(Effect.flip(engine(Plan.diff, plan, options))),
    inspect: (options) => call(Plan.inspect({ namespace, ...options })),
    /** Starts a run, and gives a promise of its result or its error. */
    start: (plan, options?) =>
      runtime.runPromiseExit(Effect.result(engine(Plan.run, plan, options))).then((exit) => {
        if (!Exit.isSuccess(exit)) return exit
        const result = exit.value
        return result.success ?? result.failure
      }),
    /** Applies and prunes as the set `app`, without waiting. */
    sync: async (objects, { set = "app", ...options } = {}) =>
      actions(await world.run(syncPlan(objects, options), { set })),

    get: (object) => call(cluster.get(ref(object))),
    exists: async (object) => (await world.get(object)) !== undefined,
    created: (object) => eventually(async () => (await world.get(object)) ?? false),
    gone: (object) => eventually(async () => !(await world.exists(object))),
    applyAs: async (fieldManager, object, force = false) =>
      (await call(cluster.apply(placed(object), { fieldManager, force }))).object,
    createAs: (fieldManager, object) => call(cluster.create(placed(object), { fieldManager })),
    patchAs: (fieldManager, object, body, subresource?) =>
      call(cluster.patch(ref(object), { type: "merge", body }, { fieldManager, subresource })),
    setStatus: (object, status) => world.patchAs("controller", object, { status }, "status"),
    remove: (object, options?) => call(cluster.delete(ref(object), options)),
    crd: (options: CrdOptions = {}) => crd("Widget", { group, ...options }),
    widget: (name, spec: object = { size: 1 }, version = "v1"): KubeObject => ({
      apiVersion: `${group}/${version}`,
      kind: "Widget",
      metadata: { name },
      spec,
    }),
    install: async (definition) => {
      await world.applyAs("test", definition)
      const kind = {
        apiVersion: `${group}/${definition.spec.versions.find((it) => it.served).name}`,
        kind: "Widget",
      }
      await eventually(
        async () => (await call(cluster.resolve(kind, { fresh: true })))._tag === "Served",
      )
    },
    uninstall: async (definition) => {
      await world.remove(definition)
      const kind = { apiVersion: `${group}/v1`, kind: "Widget" }
      await eventually(
        async () => (await call(cluster.resolve(kind, { fresh: true })))._tag === "NotInstalled",
      )
    },
  }
  return world
}

export type Open = () => ReturnType<typeof openWorld>

export const syncPlan = (objects, options = {}) =>
  Plan.make(options.plan ?? "plan", [
    Task.apply("apply", objects, { wait: false, ...options }),
    Task.prune("prune", options),
  ])

/** By object name. */
export const actions = ({ changes }) =>
  Object.fromEntries(changes.map((it) => [it.name, it.action]))

/** By object name, for the changes that have one. */
export const reasons = ({ changes }) =>
  Object.fromEntries(changes.flatMap((it) => (it.reason ? [[it.name, it.reason]] : [])))

export const ownedBy = (object, { apiVersion, kind, metadata: { name, uid } }, more = {}) => ({
  ...object,
  metadata: { ...object.metadata, ownerReferences: [{ apiVersion, kind, name, uid, ...more }] },
})

export const annotated = (object, annotations) => ({
  ...object,
  metadata: { ...object.metadata, annotations },
})

export const claim = (name, spec = {}) => ({
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  metadata: { name },
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } }, ...spec },
})
