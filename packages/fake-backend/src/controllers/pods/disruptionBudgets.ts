import type { KubeObject } from "kubeplan"
import { numberAt, stringAt } from "#core"
import { selects } from "../../server/store/selectors.ts"
import type { Condition } from "../conditions.ts"
import { isTerminating, uidOf } from "../World.ts"
import type { Manager } from "./Manager.ts"
import {
  controllerOf,
  type DatedCondition,
  type Fields,
  type IntOrPercent,
  type Labels,
  labelsOf,
  namespaceOf,
  type Pod,
  scaled,
  type Selector,
  withCondition,
} from "./objects.ts"
import { isReady } from "./pod.ts"

const BUDGET = "PodDisruptionBudget.policy"
/** How long a Pod whose eviction was granted counts as gone, if it is not deleted after all. */
const EVICTION_SECONDS = 120

interface Budget extends KubeObject {
  readonly spec?: {
    readonly selector?: Selector
    readonly minAvailable?: IntOrPercent
    readonly maxUnavailable?: IntOrPercent
  }
  readonly status?: Fields & {
    readonly disruptedPods?: Labels
    readonly conditions?: ReadonlyArray<DatedCondition>
  }
}

/**
 * Returns the total replicas of the Pods' controllers, or a message that says why it is unknown.
 */
function wantedByControllers({ world }: Manager, pods: ReadonlyArray<Pod>): number | string {
  const counted = new Set<string>()
  let total = 0
  for (const pod of pods) {
    const reference = controllerOf(pod)
    if (!reference) continue
    const direct = world.byUid(reference.uid)
    const above = direct?.kind === "ReplicaSet" ? controllerOf(direct) : undefined
    const owner = above?.kind === "Deployment" ? world.byUid(above.uid) : direct
    if (!owner) return `found no controllers for pod "${pod.metadata.name}"`
    if (counted.has(uidOf(owner))) continue
    counted.add(uidOf(owner))
    const scale = world.send(owner, { method: "GET" }, "scale")?.body
    if (stringAt(scale, "kind") !== "Scale")
      return `${owner.kind} does not implement the scale subresource`
    total += numberAt(scale, "spec", "replicas") ?? 0
  }
  return total
}

function sync(manager: Manager, budget: Budget): void {
  const { spec: { selector, minAvailable, maxUnavailable } = {}, status = {} } = budget
  const { generation: observedGeneration } = budget.metadata
  const conditionsWith = (allowed: boolean, reason: string, message = ""): DatedCondition[] => {
    const own: Condition = { type: "DisruptionAllowed", status: allowed ? "True" : "False" }
    const condition = { ...own, reason, message, observedGeneration }
    return withCondition(status.conditions, condition, manager.timestamp())
  }
  const pods = selector ? manager.index.selectPods<Pod>(namespaceOf(budget), selector) : []
  const countsPods = typeof minAvailable === "number"
  const isEmpty = minAvailable === undefined && maxUnavailable === undefined
  const expectedPods = countsPods ? pods.length : isEmpty ? 0 : wantedByControllers(manager, pods)
  if (typeof expectedPods === "string") {
    const conditions = conditionsWith(false, "SyncFailed", expectedPods)
    return manager.setStatus(budget, { ...status, disruptionsAllowed: 0, conditions })
  }
  const desiredHealthy =
    maxUnavailable === undefined
      ? scaled(minAvailable ?? 0, expectedPods)
      : Math.max(expectedPods - scaled(maxUnavailable, expectedPods), 0)
  const staying = pods.filter((pod) => !isTerminating(pod))
  const disrupted = new Map(
    Object.entries(status.disruptedPods ?? {}).filter(
      ([name, since]) =>
        staying.some((pod) => pod.metadata.name === name) &&
        !manager.hasPassed(budget, since, EVICTION_SECONDS),
    ),
  )
  const healthy = staying.filter((pod) => isReady(pod) && !disrupted.has(pod.metadata.name))
  const allowed = expectedPods > 0 ? Math.max(healthy.length - desiredHealthy, 0) : 0
  manager.setStatus(budget, {
    observedGeneration,
    expectedPods,
    desiredHealthy,
    currentHealthy: healthy.length,
    disruptionsAllowed: allowed,
    disruptedPods: disrupted.size > 0 ? Object.fromEntries(disrupted) : undefined,
    conditions: conditionsWith(allowed > 0, allowed > 0 ? "SufficientPods" : "InsufficientPods"),
  })
}

/** Keeps the count of disruptions that a budget allows, which an eviction reads. */
export function disruptionBudgets(manager: Manager): void {
  manager.control<Budget>(BUDGET, (budget) => sync(manager, budget))
  manager.watch("Pod", ({ object, previous = object }) => {
    for (const budget of manager.index.list<Budget>(BUDGET, namespaceOf(object))) {
      const selector = budget.spec?.selector
      if (selector && [object, previous].some((pod) => selects(selector, labelsOf(pod))))
        manager.sync(budget, { last: true })
    }
  })
}
