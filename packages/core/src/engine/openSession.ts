import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { Cluster, DEFAULT_FIELD_MANAGER } from "../cluster/Cluster.ts"
import { InvalidPlan } from "../errors/engine.ts"
import { CurrentWatchCache } from "../live/WatchCache.ts"
import { SET_ID } from "../object/marks.ts"
import { type AnyPlan, placedTasks } from "../plan/model.ts"
import { revisionOf } from "../plan/revision.ts"
import { planProblem } from "../plan/validate.ts"
import { Warnings } from "../runtime/references.ts"
import { identifySet, namespaceFor, refOfOwner } from "../set/identity.ts"
import { RecordStore } from "../set/RecordStore.ts"
import { ChangeLog } from "./ChangeLog.ts"
import type { ReconcileOptions } from "./options.ts"
import { OwnerCheck } from "./OwnerCheck.ts"
import type { Session } from "./Session.ts"

/** Checks the plan and its options. It makes no request. */
export const openSession = Effect.fnUntraced(function* (
  plan: AnyPlan,
  options: ReconcileOptions,
  mode: Partial<Pick<Session, "waker" | "preview">> = {},
): Effect.fn.Return<Session, InvalidPlan, Cluster> {
  const given = yield* Cluster
  const namespace = namespaceFor(options, given.defaultNamespace)
  const identified = identifySet(options, namespace)
  if (Result.isFailure(identified)) return yield* new InvalidPlan({ message: identified.failure })
  const set = identified.success
  const problem = planProblem(plan, { namespace, inSet: set !== undefined })
  if (problem) return yield* new InvalidPlan({ message: problem })

  let ownerCheck: OwnerCheck | undefined
  if (options.checkOwner && !mode.preview) {
    if (!set?.owner) return yield* new InvalidPlan({ message: "checkOwner needs an owner" })
    ownerCheck = new OwnerCheck(given, refOfOwner(set.owner), options.owner)
  }
  const cluster = ownerCheck?.cluster ?? given

  const fieldManager = options.fieldManager ?? DEFAULT_FIELD_MANAGER
  const tasks = placedTasks(plan)
  const emit = options.onEvent ?? (() => {})
  const provided = yield* CurrentWatchCache
  const cache = provided?.cluster === given && !mode.preview ? provided : undefined
  const owner = set?.owner?.reference.uid
  return {
    cluster,
    plan,
    tasks,
    revision: revisionOf(plan, [options.revision, namespace, fieldManager, set?.id, owner]),
    options,
    namespace,
    fieldManager,
    setId: set?.id,
    store:
      set &&
      new RecordStore(cluster, set, {
        inMemory: mode.preview !== undefined,
        onSeen: (secret) => cache?.offer(secret, SET_ID),
      }),
    cache,
    ownerCheck,
    waker: mode.waker,
    preview: mode.preview,
    log: new ChangeLog(
      tasks.map(({ path }) => path),
      emit,
    ),
    emit,
    secrets: new Set(),
    announced: false,
  }
})

/** Turns the server's warnings into events, each once, if the caller listens for events. */
export function reportingWarnings<A, E, R>(
  effect: Effect.Effect<A, E, R>,
  { onEvent }: Pick<ReconcileOptions, "onEvent">,
): Effect.Effect<A, E, R> {
  if (!onEvent) return effect
  return Effect.suspend(() => {
    const seen = new Set<string>()
    const report = (message: string): void => {
      if (!seen.has(message)) onEvent({ type: "Warning", message })
      seen.add(message)
    }
    return Effect.provideService(effect, Warnings, (message) => Effect.sync(() => report(message)))
  })
}
