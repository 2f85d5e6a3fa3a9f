// What containers and whole Pods request, and are limited to.
import { formatQuantity, nanosOf, parseQuantity } from "../../shape/quantity.ts"
import { child, ensure, items, optional, type Tree } from "../../tree.ts"
import { type Field, uniqueBy } from "../../validation/Field.ts"
import { dnsLabel, dnsSubdomain } from "../../validation/names.ts"
import {
  canOvercommit,
  containerResourceName,
  isHugePages,
  resourceName,
  validateAmount,
} from "../../validation/resources.ts"
import { containersOf } from "./defaults.ts"

const isCpuOrMemory = (name: string): boolean => name === "cpu" || name === "memory"
const isOfWholePod = (name: string): boolean => isCpuOrMemory(name) || isHugePages(name)

const amountsOf = (holder: Tree, list: string): Tree => child(child(holder, "resources"), list)

function validateAmounts(resources: Field, validateName: (name: Field) => unknown): void {
  const [limits, requests] = [resources.entries("limits"), resources.entries("requests")]
  const all = [...limits, ...requests]
  for (const amount of all) {
    validateName(amount.holding(amount.name))
    validateAmount(amount)
    if (!isHugePages(amount.name)) continue
    const page = nanosOf(amount.name.slice("hugepages-".length))
    if (page <= 0n || nanosOf(amount.value) % page !== 0n)
      amount.invalid(`${amount.text} is not positive integer multiple of ${amount.name}`)
  }
  if (all.some(({ name }) => isHugePages(name)) && !all.some(({ name }) => isCpuOrMemory(name)))
    resources.forbidden("HugePages require cpu or memory")
  for (const { name, value } of requests) {
    const limit = resources.at("limits").entry(name)
    const isExact = !canOvercommit(name)
    if (!limit.isSet) {
      if (isExact)
        resources.at("limits").required("Limit must be set for non overcommitable resources")
      continue
    }
    const excess = value === limit.value ? 0n : nanosOf(value) - nanosOf(limit.value)
    if (isExact ? excess === 0n : excess <= 0n) continue
    const relation = isExact ? "equal to" : "less than or equal to"
    resources
      .at("requests")
      .holding(value)
      .invalid(`must be ${relation} ${name} limit of ${limit.text}`)
  }
}

const validateContainerName = (name: Field): boolean => name.check(containerResourceName)

export const validateOverhead = (overhead: Field): void =>
  validateAmounts(overhead.holding({ limits: overhead.value }), validateContainerName)

function validateClaimUses(resources: Field, spec: Field): void {
  if (!resources.has("claims")) return
  const declared = new Set(spec.items("resourceClaims").map((claim) => claim.get("name")))
  const used = new Map<string, Set<string>>()
  for (const claim of resources.items("claims")) {
    const [name, request] = [claim.at("name").text, claim.at("request").text]
    if (!name) {
      claim.required()
      continue
    }
    // An empty request stands for all of them.
    const requests = used.get(name) ?? new Set<string>()
    if (requests.has("") || (request ? requests.has(request) : requests.size > 0)) claim.duplicate()
    if (!requests.has("")) claim.filled("request")?.check(dnsLabel)
    used.set(name, requests.add(request))
    if (!declared.has(name)) claim.holding(name).notFound()
  }
}

export function validateContainerResources(container: Field, spec: Field): void {
  const resources = container.at("resources")
  validateAmounts(resources, validateContainerName)
  validateClaimUses(resources, spec)
  const list = container.given("resizePolicy")
  const seen = new Set<unknown>()
  for (const policy of list?.items() ?? []) {
    const [name, restart] = [policy.get("resourceName"), policy.get("restartPolicy")]
    if (seen.has(name)) policy.duplicate()
    seen.add(name)
    list?.holding(name).requiredOneOf(["cpu", "memory"])
    list?.holding(restart).requiredOneOf(["NotRequired", "RestartContainer"])
    if (spec.get("restartPolicy") === "Never" && restart !== "NotRequired")
      list?.holding(restart).invalid("must be 'NotRequired' when `restartPolicy` is 'Never'")
  }
}

/**
 * Returns the most that the containers need at one time. Sidecars keep running, and other init
 * containers do not.
 */
