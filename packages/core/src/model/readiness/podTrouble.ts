import { arrayAt, numberAt, recordAt, stringAt, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupKindOf } from "../object/ref.ts"
import { conditionOf, explained } from "./conditions.ts"

const POD_OWNERS: ReadonlySet<string> = new Set([
  "DaemonSet.apps",
  "Deployment.apps",
  "Job.batch",
  "ReplicaSet.apps",
  "StatefulSet.apps",
])

/** What every container goes through on its way up. */
const ORDINARY_WAITS: ReadonlySet<string> = new Set(["ContainerCreating", "PodInitializing"])

/** The label selector of a workload's pods, or `undefined` for any other object. */
export function podSelectorOf(workload: KubeObject): string | undefined {
  const kind = groupKindOf(workload)
  const selector = recordAt(workload, "spec", "selector")
  if (kind === "ReplicationController") return equalities(selector).join(",") || undefined
  if (!POD_OWNERS.has(kind)) return undefined
  const terms = [
    ...equalities(recordAt(selector, "matchLabels")),
    ...arrayAt(selector, "matchExpressions").map(expressionTerm),
  ]
  return terms.join(",") || undefined
}

const equalities = (labels: object): Array<string> =>
  Object.entries(labels).map(([key, value]) => `${key}=${String(value)}`)

function expressionTerm(expression: unknown): string {
  const key = stringAt(expression, "key") ?? ""
  const operator = stringAt(expression, "operator") ?? ""
  if (operator === "Exists") return key
  if (operator === "DoesNotExist") return `!${key}`
  return `${key} ${operator.toLowerCase()} (${arrayAt(expression, "values").join(",")})`
}

export const createdAt = (object: KubeObject): string =>
  stringAt(object.metadata, "creationTimestamp") ?? ""

/** The trouble of the newest troubled pod, which is the one that a rollout is stuck on. */
export function podTrouble(pods: ReadonlyArray<KubeObject>): string | undefined {
  const [first, ...others] = pods
    .filter((pod) => !pod.metadata.deletionTimestamp)
    .toSorted((left, right) => createdAt(right).localeCompare(createdAt(left), "en"))
    .flatMap((pod) => {
      const trouble = troubleOf(pod)
      return trouble === undefined ? [] : [`pod ${pod.metadata.name}: ${trouble}`]
    })
  if (others.length === 0) return first
  return `${first}; ${others.length} more ${others.length === 1 ? "pod is" : "pods are"} in trouble`
}

export function troubleOf(pod: KubeObject): string | undefined {
  const phase = stringAt(pod, "status", "phase")
  if (phase === "Succeeded") return undefined
  const scheduled = conditionOf(pod, "PodScheduled")
  if (scheduled?.status === "False") return explained("it cannot be scheduled", scheduled)
  if (phase === "Failed" && stringAt(pod, "status", "reason")) {
    return explained("it was stopped", pod["status"])
  }
  const containers = arrayAt(pod, "status", "containerStatuses")
  const all = [...arrayAt(pod, "status", "initContainerStatuses"), ...containers]
  return [...all.map(brokenContainer), ...containers.map(unreadyContainer)].find(Boolean)
}

const nameOf = (container: unknown): string => `container ${stringAt(container, "name") ?? "?"}`

/** A termination message is the program's own output and may hold anything, so it is left out. */
function exitOf(terminated: unknown): string | undefined {
  const code = numberAt(terminated, "exitCode")
  if (!code) return undefined
  return explained(`exited with code ${code}`, { reason: stringAt(terminated, "reason") })
}

function brokenContainer(container: unknown): string | undefined {
  const exit = exitOf(valueAt(container, "state", "terminated"))
  if (exit) return `${nameOf(container)} ${exit}`
  const waiting = valueAt(container, "state", "waiting")
  const reason = stringAt(waiting, "reason")
  if (reason === undefined || ORDINARY_WAITS.has(reason)) return undefined
  const lastExit = exitOf(valueAt(container, "lastState", "terminated"))
  const trouble = explained(`${nameOf(container)} is waiting`, waiting)
  return lastExit ? `${trouble}, and last ${lastExit}` : trouble
}

function unreadyContainer(container: unknown): string | undefined {
  const running = valueAt(container, "state", "running") !== undefined
  if (!running || valueAt(container, "ready") !== false) return undefined
  return `${nameOf(container)} is running but has not passed its readiness probe`
}
