import { CRD } from "../custom/definition.ts"
import type { KindRules } from "../rest/Call.ts"
import { child, ensure, items, put, specOf, type Tree } from "../tree.ts"
import { pathSegment } from "../validation/names.ts"
import { autoscalerRules, autoscalerV1Rules } from "./autoscaler.ts"
import { cronJobRules, jobRules } from "./batch.ts"
import { specChanged } from "./common.ts"
import { configMapRules, secretRules } from "./configuration.ts"
import { customResourceDefinitionRules } from "./customResourceDefinition.ts"
import { admissionPolicyRules, apiServiceRules, webhookRules } from "./extension.ts"
import { namespaceRules } from "./namespace.ts"
import * as networking from "./networking.ts"
import { podRules, podTemplateRules } from "./pod/pod.ts"
import * as policy from "./policy.ts"
import { bindingRules, roleRules } from "./rbac.ts"
import { serviceRules } from "./service/service.ts"
import { claimRules, csiDriverRules, storageClassRules, volumeRules } from "./storage.ts"
import { daemonSetRules } from "./workloads/daemonSet.ts"
import { deploymentRules } from "./workloads/deployment.ts"
import { replicaSetRules, replicationControllerRules } from "./workloads/replicaSet.ts"
import { statefulSetRules } from "./workloads/statefulSet.ts"

const serviceAccountRules: KindRules = {
  prepare: (account) => {
    const named = (reference: Tree): Tree => (reference["name"] ? { name: reference["name"] } : {})
    put(account, "secrets", account["secrets"] && items(account, "secrets").map(named))
  },
  returnsDeleted: true,
}

const NOT_READY = { key: "node.kubernetes.io/not-ready", effect: "NoSchedule" }

const nodeRules: KindRules = {
  defaults: (node) => {
    const status = child(node, "status")
    if (status["capacity"]) status["allocatable"] ??= status["capacity"]
  },
  admit: (node, old) => {
    const taints = items(specOf(node), "taints")
    if (
      old ||
      taints.some(({ key, effect }) => key === NOT_READY.key && effect === NOT_READY.effect)
    )
      return
    ensure(node, "spec")["taints"] = [...taints, NOT_READY]
  },
  keepsStatusOnCreate: true,
  selectable: { "spec.unschedulable": "false" },
}

const INVOLVED = ["kind", "namespace", "name", "uid", "apiVersion", "resourceVersion", "fieldPath"]

function eventRules(subject: string, ...fields: ReadonlyArray<string>): KindRules {
  const all = [...INVOLVED.map((key) => `${subject}.${key}`), "reason", "type", ...fields]
  return {
    name: pathSegment,
    createsOnUpdate: true,
    selectable: Object.fromEntries(all.map((field) => [field, ""])),
  }
}

const WITH_GENERATION: KindRules = { isNewGeneration: specChanged }

/** By `Kind.group`, or by `Kind.group/version` for a version with rules of its own. */
const RULES: Readonly<Record<string, KindRules>> = {
  ConfigMap: configMapRules,
  Endpoints: networking.endpointsRules,
  Event: eventRules("involvedObject", "reportingComponent"),
  LimitRange: policy.limitRangeRules,
  Namespace: namespaceRules,
  Node: nodeRules,
  PersistentVolume: volumeRules,
  PersistentVolumeClaim: claimRules,
  Pod: podRules,
  PodTemplate: podTemplateRules,
  ReplicationController: replicationControllerRules,
  ResourceQuota: policy.quotaRules,
  Secret: secretRules,
  Service: serviceRules,
  ServiceAccount: serviceAccountRules,
  [CRD]: customResourceDefinitionRules,
  "APIService.apiregistration.k8s.io": apiServiceRules,
  "MutatingWebhookConfiguration.admissionregistration.k8s.io": webhookRules({
    reinvocationPolicy: "Never",
  }),
  "ValidatingWebhookConfiguration.admissionregistration.k8s.io": webhookRules({}),
  "ValidatingAdmissionPolicy.admissionregistration.k8s.io": admissionPolicyRules,
  "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io": admissionPolicyRules,
  "DaemonSet.apps": daemonSetRules,
  "Deployment.apps": deploymentRules,
  "ReplicaSet.apps": replicaSetRules,
  "StatefulSet.apps": statefulSetRules,
  "HorizontalPodAutoscaler.autoscaling": autoscalerRules,
  "HorizontalPodAutoscaler.autoscaling/v1": autoscalerV1Rules,
  "CronJob.batch": cronJobRules,
  "Job.batch": jobRules,
  "CertificateSigningRequest.certificates.k8s.io": { name: pathSegment },
  "Lease.coordination.k8s.io": policy.leaseRules,
  "EndpointSlice.discovery.k8s.io": networking.endpointSliceRules,
  "Event.events.k8s.io": eventRules("regarding", "reportingController"),
  "FlowSchema.flowcontrol.apiserver.k8s.io": WITH_GENERATION,
  "PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io": WITH_GENERATION,
  "Ingress.networking.k8s.io": networking.ingressRules,
  "IngressClass.networking.k8s.io": networking.ingressClassRules,
  "NetworkPolicy.networking.k8s.io": networking.networkPolicyRules,
  "PodDisruptionBudget.policy": policy.disruptionBudgetRules,
  "ClusterRole.rbac.authorization.k8s.io": roleRules,
  "ClusterRoleBinding.rbac.authorization.k8s.io": bindingRules,
  "Role.rbac.authorization.k8s.io": roleRules,
  "RoleBinding.rbac.authorization.k8s.io": bindingRules,
  "PriorityClass.scheduling.k8s.io": policy.priorityClassRules,
  "CSIDriver.storage.k8s.io": csiDriverRules,
  "StorageClass.storage.k8s.io": storageClassRules,
}

/** A kind that is not listed is checked against its schema and stored. */
export const rulesOf = (groupKind: string, version: string): KindRules =>
  RULES[`${groupKind}/${version}`] ?? RULES[groupKind] ?? {}
