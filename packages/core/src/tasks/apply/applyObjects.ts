import * as Effect from "effect/Effect"
import { type LiveObjects, MAX_READ_SINGLY } from "../../live/read.ts"
import { OnApplied } from "../../model/apply/AppliedAs.ts"
import type { Desired } from "../../model/apply/Desired.ts"
import { hookEventsOf, isHookForLater } from "../../model/apply/helmHooks.ts"
import { policyWarnings } from "../../model/apply/policy.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import type { NamespaceNotFound } from "../../model/errors/cluster.ts"
import { isJob, removesItself } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { PART_OF } from "../../model/object/marks.ts"
import { inStages, Stage } from "../../model/object/order.ts"
import { describeRef, identityOf, refOf, targetOf } from "../../model/object/ref.ts"
import { describeTerminating, outcomeOf } from "../../model/task/awaiting.ts"
import type { ApplyOptions } from "../../model/task/options.ts"
import { done, type Outcome } from "../../model/task/Outcome.ts"
import { waitsFor } from "../../model/task/Settings.ts"
import { namingOwners } from "../shared/namingOwners.ts"
import { stillAwaited } from "../shared/ready.ts"
import { settleAll } from "../shared/settle.ts"
import { opened, type OpenScope, type TaskScope } from "../TaskKind.ts"
import { converge, decide } from "./converge.ts"
import { DeadWebhooks } from "./deadWebhooks.ts"
import { awaitDefinitions } from "./definitions.ts"
import { locateDesired } from "./desired.ts"
import { withoutFinishedJob } from "./finishedJobs.ts"
import { reportIfIntact } from "./intact.ts"
import { isAwaited, needsBody } from "./reading.ts"
import { awaitRestartSources, withRestartMarks } from "./restartOn.ts"

/** One pass of an Apply task: it sends what has not been sent, and then judges readiness. */
export const applyObjects = Effect.fnUntraced(
  function* (
    scope: TaskScope,
    objects: ReadonlyArray<KubeObject>,
    options: ApplyOptions,
  ): Effect.fn.Return<Outcome, KubeplanError> {
    const { settings, progress } = scope
    const desired = yield* locateDesired(scope, withoutLaterHooks(scope, objects), options)
    const onApplied = yield* OnApplied
    if (onApplied) {
      const isOnce = !!settings.index.task(scope.reporter.path)?.options.once
      for (const { identity, policy } of desired) onApplied({ identity, policy, isOnce })
    }
    const judged = desired.filter((item) => isAwaited(settings, item))
    if (progress.applied) {
      const live = yield* currentState(scope, judged)
      // An object that has vanished meanwhile is applied again.
      if (judged.every(({ identity }) => live.has(identity) || progress.jobs.has(identity))) {
        return outcomeOf(yield* stillAwaited(scope, judged, live))
      }
    }
    progress.applied = false
    for (const { ref, written } of desired)
      for (const warning of policyWarnings(written))
        scope.reporter.warn(`${describeRef(ref)}: ${warning}`)
    const missing = yield* awaitRestartSources(scope, objects, options)
    if (missing) return missing
    const live: LiveObjects = new Map()
    const outcome = yield* sendAll(yield* opened(scope), desired, live)
    if (outcome._tag === "Waiting") return outcome
    progress.applied = true
    return outcomeOf(yield* stillAwaited(scope, judged, live))
  },
  (effect, scope) => namingOwners(effect, scope),
)

/** Helm's hooks for a delete, a rollback or a test must not run now. Its other hooks do. */
function withoutLaterHooks(
  { reporter, progress }: TaskScope,
  objects: ReadonlyArray<KubeObject>,
): ReadonlyArray<KubeObject> {
  for (const object of progress.applied ? [] : objects) {
    const events = hookEventsOf(object).join(", ")
    if (events === "") continue
    const hook = `it is a Helm hook for ${events}`
    const isSkipped = isHookForLater(object)
    if (isSkipped) reporter.report(targetOf(refOf(object)), "skipped", hook)
    const treatment = isSkipped ? "so it is not applied" : "and is applied as an ordinary object"
    reporter.warn(`${describeRef(refOf(object))}: ${hook}, ${treatment}`)
  }
  return objects.filter((object) => !isHookForLater(object))
}

