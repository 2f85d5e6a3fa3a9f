import * as Effect from "effect/Effect"
import type { ClusterService } from "../cluster/Cluster.ts"
import { describeRef, type ObjectRef } from "../object/ref.ts"
import { podSelectorOf, podTrouble } from "../readiness/podTrouble.ts"
import { Watchdog } from "../runtime/references.ts"
import type { Waiting } from "../task/Outcome.ts"

const MAX_EXPLAINED = 5
const EXPLAIN_LIMIT_MS = 3000

/** The reason for a wait, with what troubles the pods of the awaited workloads, where that can be read. */
export const explain = Effect.fnUntraced(function* (
  cluster: ClusterService,
  { reason, watch }: Waiting,
): Effect.fn.Return<string> {
  const troubleOf = Effect.fnUntraced(
    function* (ref: ObjectRef) {
      const workload = yield* cluster.get(ref)
      const labelSelector = workload && podSelectorOf(workload)
      if (!labelSelector) return []
      const query = { apiVersion: "v1", kind: "Pod", namespace: ref.namespace, labelSelector }
      const trouble = podTrouble((yield* cluster.list(query, { limit: 200 })).items)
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
