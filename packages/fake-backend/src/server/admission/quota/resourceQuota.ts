// Admission checks a write against the `status` of each quota, which a controller keeps up to date.
import { containersOf } from "../../kinds/pod/defaults.ts"
import { formatQuantity } from "../../shape/quantity.ts"
import { child, metaOf, specOf, text, type Tree } from "../../tree.ts"
import { type Amounts, amountsOf, listOf, only, resourcesOf, sum, ZERO } from "../amounts.ts"
import { type Attributes, denial } from "../Attributes.ts"
import { sortedByName } from "../matching.ts"
import { isInScope } from "./scopes.ts"
import { hasPodLevelResources, isTracked, usageOf } from "./usage.ts"

export const QUOTA = "ResourceQuota"

const MANDATORY = /^(?:(requests|limits)\.)?(cpu|memory)$/

/**
 * Only these updates can raise an object's usage. Each entry is a kind, a space and a subresource.
 */
const MAY_GROW = new Set(["Service ", "PersistentVolumeClaim ", "Pod ", "Pod resize"])

/**
 * A quota on CPU or memory requires every container to state that resource. This lists those that
 * do not.
 */
function unstated(hard: Amounts, spec: Tree): ReadonlyArray<string> {
  if (hasPodLevelResources(spec)) return []
  return [...hard.keys()].sort().flatMap((key) => {
    const [, list, name] = MANDATORY.exec(key) ?? []
    const names = containersOf(spec)
      .filter((one) => name && !resourcesOf(one, list === "limits" ? list : "requests").has(name))
      .map((one) => text(one, "name"))
    return names.length > 0 ? `${key} for: ${names.sort().join()}` : []
  })
}

/**
 * Returns the quota with the write added to its usage, or `undefined` if the write adds nothing. It
 * throws if the quota is exceeded.
 */
function charge(attributes: Attributes, quota: Tree, object: Tree): Tree | undefined {
  const { call, old } = attributes
  const [name, status] = [text(metaOf(quota), "name"), child(quota, "status")]
  const [hard, used] = [amountsOf(child(status, "hard")), amountsOf(child(status, "used"))]
  const counted = old && isInScope(quota, old) ? old : undefined
  const isPod = call.resource.groupKind === "Pod"
  if (!isInScope(quota, object) || (isPod && counted && !call.subresource)) return undefined
  const missing = isPod ? unstated(hard, specOf(object)) : []
  if (missing.length > 0)
    throw denial(attributes, `failed quota: ${name}: must specify ${missing.join("; ")}`)

  const usage = only(
    usageOf(call.resource, object),
    (key) => hard.has(key) && isTracked(key, () => true),
  )
  if ([...usage.keys()].some((key) => !used.has(key))) {
    throw denial(
      attributes,
      `status unknown for quota: ${name}, resources: ${[...usage.keys()].sort().join()}`,
    )
  }
  const change = counted ? sum(usage, usageOf(call.resource, counted), -1n) : usage
  const requested = only(change, (_, { nanos }) => nanos > 0n)
  if (requested.size === 0) return undefined
  const total = sum(used, requested)
  const exceeded = [...requested.keys()]
    .filter((key) => (total.get(key) ?? ZERO).nanos > (hard.get(key) ?? ZERO).nanos)
    .sort()
  if (exceeded.length === 0) return { ...quota, status: { ...status, used: listOf(total) } }
  const show = (amounts: Amounts): string =>
    exceeded.map((key) => `${key}=${formatQuantity(amounts.get(key) ?? ZERO)}`).join()
  const figures = `requested: ${show(requested)}, used: ${show(used)}, limited: ${show(hard)}`
  throw denial(attributes, `exceeded quota: ${name}, ${figures}`)
}

export function chargeQuotas(attributes: Attributes): void {
  const { call, object, old, dryRun } = attributes
  const { server, resource, namespace, subresource } = call
  if (!object || !namespace || !server.store.has(QUOTA)) return
  if (old ? !MAY_GROW.has(`${resource.groupKind} ${subresource}`) : subresource) return
  const charged = sortedByName(server.store.list(QUOTA, namespace)).flatMap<Tree>(
    (quota) => charge(attributes, quota, object) ?? [],
  )
  if (!dryRun) for (const quota of charged) server.store.put(QUOTA, quota)
}