const currentState = Effect.fnUntraced(function* (
  { follower, reader, openInventory }: TaskScope,
  judged: ReadonlyArray<Desired>,
) {
  const known: LiveObjects = new Map()
  for (const { identity } of judged) {
    const object = follower.latest(identity)
    if (object) known.set(identity, object)
  }
  const unknown = judged.filter(({ identity }) => !known.has(identity))
  // The record only helps to keep lists short, so it is not read for a few objects.
  const members = unknown.length > MAX_READ_SINGLY ? yield* openInventory : undefined
  return new Map([...known, ...(yield* reader.fresh(unknown, { members, needsBody: () => true }))])
})

/** Fills `live` with the objects as they are after the writes. */
const sendAll = Effect.fnUntraced(function* (
  scope: OpenScope,
  desired: ReadonlyArray<Desired>,
  live: LiveObjects,
): Effect.fn.Return<Outcome, KubeplanError> {
  const stages = inStages(desired, ({ stage }) => stage)
  scope.reporter.expect(stages.flat())
  const before = yield* readAndCheck(
    scope,
    desired.filter(({ crd }) => !crd),
  )
  const dead = new DeadWebhooks(desired, scope.settings.namespace)
  const absent = new Set(
    desired.flatMap(({ crd, identity }) => (crd || before.has(identity) ? [] : identity)),
  )
  yield* dead.tolerate(recordFirst(scope, desired, absent))
  if (dead.error && scope.settings.preview) {
    // A diff shows the end of the run. It tries only its first write of the record on the server.
    dead.error = undefined
    yield* recordFirst(scope, desired, absent)
  }
  // If the record could not be written, only what it already lists as wanted may be.
  const isUnrecorded = dead.error !== undefined
  const isListed = ({ identity }: Desired): boolean => {
    const member = scope.inventory.member(identity)
    return member !== undefined && !member.pendingDelete
  }

  for (const all of stages) {
    const stage = all.filter((item) => dead.allows(item) && (!isUnrecorded || isListed(item)))
    const users = stage.filter(({ crd }) => crd)
    for (const entry of yield* readAndCheck(scope, users)) before.set(...entry)
    const marked = yield* withRestartMarks(scope, stage)
    if ("_tag" in marked) return marked
    const due: Array<Desired> = []
    for (const item of marked) {
      const seen = before.get(item.identity)
      if (seen && reportIfIntact(scope, item, seen)) live.set(item.identity, seen)
      else due.push(item)
    }
    yield* settleAll(due, (item) =>
      dead.tolerate(sendOne(scope, item, before.get(item.identity), live)),
    )
    if (stage[0]?.stage !== Stage.definitions || scope.settings.preview || dead.error) continue
    const outcome = terminating(scope, stage, live)
    if (outcome._tag === "Waiting") return outcome
    const served = yield* awaitDefinitions(scope, desired, { before, after: live })
    if (served._tag === "Waiting") return served
  }
  if (dead.error) return yield* dead.error
  return scope.settings.preview ? done : terminating(scope, desired, live)
})

/** Reads the objects, and refuses the whole batch if one of them is not ours to write. */
const readAndCheck = Effect.fnUntraced(function* (
  scope: OpenScope,
  desired: ReadonlyArray<Desired>,
): Effect.fn.Return<LiveObjects, KubeplanError> {
  const { reader, inventory } = scope
  if (desired.length === 0 || isLoneNewMember(scope, desired)) return new Map()
  const live = yield* reader.recent(desired, {
    members: inventory,
    needsBody: (item) => needsBody(scope, item),
  })
  for (const item of desired) {
    const object = live.get(item.identity)
    const label = object?.metadata.labels?.[PART_OF]
    const refusesOthers = (item.options.onExisting ?? scope.settings.onExisting) === "fail"
    if (!refusesOthers && (label === undefined || label === inventory.set?.id)) continue
    const decision = decide(scope, item, object)
    if (decision._tag === "OwnedByOther") return yield* decision
  }
  return live
})

