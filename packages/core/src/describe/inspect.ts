import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { Cluster } from "../cluster/Cluster.ts"
import { withOptions } from "../engine/warnings.ts"
import { type RecordError, RecordStore } from "../inventory/RecordStore.ts"
import { anyServed, locate, resolveKinds } from "../live/kinds.ts"
import { readLive, readRelated } from "../live/read.ts"
import { InvalidPlan } from "../model/errors/engine.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { PART_OF } from "../model/object/marks.ts"
import { identityOf, type ObjectRef, refOf } from "../model/object/ref.ts"
import { READ_ONLY } from "../model/options/table.ts"
import { hasReadyAnnotation } from "../model/readiness/annotation.ts"
import { judge, readyOnceStored, relatedRefs } from "../model/readiness/judge.ts"
import { identifySet, namespaceFor, type SetOptions } from "../model/set/identity.ts"
import { uidTag } from "../model/set/Member.ts"

export interface MemberReport extends ObjectRef {
  /** The plans that applied it. */
  readonly plans: ReadonlyArray<string>
  readonly state: "Ready" | "InProgress" | "Failed" | "Missing"
  readonly reason?: string
}

export interface SetReport {
  /** The ApplySet id, which members carry in their `part-of` label. */
  readonly id: string
  readonly record: ObjectRef
  readonly members: ReadonlyArray<MemberReport>
}

/** A set's members and how each is doing; `undefined` if the set does not exist. */
export const inspectSet = Effect.fnUntraced(function* (
  options: SetOptions,
): Effect.fn.Return<SetReport | undefined, RecordError | InvalidPlan, Cluster> {
  yield* withOptions(options, READ_ONLY, () => Effect.void)
  const cluster = yield* Cluster
  const namespace = namespaceFor(options, cluster.defaultNamespace)
  const identified = identifySet(options, namespace)
  if (Result.isFailure(identified)) return yield* new InvalidPlan({ message: identified.failure })
  const set = identified.success
  if (!set) return yield* new InvalidPlan({ message: "name a set or an owner to inspect" })
  const record = yield* new RecordStore(cluster, set, { inMemory: true }).load()
  if (record.resourceVersion === undefined) return undefined

  const recorded = [...record.members.values()]
  const resolutionOf = yield* resolveKinds(
    cluster,
    recorded.map(({ ref }) => ref),
  )
  const targets = recorded.flatMap(({ ref }) => {
    const served = anyServed(resolutionOf(ref))
    return served ? [locate(ref, served, namespace)] : []
  })
  const live = yield* readLive(cluster, targets, {
    needsBody: ({ ref }) => !readyOnceStored(ref),
    memberOf: () => set.id,
  })
  // Only metadata was read for these kinds. A readiness annotation needs the whole object.
  for (const { ref, identity } of targets) {
    const partial = live.get(identity)
    if (!partial || !readyOnceStored(ref) || !hasReadyAnnotation(partial)) continue
    const whole = yield* cluster.get(ref)
    if (whole) live.set(identity, whole)
    else live.delete(identity)
  }
  const now = yield* Clock.currentTimeMillis

  const stateOf = Effect.fnUntraced(function* (object: KubeObject | undefined) {
    if (!object) return { state: "Missing" } as const
    const label = object.metadata.labels?.[PART_OF]
    const isKnown =
      record.members.get(identityOf(refOf(object)))?.uid === uidTag(object.metadata.uid)
    if (label === undefined ? !isKnown : label !== set.id)
      return { state: "Missing", reason: "it has left the set" } as const
    const verdict = judge(object, yield* readRelated(cluster, relatedRefs(object, [])), [], now)
    const reason = verdict.state === "Ready" ? verdict.note : verdict.reason
    return reason === undefined ? { state: verdict.state } : { state: verdict.state, reason }
  })
  const members = yield* Effect.forEach(recorded, ({ ref, appliers }) =>
    Effect.map(stateOf(live.get(identityOf(ref))), (state) => ({
      ...ref,
      plans: [...new Set(appliers.map(({ plan }) => plan))],
      ...state,
    })),
  )
  return { id: set.id, record: set.record, members }
})
