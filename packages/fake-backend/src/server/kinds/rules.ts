import { admissionPolicyRules, policyBindingRules } from "../admission/policy/policyKinds.ts"
import { webhookRules } from "../admission/webhookConfigurations.ts"
import { CRD } from "../custom/definition.ts"
import type { KindRules } from "../rest/Call.ts"
import { items, put, type Tree } from "../tree.ts"
import { apiServiceRules } from "./apiService.ts"
import { autoscalerRules, autoscalerV1Rules } from "./autoscaler.ts"
import { cronJobRules } from "./batch/cronJob.ts"
import { jobRules } from "./batch/job.ts"
import { certificateRequestRules } from "./certificateRequest.ts"
import { configMapRules, secretRules } from "./configuration.ts"
import { customResourceDefinitionRules } from "./customResourceDefinition.ts"
import { claimTemplateRules, resourceClaimRules } from "./devices/claims.ts"
import { deviceClassRules } from "./devices/deviceClass.ts"
import { resourceSliceRules } from "./devices/slice.ts"
import { disruptionBudgetRules } from "./disruptionBudget.ts"
import { coreEventRules, eventRules } from "./event.ts"
import { flowSchemaRules, priorityLevelRules } from "./flowControl.ts"
import { leaseRules } from "./lease.ts"
import { limitRangeRules } from "./limitRange.ts"
import { namespaceRules } from "./namespace.ts"
import { ipAddressRules, serviceCidrRules } from "./networking/addresses.ts"
import { endpointSliceRules, endpointsRules } from "./networking/endpoints.ts"
import { ingressClassRules, ingressRules } from "./networking/ingress.ts"
import { networkPolicyRules } from "./networking/networkPolicy.ts"
import { nodeRules } from "./node.ts"
import { podRules, podTemplateRules } from "./pod/pod.ts"
import { priorityClassRules } from "./priorityClass.ts"
import { quotaRules } from "./quota.ts"
import { bindingRules, roleRules } from "./rbac.ts"
import { runtimeClassRules } from "./runtimeClass.ts"
import { serviceRules } from "./service/service.ts"
import { claimRules } from "./storage/claim.ts"
import { attributesClassRules, storageClassRules } from "./storage/classes.ts"
import * as csi from "./storage/csi.ts"
import { volumeRules } from "./storage/volume.ts"
import { daemonSetRules } from "./workloads/daemonSet.ts"
import { deploymentRules } from "./workloads/deployment.ts"
import {
  controllerRevisionRules,
  replicaSetRules,
  replicationControllerRules,
} from "./workloads/replicaSet.ts"
import { statefulSetRules } from "./workloads/statefulSet.ts"

const serviceAccountRules: KindRules = {
  prepare: (account) => {
    const named = (reference: Tree): Tree => (reference["name"] ? { name: reference["name"] } : {})
    put(account, "secrets", account["secrets"] && items(account, "secrets").map(named))
  },
  returnsDeleted: true,
}

/** By `Kind.group`, or by `Kind.group/version` for a version with rules of its own. */
const RULES: Readonly<Record<string, KindRules>> = {
  ConfigMap: configMapRules,
  Endpoints: endpointsRules,
  Event: coreEventRules,
  LimitRange: limitRangeRules,
  Namespace: namespaceRules,
  Node: nodeRules,
  PersistentVolume: volumeRules,
  PersistentVolumeClaim: claimRules,
  Pod: podRules,
  PodTemplate: podTemplateRules,
  ReplicationController: replicationControllerRules,
  ResourceQuota: quotaRules,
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
  "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io": policyBindingRules,
  "ControllerRevision.apps": controllerRevisionRules,
  "DaemonSet.apps": daemonSetRules,
  "Deployment.apps": deploymentRules,
  "ReplicaSet.apps": replicaSetRules,
  "StatefulSet.apps": statefulSetRules,
  "HorizontalPodAutoscaler.autoscaling": autoscalerRules,
  "HorizontalPodAutoscaler.autoscaling/v1": autoscalerV1Rules,
  "CronJob.batch": cronJobRules,
  "Job.batch": jobRules,
  "CertificateSigningRequest.certificates.k8s.io": certificateRequestRules,
  "Lease.coordination.k8s.io": leaseRules,
  "EndpointSlice.discovery.k8s.io": endpointSliceRules,
  "Event.events.k8s.io": eventRules,
  "FlowSchema.flowcontrol.apiserver.k8s.io": flowSchemaRules,
  "PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io": priorityLevelRules,
  "Ingress.networking.k8s.io": ingressRules,
  "IngressClass.networking.k8s.io": ingressClassRules,
  "IPAddress.networking.k8s.io": ipAddressRules,
  "NetworkPolicy.networking.k8s.io": networkPolicyRules,
  "ServiceCIDR.networking.k8s.io": serviceCidrRules,
  "RuntimeClass.node.k8s.io": runtimeClassRules,
  "PodDisruptionBudget.policy": disruptionBudgetRules,
  "ClusterRole.rbac.authorization.k8s.io": roleRules,
  "ClusterRoleBinding.rbac.authorization.k8s.io": bindingRules,
  "Role.rbac.authorization.k8s.io": roleRules,
  "RoleBinding.rbac.authorization.k8s.io": bindingRules,
  // The earlier versions of this group have other fields.
  "DeviceClass.resource.k8s.io/v1": deviceClassRules,
  "ResourceClaim.resource.k8s.io/v1": resourceClaimRules,
  "ResourceClaimTemplate.resource.k8s.io/v1": claimTemplateRules,
  "ResourceSlice.resource.k8s.io/v1": resourceSliceRules,
  "PriorityClass.scheduling.k8s.io": priorityClassRules,
  "CSIDriver.storage.k8s.io": csi.csiDriverRules,
  "CSINode.storage.k8s.io": csi.csiNodeRules,
  "CSIStorageCapacity.storage.k8s.io": csi.storageCapacityRules,
  "StorageClass.storage.k8s.io": storageClassRules,
  "VolumeAttachment.storage.k8s.io": csi.attachmentRules,
  "VolumeAttributesClass.storage.k8s.io": attributesClassRules,
}

/** A kind that is not listed is checked against its schema and stored. */
export const rulesOf = (groupKind: string, version: string): KindRules =>
  RULES[`${groupKind}/${version}`] ?? RULES[groupKind] ?? {}
