// Subresources that take a whole object, and change only one part of it.
import type { Call, KindRules, Resource } from "../rest/Call.ts"
import { approvalRules } from "./approval.ts"
import { ephemeralContainersRules, resizeRules } from "./podUpdates.ts"

const RULES: Readonly<Record<string, (resource: Resource) => KindRules>> = {
  "pods/ephemeralcontainers": ephemeralContainersRules,
  "pods/resize": resizeRules,
  "certificatesigningrequests/approval": approvalRules,
}

const resources = new WeakMap<object, Resource>()

/** The same call under the rules of its subresource, or `undefined` if it is not one of these. */
export function asPartialUpdate(call: Call): Call | undefined {
  const { resource, subresource } = call
  const rulesOf = RULES[`${resource.plural}/${subresource}`]
  const entry = resource.subresources.get(subresource)
  if (!rulesOf || !entry) return undefined
  // An update keeps the old status if the resource has a `status` subresource. `approval` must
  // change the status, so it hides that one.
  const subresources =
    subresource === "approval" ? new Map([[subresource, entry]]) : resource.subresources
  const derived = resources.get(entry) ?? { ...resource, subresources, rules: rulesOf(resource) }
  resources.set(entry, derived)
  return { ...call, resource: derived }
}
