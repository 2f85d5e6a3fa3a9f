// The same operator in Effect, over the same plan. Each WebApp has a fiber, in place of a queue.
import { isDeepStrictEqual } from "node:util"
import { Effect, FiberMap, Semaphore, Stream } from "effect"
import { Cluster, Plan, Status, watchCacheLayer, type WatchEvent } from "kubeplan"
import { deploy } from "./plan.ts"
import { FINALIZER, WEB_APP, type WebApp } from "./webApp.ts"

const fieldManager = "webapp-operator"

export const reconcile = Effect.fn("reconcile")(function* (app: WebApp) {
  const cluster = yield* Cluster
  const { name, namespace = "", resourceVersion = "", finalizers = [] } = app.metadata
  const { generation, deletionTimestamp } = app.metadata
  const setFinalizers = (finalizers: ReadonlyArray<string>) =>
    cluster.patch(
      { ...WEB_APP, namespace, name },
      { type: "merge", body: { metadata: { resourceVersion, finalizers } } },
      { fieldManager },
    )

  if (!finalizers.includes(FINALIZER)) {
    if (!deletionTimestamp) yield* setFinalizers([...finalizers, FINALIZER])
    return undefined
  }

  const plan = deletionTimestamp ? Plan.teardown() : deploy(name, app.spec)
  const pass = yield* Plan.reconcile(plan, {
    owner: app,
    status: app.status?.plan,
    repair: true,
    checkOwner: true,
    fieldManager,
  })

  if (deletionTimestamp && pass.status.state === "Complete") {
    yield* setFinalizers(finalizers.filter((it) => it !== FINALIZER))
    return undefined
  }

  const conditions = Status.toConditions(pass.status, { observedGeneration: generation })
  const status = { plan: pass.status, conditions }
  if (!isDeepStrictEqual(status, app.status)) {
    // The resourceVersion makes the server refuse a status that is out of date.
    const object = { ...WEB_APP, metadata: { namespace, name, resourceVersion }, status }
    yield* cluster.apply(object, { subresource: "status", force: true, fieldManager })
  }
  return pass.requeueAfter
})

/** Runs until it is interrupted. Provide it with `realCluster().layer`, or a fake's. */
export const operate = Effect.fnUntraced(
  function* (resyncMs: number = 10_000) {
    const cluster = yield* Cluster
    const workers = yield* Semaphore.make(8)
    const fibers = yield* FiberMap.make<string | undefined>()

    // A pass may be stopped at any point, so a newer version simply takes the place of the older.
    const follow = (app: WebApp) =>
      workers.withPermit(reconcile(app)).pipe(
        Effect.catchTag("Conflict", () => Effect.succeed(2000)),
        Effect.catch((error) => Effect.as(Effect.logError(error.message), 2000)),
        Effect.flatMap((delay) => Effect.sleep(delay ?? resyncMs)),
        Effect.forever,
        FiberMap.run(fibers, app.metadata.uid),
      )

    yield* Stream.runForEach(cluster.watch(WEB_APP), (untyped) => {
      const event = untyped as WatchEvent<WebApp>
      if (event.type === "Synced") {
        return Effect.andThen(FiberMap.clear(fibers), Effect.forEach(event.objects, follow))
      }
      if (event.type === "Deleted") return FiberMap.remove(fibers, event.object.metadata.uid)
      return "object" in event ? follow(event.object) : Effect.void
    })
  },
  Effect.scoped,
  Effect.provide(watchCacheLayer),
)
