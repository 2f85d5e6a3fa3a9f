import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { Cluster } from "../cluster/Cluster.ts"
import { anyServed, locate, resolveKinds } from "../engine/kinds.ts"
import { InvalidPlan } from "../errors/engine.ts"
import { readLive, readRelated } from "../live/read.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { PART_OF } from "../object/marks.ts"
import { identityOf, type ObjectRef } from "../object/ref.ts"
import { judge, readyOnceStored, relatedRefs } from "../readiness/judge.ts"
import { identifySet, namespaceFor, type SetOptions } from "./identity.ts"
import { type RecordError, RecordStore } from "./RecordStore.ts"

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
  const cluster = yield* Cluster
  const namespace = namespaceFor(options, cluster.defaultNamespace)
  const identified = identifySet(options, namespace)
  if (Result.isFailure(identified)) return yield* new InvalidPlan({ message: identified.failure })
  const set = identified.success
  if (!set) return yield* new InvalidPlan({ message: "name a set or an owner to inspect" })
  const [, record] = yield* new RecordStore(cluster, set, { inMemory: true }).edit(() => {})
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

  const stateOf = Effect.fnUntraced(function* (object: KubeObject | undefined) {
    if (!object) return { state: "Missing" } as const
    if (object.metadata.labels?.[PART_OF] !== set.id)
      return { state: "Missing", reason: "it has left the set" } as const
    const verdict = judge(object, yield* readRelated(cluster, relatedRefs(object, [])), [])
    const reason = verdict.state === "Ready" ? verdict.note : verdict.reason
    return reason === undefined ? { state: verdict.state } : { state: verdict.state, reason }
  })
  const members = yield* Effect.forEach(recorded, ({ ref, claims }) =>
    Effect.map(stateOf(live.get(identityOf(ref))), (state) => ({
      ...ref,
      plans: [...new Set(claims.map(({ plan }) => plan))],
      ...state,
    })),
  )
  return { id: set.id, record: set.record, members }
})
