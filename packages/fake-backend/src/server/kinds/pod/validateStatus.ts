import { child, items, optional, specOf, type Tree } from "../../tree.ts"
import { ipAddress, validateOnePerFamily } from "../../validation/addresses.ts"
import { type Field, MAX_INT32, uniqueBy } from "../../validation/Field.ts"
import { dnsSubdomain, qualifiedName } from "../../validation/names.ts"

function validateAddresses(list: Field): void {
  const addresses = list.items().map((item) => item.holding(item.get("ip")))
  validateOnePerFamily(list, addresses, ipAddress)
}

/** A terminated container must stay terminated, unless its restart policy restarts it. */
function validateTransitions(list: Field, old: Tree, policyOf: (name: unknown) => unknown): void {
  const unended = new Set(
    list
      .items()
      .filter((one) => !one.at("state").has("terminated"))
      .map((one) => one.get("name")),
  )
  items(child(old, "status"), list.name).forEach((status, index) => {
    const [end, policy] = [optional(child(status, "state"), "terminated"), policyOf(status["name"])]
    if (!end || policy === "Always" || (policy === "OnFailure" && end["exitCode"] !== 0)) return
    if (unended.has(status["name"]))
      list.entry(index).at("state").forbidden("may not be transitioned to non-terminated state")
  })
}

function validateUser(user: Field | undefined, spec: Tree): void {
  if (child(spec, "os")["name"] === "windows")
    return user?.forbidden("cannot be set for a windows pod")
  for (const id of ["uid", "gid"]) user?.at(id).between(0, MAX_INT32)
  for (const group of user?.items("supplementalGroups") ?? []) group.between(0, MAX_INT32)
}

function validateContainers(status: Field, old: Tree): void {
  const spec = specOf(old)
  const isSidecar = (name: unknown): boolean =>
    items(spec, "initContainers").some(
      (one) => one["name"] === name && one["restartPolicy"] === "Always",
    )
  const policies = {
    containerStatuses: () => spec["restartPolicy"],
    initContainerStatuses: (name: unknown) => (isSidecar(name) ? "Always" : spec["restartPolicy"]),
    ephemeralContainerStatuses: () => "Never",
  }
  for (const [key, policyOf] of Object.entries(policies)) {
    validateTransitions(status.at(key), old, policyOf)
    for (const one of status.items(key)) validateUser(one.given("user")?.given("linux"), spec)
  }
}

export function validatePodStatus(status: Field, old: Tree): void {
  const before = child(old, "status")
  status.nonNegative("observedGeneration")
  for (const condition of status.items("conditions")) {
    condition.at("Type").holding(condition.get("type")).check(qualifiedName)
    condition.nonNegative("observedGeneration")
  }
  const nominated = status.given("nominatedNodeName")
  if (nominated?.value !== before["nominatedNodeName"]) nominated?.check(dnsSubdomain)
  status.at("qosClass").immutable(before["qosClass"])
  validateContainers(status, old)
  validateAddresses(status.at("podIPs"))
  validateAddresses(status.at("hostIPs"))
  const host = status.given("hostIPs")?.entry(0).at("ip")
  if (host && host.text !== status.at("hostIP").text) host.invalid("must be equal to `hostIP`")
  const declared = new Set(items(specOf(old), "resourceClaims").map(({ name }) => name))
  const claims = status.items("resourceClaimStatuses")
  uniqueBy(claims, "name")
  for (const claim of claims) {
    if (!declared.has(claim.get("name")))
      claim.at("name").invalid("must match the name of an entry in `spec.resourceClaims`")
    if (claim.has("resourceClaimName"))
      claim.at("name").holding(claim.get("resourceClaimName")).check(dnsSubdomain)
  }
}
