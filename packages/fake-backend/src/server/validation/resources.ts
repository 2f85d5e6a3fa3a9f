// The names and amounts of compute resources, as containers, quotas and nodes have them.
import { nanosOf, ONE } from "../shape/quantity.ts"
import type { Field } from "./Field.ts"
import { type NameRule, qualifiedName } from "./names.ts"

const COUNTED =
  /^(pods|services(\.nodeports|\.loadbalancers)?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims)$/
const OF_CONTAINERS = /^(cpu|memory|ephemeral-storage|hugepages-.*)$/
const OF_QUOTAS =
  /^((requests|limits)\.(cpu|memory|ephemeral-storage)|requests\.(storage|hugepages-.*))$/

export const isHugePages = (name: string): boolean => name.startsWith("hugepages-")

export const isNative = (name: string): boolean =>
  !name.includes("/") || name.includes("kubernetes.io/")

const isExtended = (name: string): boolean =>
  !isNative(name) && !name.startsWith("requests.") && qualifiedName(`requests.${name}`).length === 0

/** Whether a request may be less than the limit. */
export const canOvercommit = (name: string): boolean => isNative(name) && !isHugePages(name)

export const isQuotaResource = (name: string): boolean =>
  OF_CONTAINERS.test(name) || OF_QUOTAS.test(name) || COUNTED.test(name)

export const resourceName: NameRule = (name) => {
  const complaints = qualifiedName(name)
  if (complaints.length > 0 || name.includes("/")) return complaints
  return name === "storage" || isQuotaResource(name)
    ? []
    : ["must be a standard resource type or fully qualified"]
}

export const containerResourceName: NameRule = (name) => {
  if (name === "cpu" || name === "memory") return []
  if (!name.includes("/") && !OF_CONTAINERS.test(name))
    return [...resourceName(name), "must be a standard resource for containers"]
  if (isNative(name) || isExtended(name)) return qualifiedName(name)
  return [...qualifiedName(name), "doesn't follow extended resource name standard"]
}

export const quotaResourceName: NameRule = (name) =>
  name.includes("/") || isQuotaResource(name)
    ? resourceName(name)
    : [...resourceName(name), "must be a standard resource for quota"]

export function validateNonNegativeQuantity(amount: Field): void {
  if (amount.text.startsWith("-")) amount.invalid("must be greater than or equal to 0")
}

export function validatePositiveQuantity(amount: Field): void {
  if (nanosOf(amount.value) <= 0n) amount.invalid("must be greater than zero")
}

/** Checks an entry of a resource list. Object counts and extended resources must be integers. */
export function validateAmount(amount: Field, rule?: NameRule): void {
  if (rule) amount.holding(amount.name).check(rule)
  validateNonNegativeQuantity(amount)
  const isCounted = COUNTED.test(amount.name) || isExtended(amount.name)
  if (isCounted && nanosOf(amount.value) % ONE !== 0n) amount.invalid("must be an integer")
}