function totalOf(spec: Tree, list: string, name: string): bigint {
  const amountOf = (container: Tree): bigint => nanosOf(amountsOf(container, list)[name])
  let sidecars = 0n
  const whileStarting = items(spec, "initContainers").map((container) => {
    const during = sidecars + amountOf(container)
    if (container["restartPolicy"] === "Always") sidecars = during
    return during
  })
  const running = items(spec, "containers").reduce((sum, one) => sum + amountOf(one), sidecars)
  return whileStarting.reduce((most, during) => (during > most ? during : most), running)
}

function validateWholePod(resources: Field, spec: Field): void {
  if (spec.at("os").get("name") === "windows")
    return resources.forbidden("may not be set for a windows pod")
  resources.forbid(["claims"], "claims may not be set for Resources at pod-level")
  validateAmounts(resources, (name) => {
    if (name.check(resourceName) && !isOfWholePod(name.text))
      name.unsupported(["cpu", "hugepages-", "memory"])
  })
  validateClaimUses(resources, spec)
  for (const list of ["requests", "limits"]) {
    for (const amount of resources.entries(list)) {
      if (list === "limits" && !isHugePages(amount.name)) continue
      const isUsed = containersOf(spec.tree).some((one) => amountsOf(one, list)[amount.name])
      if (isUsed && totalOf(spec.tree, list, amount.name) > nanosOf(amount.value))
        amount.invalid(`must be greater than or equal to aggregate container ${list}`)
    }
  }
  for (const container of spec.items("containers")) {
    for (const { name, value } of container.at("resources").entries("limits")) {
      const most = resources.at("limits").entry(name)
      if (!most.isSet || nanosOf(value) <= nanosOf(most.value)) continue
      const field = resources.at("containers").entry(container.name).entry(name).at("limits")
      field.holding(value).invalid(`must be less than or equal to pod limits of ${most.text}`)
    }
  }
}

export function validatePodResources(spec: Field): void {
  const claims = spec.items("resourceClaims")
  uniqueBy(
    claims.filter((claim) => claim.get("name")),
    "name",
  )
  for (const claim of claims) {
    claim.at("name").requiredAs(dnsLabel)
    const names = claim.givenOf(["resourceClaimName", "resourceClaimTemplateName"])
    for (const name of names) name.check(dnsSubdomain)
    if (names.length !== 1)
      claim.invalid("must specify one of: `resourceClaimName`, `resourceClaimTemplateName`")
  }
  if (spec.has("resources")) validateWholePod(spec.at("resources"), spec)
  if (spec.has("overhead")) validateOverhead(spec.at("overhead"))
}

/**
 * A Pod with pod-level limits gets its containers' total as its default request, or else its own
 * limit.
 */
export function defaultPodResources(spec: Tree): void {
  const resources = optional(spec, "resources")
  if (!resources || !(resources["limits"] ?? resources["requests"])) return
  function fillFromContainers(list: string, isWanted: (name: string) => boolean): void {
    for (const container of containersOf(spec)) {
      for (const [name, amount] of Object.entries(amountsOf(container, list))) {
        const notation = parseQuantity(String(amount))?.notation ?? "decimal"
        if (isWanted(name))
          ensure(ensure(spec, "resources"), list)[name] ??= formatQuantity({
            nanos: totalOf(spec, list, name),
            notation,
          })
      }
    }
  }
  fillFromContainers("limits", (name) => isHugePages(name) && !amountsOf(spec, "requests")[name])
  if (!resources["limits"]) return
  fillFromContainers("requests", isCpuOrMemory)
  for (const [name, limit] of Object.entries(child(resources, "limits")))
    if (isOfWholePod(name)) ensure(resources, "requests")[name] ??= limit
}

export function qualityOfService(spec: Tree): string {
  const amounts = (spec["resources"] ? [spec] : containersOf(spec)).flatMap((holder) =>
    ["cpu", "memory"].map((name) =>
      ["requests", "limits"].map((list) => nanosOf(amountsOf(holder, list)[name])),
    ),
  )
  if (amounts.every(([request, limit]) => !request && !limit)) return "BestEffort"
  return amounts.every(([request, limit]) => limit && request === limit)
    ? "Guaranteed"
    : "Burstable"
}
