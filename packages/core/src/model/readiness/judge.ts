import type { KubeObject } from "../object/KubeObject.ts"
import { groupKindOf, identityOf, type KindRef, type ObjectRef } from "../object/ref.ts"
import { annotatedReadiness } from "./annotation.ts"
import { conventionalReadiness } from "./conventional.ts"
import {
  apiServiceReadiness,
  claimReadiness,
  crdReadiness,
  namespaceReadiness,
  serviceReadiness,
  storageClassOf,
} from "./infrastructure.ts"
import { listedReadiness } from "./listed/listedReadiness.ts"
import { podReadiness } from "./pod.ts"
import type { Readiness, ReadinessCheck, ReadinessRule } from "./Readiness.ts"
import { checkedVerdict, inProgress } from "./verdicts.ts"
import {
  daemonSetReadiness,
  deploymentReadiness,
  jobReadiness,
  replicaSetReadiness,
  statefulSetReadiness,
} from "./workloads.ts"

// A PodDisruptionBudget needs no rule of its own: `observedGeneration` is all there is to await.
const BUILT_IN: ReadonlyMap<string, ReadinessCheck> = new Map<string, ReadinessCheck>([
  ["APIService.apiregistration.k8s.io", apiServiceReadiness],
  ["CustomResourceDefinition.apiextensions.k8s.io", crdReadiness],
  ["DaemonSet.apps", daemonSetReadiness],
  ["Deployment.apps", deploymentReadiness],
  ["Job.batch", jobReadiness],
  ["Namespace", namespaceReadiness],
  ["PersistentVolumeClaim", { related: storageClassOf, rule: claimReadiness }],
  ["ReplicaSet.apps", replicaSetReadiness],
  ["ReplicationController", replicaSetReadiness],
  ["Service", serviceReadiness],
  ["StatefulSet.apps", statefulSetReadiness],
])

const READY_ONCE_STORED: ReadonlySet<string> = new Set([
  "ConfigMap",
  "Endpoints",
  "LimitRange",
  "Namespace",
  "PodTemplate",
  "ResourceQuota",
  "Secret",
  "ServiceAccount",
  "MutatingWebhookConfiguration.admissionregistration.k8s.io",
  "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io",
  "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
  "ControllerRevision.apps",
  "CronJob.batch",
  "Lease.coordination.k8s.io",
  "EndpointSlice.discovery.k8s.io",
  "Ingress.networking.k8s.io",
  "IngressClass.networking.k8s.io",
  "NetworkPolicy.networking.k8s.io",
  "RuntimeClass.node.k8s.io",
  "ClusterRole.rbac.authorization.k8s.io",
  "ClusterRoleBinding.rbac.authorization.k8s.io",
  "Role.rbac.authorization.k8s.io",
  "RoleBinding.rbac.authorization.k8s.io",
  "PriorityClass.scheduling.k8s.io",
  "CSIDriver.storage.k8s.io",
  "StorageClass.storage.k8s.io",
])

/** Whether the built-in rule for this kind reads nothing but metadata. */
export const readyOnceStored = (kind: KindRef): boolean => READY_ONCE_STORED.has(groupKindOf(kind))

function withBuiltIn(
  object: KubeObject,
  checks: ReadonlyArray<ReadinessCheck>,
): ReadonlyArray<ReadinessCheck> {
  const builtIn = BUILT_IN.get(groupKindOf(object))
  return builtIn === undefined ? checks : [...checks, builtIn]
}

/** The other objects that `judge` wants to see, each once. */
export function relatedRefs(
  object: KubeObject,
  checks: ReadonlyArray<ReadinessCheck>,
): Array<ObjectRef> {
  const refs = withBuiltIn(object, checks).flatMap((check) =>
    typeof check === "function" ? [] : check.related(object),
  )
  return [...new Map(refs.map((ref) => [identityOf(ref), ref])).values()]
}

const ruleOf = (check: ReadinessCheck): ReadinessRule =>
  typeof check === "function" ? check : check.rule

/**
 * An object that is being deleted is in progress. Otherwise the first verdict counts: of the given
 * checks, the object's annotation, then the built-in rules. `now` is in milliseconds since the
 * epoch. Without it, no rule fails an object because a state has lasted too long.
 */
export function judge(
  object: KubeObject,
  related: ReadonlyArray<KubeObject>,
  checks: ReadonlyArray<ReadinessCheck>,
  now?: number,
): Readiness {
  const { deletionTimestamp, finalizers } = object.metadata
  if (deletionTimestamp) {
    const holders = finalizers?.length ? `, held by the finalizers ${finalizers.join(", ")}` : ""
    return inProgress(`it is being deleted${holders}`)
  }
  const kind = groupKindOf(object)
  for (const check of checks) {
    const verdict = ruleOf(check)(object, related)
    if (verdict !== undefined) return checkedVerdict(verdict, kind)
  }
  const builtIn = BUILT_IN.get(kind)
  return (
    annotatedReadiness(object) ??
    (kind === "Pod" ? podReadiness(object, now) : builtIn && ruleOf(builtIn)(object, related)) ??
    listedReadiness(object) ??
    conventionalReadiness(object)
  )
}