/** Such an object needs no read, since the precondition of its write fails if it exists after all. */
function isLoneNewMember(
  { inventory, progress, settings }: OpenScope,
  [only, ...others]: ReadonlyArray<Desired>,
): boolean {
  if (!only || others.length > 0 || settings.preview || progress.isRetry) return false
  const member = inventory.member(only.identity)
  return (
    member !== undefined &&
    !member.uid &&
    !progress.jobs.has(only.identity) &&
    !only.policy.createOnly &&
    !only.written.metadata.resourceVersion
  )
}

/** The record comes before every write, except that of the Namespace that has to hold it. */
function recordFirst(
  scope: OpenScope,
  desired: ReadonlyArray<Desired>,
  absent: ReadonlySet<string>,
): Effect.Effect<void, KubeplanError> {
  const { inventory, reporter } = scope
  const facts = { absent, isFromSecret: reporter.makesFromSecrets() }
  const record = Effect.suspend(() => inventory.recordIntent(reporter.path, desired, facts))
  return Effect.catchTag(record, "NamespaceNotFound", (error) =>
    Effect.andThen(createRecordNamespace(scope, desired, error), record),
  )
}

/** Fails with `error` unless the plan wants that Namespace. */
const createRecordNamespace = Effect.fnUntraced(function* (
  scope: OpenScope,
  desired: ReadonlyArray<Desired>,
  error: NamespaceNotFound,
): Effect.fn.Return<void, KubeplanError> {
  const name = scope.inventory.set?.record.namespace ?? ""
  const ref = { apiVersion: "v1", kind: "Namespace", name }
  // A later task may be the one that wants it.
  const later = scope.settings.index.mentions(ref).find(({ role }) => role === "wants")
  const namespace =
    desired.find(({ identity }) => identity === identityOf(ref)) ??
    (later && (yield* locateDesired(scope, [later.manifest], later.task.options))[0])
  if (!namespace) return yield* error
  yield* converge(scope, namespace, undefined)
})

const sendOne = Effect.fnUntraced(function* (
  scope: OpenScope,
  item: Desired,
  seen: KubeObject | undefined,
  live: LiveObjects,
): Effect.fn.Return<void, KubeplanError> {
  const { jobs } = scope.progress
  const isFleeting = removesItself(item.written)
  const waits = waitsFor(scope.settings, item.options)
  if (jobs.has(item.identity) && (!seen || seen.metadata.deletionTimestamp)) {
    if (seen) live.set(item.identity, seen)
    return
  }
  if (isFleeting && waits) yield* scope.follower.followFromNow(item.ref)
  const current = isJob(item.ref) ? yield* withoutFinishedJob(scope, item, seen) : seen
  const object = yield* converge(scope, item, current)
  live.set(item.identity, object)
  scope.inventory.settleKeep(item, scope.reporter.path, object)
  if (!isFleeting || object.metadata.deletionTimestamp) return
  const isSameJob = seen?.metadata.uid === object.metadata.uid
  jobs.set(item.identity, {
    complete: !waits || (isSameJob && jobs.get(item.identity)?.complete === true),
  })
})

/** An apply to a terminating object is accepted and then lost, so even `wait: false` waits. */
const terminating = (
  { progress }: TaskScope,
  desired: ReadonlyArray<Desired>,
  live: LiveObjects,
): Outcome =>
  outcomeOf(
    desired.flatMap(({ ref, identity }) => {
      const metadata = live.get(identity)?.metadata
      if (!metadata?.deletionTimestamp || progress.jobs.has(identity)) return []
      return [{ ref, reason: `${describeTerminating(metadata)}, and will then be created again` }]
    }),
  )
