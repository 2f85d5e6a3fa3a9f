import * as Effect from "effect/Effect"
import type { Reader } from "../live/Reader.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { describeRef, type ObjectRef } from "../model/object/ref.ts"
import { podSelectorOf, podTrouble } from "../model/readiness/podTrouble.ts"
import { latestRefusal, refusalSelectorOf } from "../model/readiness/refusedPods.ts"
import { Watchdog } from "../model/runtime/references.ts"
import type { Waiting } from "../model/task/Outcome.ts"

const MAX_EXPLAINED = 5
const EXPLAIN_LIMIT_MS = 3000

/** The reason for a wait, with what troubles the pods of the awaited workloads, where that can be read. */
export const explain = Effect.fnUntraced(function* (
  reader: Reader,
  { reason, watch }: Waiting,
): Effect.fn.Return<string> {
  const troubleOf = Effect.fnUntraced(
    function* (ref: ObjectRef) {
      const workload = yield* reader.get(ref)
      const labelSelector = workload && podSelectorOf(workload)
      if (!workload || !labelSelector) return []
      const query = { apiVersion: "v1", kind: "Pod", namespace: ref.namespace, labelSelector }
      const { items: pods } = yield* reader.list(query, { limit: 200 })
      const trouble = podTrouble(pods) ?? (yield* refusalOf(reader, workload, pods))
      return trouble ? [`${describeRef(ref)}: ${trouble}`] : []
    },
    Effect.orElseSucceed((): Array<string> => []),
  )

  const troubles = yield* Effect.raceFirst(
    Effect.forEach(watch.slice(0, MAX_EXPLAINED), troubleOf, { concurrency: MAX_EXPLAINED }),
    Effect.as((yield* Watchdog)(EXPLAIN_LIMIT_MS), []),
  )
  return [reason, ...troubles.flat()].join("; ")
})

function refusalOf(
  reader: Reader,
  workload: KubeObject,
  pods: ReadonlyArray<KubeObject>,
): Effect.Effect<string | undefined, ClusterError> {
  const fieldSelector = refusalSelectorOf(workload)
  if (!fieldSelector) return Effect.undefined
  const { namespace } = workload.metadata
  const events = reader.list({ apiVersion: "v1", kind: "Event", namespace, fieldSelector })
  return Effect.map(events, ({ items }) => latestRefusal(items, pods))
}
