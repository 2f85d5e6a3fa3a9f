// Validates the spec and the status of a ResourceClaim.
import type { Call } from "../../rest/Call.ts"
import { child, metaOf, type Tree } from "../../tree.ts"
import { cidr } from "../../validation/addresses.ts"
import { validateConditions } from "../../validation/conditions.ts"
import { byKeys, type Field, repeats, uniqueBy } from "../../validation/Field.ts"
import { dnsLabel, dnsSubdomain, labelValue, qualifiedName } from "../../validation/names.ts"
import { validateNodeSelector } from "../pod/scheduling.ts"
import { validateDriverName } from "../storage/sources.ts"
import { validateConfiguration, validateSelectors } from "./deviceClass.ts"
import { validateAttributeName, validatePoolName } from "./slice.ts"

function validateToleration(toleration: Field): void {
  const operator = toleration.at("operator")
  toleration.filled("key")?.check(qualifiedName)
  operator.oneOf(["Equal", "Exists"])
  if (operator.value === "Equal") toleration.at("value").check(labelValue)
  if (operator.value === "Exists")
    toleration.filled("value")?.invalid("must be empty for operator `Exists`")
  toleration.filled("effect")?.oneOf(["NoExecute", "NoSchedule"])
}

function validateDemand(demand: Field): void {
  demand.items("tolerations").forEach(validateToleration)
  demand.at("deviceClassName").requiredAs(dnsSubdomain)
  validateSelectors(demand)
  const mode = demand.at("allocationMode")
  mode.oneOf(["All", "ExactCount"])
  if (mode.value === "All")
    demand.given("count")?.invalid("must not be specified when allocationMode is 'All'")
  if (mode.value === "ExactCount") demand.at("count").positive()
}

function validateNamed(list: Field, most: number): void {
  list.maxItems(most)
  uniqueBy(list.items(), "name")
  for (const item of list.items()) item.at("name").check(dnsLabel)
}

function validateRequest(request: Field): void {
  const alternatives = request.at("firstAvailable")
  const detail = "exactly one of `exactly` or `firstAvailable` is required"
  if (!request.has("exactly") && !alternatives.isSet) return request.required(detail)
  if (request.has("exactly") && alternatives.isSet) request.holding(null).invalid(detail)
  validateNamed(alternatives, 8)
  alternatives.items().forEach(validateDemand)
  if (request.has("exactly")) validateDemand(request.at("exactly"))
}

/** Gives a check that a text names one of the claim's requests. */
function requestCheckOf(spec: Field): (reference: Field) => void {
  const names = new Set(
    spec
      .at("devices")
      .items("requests")
      .flatMap((request) => {
        const name = request.at("name").text
        return [
          name,
          ...request.items("firstAvailable").map((one) => `${name}/${one.at("name").text}`),
        ]
      }),
  )
  return (reference) => {
    reference.check((value) => value.split("/").flatMap(dnsLabel))
    if (!names.has(reference.text)) reference.invalid("must be the name of a request in the claim")
  }
}

export function validateClaimSpec(spec: Field): void {
  const [devices, checkRequest] = [spec.at("devices"), requestCheckOf(spec)]
  validateNamed(devices.at("requests"), 32)
  devices.items("requests").forEach(validateRequest)
  for (const list of [devices.at("constraints"), devices.at("config")]) {
    list.maxItems(32)
    for (const references of list.items().map((one) => one.items("requests"))) {
      references.forEach(checkRequest)
      for (const reference of repeats(references)) reference.duplicate()
    }
  }
  devices.items("config").forEach(validateConfiguration)
  for (const attribute of devices.items("constraints").map((one) => one.at("matchAttribute"))) {
    if (!attribute.isSet) attribute.required()
    else validateAttributeName(attribute)
    if (attribute.text && !attribute.text.includes("/")) attribute.invalid("must include a domain")
  }
}

const ADMIN_LABEL = "resource.kubernetes.io/admin-access"

function checkAdminAccess(flag: Field, { server, namespace }: Call): void {
  const labels = child(metaOf(server.store.get("Namespace", "", namespace) ?? {}), "labels")
  if (flag.value && labels[ADMIN_LABEL] !== "true")
    flag.forbidden(
      `admin access to devices requires the \`${ADMIN_LABEL}: true\` label on the containing namespace`,
    )
}

/**
 * The real server checks only the first request with `adminAccess`, and uses a claim's path even
 * for a template.
 */
export function checkAdminRequests(object: Field, spec: Field, call: Call): void {
  const request = spec
    .at("devices")
    .items("requests")
    .find((one) => one.at("exactly").get("adminAccess"))
  if (request)
    checkAdminAccess(
      object.at("spec.devices.requests").entry(request.name).at("adminAccess").holding(true),
      call,
    )
}

function validateDeviceId(holder: Field): void {
  validateDriverName(holder.at("driver"))
  validatePoolName(holder.at("pool"))
  holder.at("device").check(dnsLabel)
}

function validateNetworkData(data: Field): void {
  data.at("interfaceName").maxLength(256)
  data.at("hardwareAddress").maxLength(128)
  data.at("ips").maxItems(16)
  for (const address of data.items("ips")) address.check(cidr)
  for (const address of repeats(data.items("ips"))) address.duplicate()
}

function validateDeviceStatuses(status: Field): void {
  const idOf = byKeys("driver", "pool", "device")
  const allocated = new Set(status.at("allocation").at("devices").items("results").map(idOf))
  for (const device of repeats(status.items("devices"), idOf)) device.at("deviceID").duplicate()
  for (const device of status.items("devices")) {
    validateDeviceId(device)
    validateConditions(device.at("conditions"))
    validateNetworkData(device.at("networkData"))
    if (!allocated.has(idOf(device))) device.invalid("must be an allocated device in the claim")
  }
}

export function validateClaimStatus(claim: Field, old: Tree | undefined, call: Call): void {
  const status = claim.at("status")
  const [consumers, allocation] = [status.at("reservedFor"), status.at("allocation")]
  validateDeviceStatuses(status)
  consumers.maxItems(256)
  uniqueBy(consumers.items(), "uid")
  for (const consumer of consumers.items()) consumer.require("resource", "name", "uid")
  if (!allocation.isSet)
    return status.forbid(["reservedFor"], "may not be specified when `allocated` is not set")
  const before = child(old, "status")["allocation"]
  const results = allocation.at("devices").items("results")
  if (!allocation.equals(before))
    for (const result of results) checkAdminAccess(result.at("adminAccess"), call)
  if (before) return allocation.immutable(before)
  const checkRequest = requestCheckOf(claim.at("spec"))
  for (const result of results) {
    checkRequest(result.at("request"))
    validateDeviceId(result)
  }
  for (const configuration of allocation.at("devices").items("config")) {
    configuration.at("source").requiredOneOf(["FromClaim", "FromClass"])
    configuration.items("requests").forEach(checkRequest)
    validateConfiguration(configuration)
  }
  if (allocation.has("nodeSelector")) validateNodeSelector(allocation.at("nodeSelector"))
}
