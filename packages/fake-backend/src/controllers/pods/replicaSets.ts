import type { KubeObject } from "kubeplan"
import { groupKindOf } from "#core"
import { selects } from "../../server/store/selectors.ts"
import { isTerminating } from "../World.ts"
import { claim, watchOrphans } from "./adoption.ts"
import { type Manager, refusalOf } from "./Manager.ts"
import {
  annotationsOf,
  controllerOf,
  type DatedCondition,
  labelsOf,
  type Pod,
  type WorkloadSpec,
} from "./objects.ts"
import {
  addPod,
  availability,
  byProgress,
  byTimeReady,
  expectPods,
  isActive,
  isReady,
  removePod,
} from "./pod.ts"

export const REPLICA_SET = "ReplicaSet.apps"

export interface ReplicaSet extends KubeObject {
  readonly spec: WorkloadSpec & { readonly replicas: number }
  readonly status?: {
    readonly observedGeneration?: number
    readonly replicas?: number
    readonly readyReplicas?: number
    readonly availableReplicas?: number
    readonly conditions?: ReadonlyArray<DatedCondition>
  }
}

const activePodsOf = (manager: Manager, set: KubeObject): Pod[] =>
  manager.index.controlledBy<Pod>(set, "Pod").filter(isActive)

const deletionCost = (pod: Pod): number =>
  Number(annotationsOf(pod)["controller.kubernetes.io/pod-deletion-cost"]) || 0

/** The Pods in the order in which a scale-down gives them up. */
function deletionOrder(manager: Manager, set: ReplicaSet, pods: ReadonlyArray<Pod>): Pod[] {
  const owner = manager.world.byUid(controllerOf(set)?.uid ?? "")
  const related = owner ? manager.index.controlledBy(owner, groupKindOf(set)) : []
  const perNode = new Map<string | undefined, number>()
  for (const { spec } of related.flatMap((one) => activePodsOf(manager, one))) {
    perNode.set(spec.nodeName, (perNode.get(spec.nodeName) ?? 0) + 1)
  }
  const crowding = (pod: Pod): number => perNode.get(pod.spec.nodeName) ?? 0
  // Timestamps have whole seconds, so among equals the one that was made last goes first.
  return pods
    .toReversed()
    .sort(
      (left, right) =>
        byProgress(left, right) ||
        deletionCost(left) - deletionCost(right) ||
        crowding(right) - crowding(left) ||
        byTimeReady(left, right),
    )
}

function scale(manager: Manager, set: ReplicaSet, pods: ReadonlyArray<Pod>): void {
  const { replicas, template } = set.spec
  if (pods.length > replicas) {
    const surplus = deletionOrder(manager, set, pods).slice(0, pods.length - replicas)
    for (const pod of surplus) removePod(manager, set, pod)
  } else if (pods.length < replicas) {
    expectPods(manager, replicas)
    for (let count = pods.length; count < replicas; count++) addPod(manager, set, template)
  }
}

function sync(manager: Manager, set: ReplicaSet): void {
  const before = claim<Pod>(manager, set, "Pod").filter(isActive)
  const refusal = isTerminating(set) ? undefined : refusalOf(() => scale(manager, set, before))
  const pods = activePodsOf(manager, set)
  const type = "ReplicaFailure"
  const { conditions = [] } = set.status ?? {}
  // The first failure's condition is kept, because each later message would name another generated
  // Pod.
  const failure = refusal && [
    conditions.find((condition) => condition.type === type) ?? {
      type,
      status: "True",
      reason: refusal.reason,
      message: refusal.message,
      lastTransitionTime: manager.timestamp(),
    },
  ]
  const allLabels = { matchLabels: set.spec.template.metadata?.labels }
  manager.setStatus(set, {
    observedGeneration: set.metadata.generation,
    replicas: pods.length,
    fullyLabeledReplicas: pods.filter((pod) => selects(allLabels, labelsOf(pod))).length,
    readyReplicas: pods.filter(isReady).length,
    availableReplicas: pods.filter(availability(manager, set, set.spec.minReadySeconds)).length,
    conditions: [...conditions.filter((condition) => condition.type !== type), ...(failure ?? [])],
  })
  if (refusal) throw refusal
}

/** Keeps the wanted number of Pods for ReplicaSets and ReplicationControllers. */
export function replicaSets(manager: Manager): void {
  for (const groupKind of [REPLICA_SET, "ReplicationController"]) {
    manager.control<ReplicaSet>(groupKind, (set) => sync(manager, set))
    watchOrphans(manager, groupKind, "Pod")
  }
}
