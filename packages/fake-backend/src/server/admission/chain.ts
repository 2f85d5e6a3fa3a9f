// The admission plugins, in the order in which kube-apiserver runs them.
import { refuseEscalation } from "../rbac/escalation.ts"
import type { Attributes } from "./Attributes.ts"
import { callMutatingWebhooks, callValidatingWebhooks } from "./callWebhooks.ts"
import { applyLimitDefaults, checkLimitRanges } from "./limitRanger.ts"
import { REGISTRATION } from "./matching.ts"
import { checkPodSecurity } from "./podSecurity/podSecurity.ts"
import { checkPolicies } from "./policy/validatingPolicy.ts"
import { chargeQuotas } from "./quota/resourceQuota.ts"
import { applyRuntimeClass, checkOverhead } from "./runtimeClass.ts"

/** The kinds that make a real server treat requests differently, and change nothing in the fake. */
const NOT_ENFORCED = new Set([
  "FlowSchema.flowcontrol.apiserver.k8s.io",
  "PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io",
  `MutatingAdmissionPolicy.${REGISTRATION}`,
  `MutatingAdmissionPolicyBinding.${REGISTRATION}`,
  "PodSecurityPolicy.policy",
])

function mutateBuiltIn(attributes: Attributes): void {
  const { call, object, old } = attributes
  if (!object) return
  applyLimitDefaults(attributes)
  if (!call.subresource) call.resource.rules.admit?.(object, old, call)
  applyRuntimeClass(attributes)
}

/** Runs before the registry prepares and validates the object. */
export function mutatingAdmission(attributes: Attributes): void {
  const { call, object, old } = attributes
  mutateBuiltIn(attributes)
  callMutatingWebhooks(attributes, () => mutateBuiltIn(attributes))
  if (object) refuseEscalation(call, object, old)
}

/** Runs on the object as it will be stored. */
export function validatingAdmission(attributes: Attributes): void {
  const { call, object, old, type } = attributes
  const { resource, subresource, warnings } = call
  checkLimitRanges(attributes)
  checkPodSecurity(attributes)
  if (object && !type) resource.rules.approve?.(object, old, call)
  checkOverhead(attributes)
  checkPolicies(attributes)
  callValidatingWebhooks(attributes)
  // Quota comes last, because it records the usage, and no later plugin may refuse the write.
  chargeQuotas(attributes)
  if (object && !subresource && NOT_ENFORCED.has(resource.groupKind)) {
    warnings.push(`the fake cluster stores a ${resource.kind} and does not enforce it`)
  }
}
