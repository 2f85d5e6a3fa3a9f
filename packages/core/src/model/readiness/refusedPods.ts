import { stringAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupKindOf } from "../object/ref.ts"
import { explained } from "./conditions.ts"
import { createdAt } from "./podTrouble.ts"

/** These kinds report a refused pod only in Events. The others have a `ReplicaFailure` condition. */
const SILENT_IN_STATUS: ReadonlySet<string> = new Set([
  "DaemonSet.apps",
  "Job.batch",
  "StatefulSet.apps",
])

/** The field selector of a workload's `FailedCreate` Events, unless its status reports refusals. */
export const refusalSelectorOf = (workload: KubeObject): string | undefined =>
  SILENT_IN_STATUS.has(groupKindOf(workload))
    ? `involvedObject.uid=${workload.metadata.uid},reason=FailedCreate`
    : undefined

const lastSeenAt = (event: KubeObject): string =>
  stringAt(event, "series", "lastObservedTime") ??
  stringAt(event, "lastTimestamp") ??
  createdAt(event)

/** The latest refusal, unless a pod has been made since. */
export function latestRefusal(
  events: ReadonlyArray<KubeObject>,
  pods: ReadonlyArray<KubeObject>,
): string | undefined {
  const latest = events
    .toSorted((left, right) => lastSeenAt(left).localeCompare(lastSeenAt(right), "en"))
    .at(-1)
  if (!latest || pods.some((pod) => createdAt(pod) > lastSeenAt(latest))) return undefined
  return explained("a pod was refused", latest)
}
