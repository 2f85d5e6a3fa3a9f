import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Session, TaskRun } from "../engine/Session.ts"
import type { ClusterError } from "../errors/cluster.ts"
import type { OwnedByOther } from "../errors/engine.ts"
import { withPrecondition } from "../object/edit.ts"
import type { KubeObject, ManagedFieldsEntry } from "../object/KubeObject.ts"
import { PART_OF } from "../object/marks.ts"
import { refOf } from "../object/ref.ts"
import { confirm } from "../set/claims.ts"
import { absorbed, unshared } from "./adoption.ts"
import { bodyOf } from "./body.ts"
import { decide, needsBody, sameContent } from "./decide.ts"
import type { Desired } from "./desired.ts"
import { leave } from "./leave.ts"
import { checkCreatable, send, strategyPatch } from "./send.ts"

type WriteError = ClusterError | OwnedByOther

const MAX_ATTEMPTS = 6

/** Brings one object to its desired state and returns it. `seen` may be stale, or a guess. */
export const converge = Effect.fnUntraced(function* (
  run: TaskRun,
  desired: Desired,
  seen: KubeObject | undefined,
): Effect.fn.Return<KubeObject, WriteError> {
  const { session } = run
  let live = seen
  for (let attempt = 1; ; attempt++) {
    const result = yield* Effect.result(writeOnce(run, desired, live))
    if (Result.isSuccess(result) && result.success) return result.success
    if (Result.isFailure(result)) {
      // A terminating object refuses some changes. Its successor will take them.
      const isMoot =
        result.failure._tag === "InvalidObject" || result.failure._tag === "ImmutableField"
      if (live?.metadata.deletionTimestamp && isMoot) return live
      // The server looks for field conflicts first, so one can also mean that "absent" was wrong.
      const { _tag } = result.failure
      const isStale = _tag === "Conflict" || (_tag === "FieldConflict" && !live)
      if (!isStale || attempt >= MAX_ATTEMPTS) return yield* result.failure
    }
    live = yield* session.cluster.get(desired.ref, { metadataOnly: !needsBody(session, desired) })
  }
})

/** `undefined` means that the way has been cleared, and the object must be looked at again. */
const writeOnce = Effect.fnUntraced(function* (
  run: TaskRun,
  desired: Desired,
  seen: KubeObject | undefined,
): Effect.fn.Return<KubeObject | undefined, WriteError> {
  const { session, path } = run
  const { cluster, fieldManager, log } = session
  const decision = decide(session, desired, seen)
  if (decision._tag === "OwnedByOther") return yield* decision
  if (decision._tag === "Leave") return yield* leave(run, desired, decision)

  let live = seen
  if (live && decision.predecessors.length > 0) {
    const entries = absorbed(live, decision.predecessors, {
      fieldManager,
      apiVersion: desired.ref.apiVersion,
    })
    live = yield* setManagedFields(session, live, entries)
  }
  const body = bodyOf(session, desired, live)
  const { policy, written } = desired
  // The decision, and any ignored value, hold only for the version that was read.
  const isGuarded = session.store !== undefined || policy.createOnly || policy.ignore.length > 0
  const guarded =
    isGuarded && written.metadata.resourceVersion === undefined
      ? withPrecondition(body, live?.metadata.resourceVersion)
      : body
  const result = yield* Effect.result(
    send(cluster, guarded, { fieldManager, force: decision.force }),
  )

  if (Result.isFailure(result)) {
    const error = result.failure
    if (!live || live.metadata.deletionTimestamp) return yield* error
    const patch = error._tag === "InvalidObject" ? strategyPatch(body, error) : undefined
    if (patch) {
      yield* cluster.patch(desired.ref, { type: "merge", body: patch }, { fieldManager })
      log.report(path, desired, "configured")
    } else if (error._tag === "ImmutableField" && decision.mayRecreate) {
      yield* checkCreatable(cluster, bodyOf(session, desired, undefined), fieldManager)
      yield* cluster.delete(desired.ref, { uid: live.metadata.uid })
      log.report(path, desired, "replaced", `${error.fields.join(", ")} cannot be changed`)
    } else return yield* error
    return undefined
  }

  const { object, created } = result.success
  const isSame =
    seen !== undefined &&
    (session.store
      ? seen.metadata.resourceVersion === object.metadata.resourceVersion
      : sameContent(seen, object))
  log.report(path, desired, created ? "created" : isSame ? "unchanged" : "configured")
  const entries = object.metadata.deletionTimestamp ? undefined : unshared(object, fieldManager)
  const stored = entries ? yield* setManagedFields(session, object, entries) : object
  if (session.store) confirm(run, desired, stored)
  session.cache?.offer(stored, PART_OF)
  return stored
})

const setManagedFields = (
  { cluster, fieldManager }: Session,
  live: KubeObject,
  managedFields: ReadonlyArray<ManagedFieldsEntry>,
): Effect.Effect<KubeObject, ClusterError> =>
  cluster.patch(
    refOf(live),
    {
      type: "merge",
      body: { metadata: { resourceVersion: live.metadata.resourceVersion, managedFields } },
    },
    { fieldManager },
  )
