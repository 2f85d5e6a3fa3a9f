import { API_SERVICE, CRD, isBuiltIn } from "./kinds.ts"
import { groupKindOf, type KindRef } from "./ref.ts"

const RBAC = "rbac.authorization.k8s.io"
const ADMISSION = "admissionregistration.k8s.io"

export const Stage = {
  definitions: 0,
  /** What the server looks up when it admits something else. */
  accounts: 1,
  configuration: 2,
  workloads: 3,
  /** After the workloads, so that they are deleted while their controller still runs. */
  customResources: 4,
  /** Until their backends run, these block the requests that they intercept. */
  interceptors: 5,
} as const

const KINDS_BY_STAGE: ReadonlyArray<readonly [number, ReadonlyArray<string>]> = [
  [Stage.definitions, [CRD, "Namespace"]],
  [
    Stage.accounts,
    [
      "ServiceAccount",
      "ResourceQuota",
      "LimitRange",
      `Role.${RBAC}`,
      `ClusterRole.${RBAC}`,
      "PriorityClass.scheduling.k8s.io",
      "RuntimeClass.node.k8s.io",
      "StorageClass.storage.k8s.io",
      "IngressClass.networking.k8s.io",
    ],
  ],
  [
    Stage.workloads,
    [
      "Pod",
      "ReplicationController",
      "Deployment.apps",
      "StatefulSet.apps",
      "DaemonSet.apps",
      "ReplicaSet.apps",
      "Job.batch",
      "CronJob.batch",
    ],
  ],
  [
    Stage.interceptors,
    [
      API_SERVICE,
      `MutatingWebhookConfiguration.${ADMISSION}`,
      `ValidatingWebhookConfiguration.${ADMISSION}`,
      `MutatingAdmissionPolicyBinding.${ADMISSION}`,
      `ValidatingAdmissionPolicyBinding.${ADMISSION}`,
    ],
  ],
]

const STAGES = new Map(
  KINDS_BY_STAGE.flatMap(([stage, kinds]) => kinds.map((kind) => [kind, stage] as const)),
)

export const stageOf = (ref: KindRef): number =>
  STAGES.get(groupKindOf(ref)) ?? (isBuiltIn(ref) ? Stage.configuration : Stage.customResources)

/** Groups items in the order of applying. Those of one stage do not depend on each other. */
export function inStages<A>(items: ReadonlyArray<A>, stage: (item: A) => number): Array<Array<A>> {
  return [...groupBy(items, stage)]
    .sort(([left], [right]) => left - right)
    .map(([, group]) => group)
}

export function groupBy<A, K>(items: Iterable<A>, keyOf: (item: A) => K): Map<K, Array<A>> {
  const groups = new Map<K, Array<A>>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}
