import type { KindRules } from "../../rest/Call.ts"
import { items, metaOf, type Tree } from "../../tree.ts"
import { canonicalAddress, endpointAddress } from "../../validation/addresses.ts"
import { type Field, uniqueBy } from "../../validation/Field.ts"
import {
  dnsLabel,
  dnsSubdomain,
  isIp,
  isIpv4,
  labelValue,
  type NameRule,
  qualifiedName,
} from "../../validation/names.ts"
import { checking, differsIn, fill, raiseGeneration } from "../common.ts"
import { PROTOCOLS } from "../pod/validateContainer.ts"

function validateHost(endpoint: Field): void {
  endpoint.given("hostname")?.check(dnsLabel)
  endpoint.given("nodeName")?.check(dnsSubdomain)
}

function validateProtocols(port: Field): void {
  port.at("protocol").oneOf(PROTOCOLS)
  port.given("appProtocol")?.check(qualifiedName)
}

function validateSubset(subset: Field): void {
  const addresses = [...subset.items("addresses"), ...subset.items("notReadyAddresses")]
  if (addresses.length === 0) subset.required("must specify `addresses` or `notReadyAddresses`")
  for (const address of addresses) {
    address.at("ip").check(endpointAddress)
    validateHost(address)
  }
  for (const port of subset.items("ports")) {
    if (port.has("name") || subset.at("ports").length > 1) port.at("name").requiredAs(dnsLabel)
    port.at("port").between(1, 65_535)
    validateProtocols(port)
  }
}

export const endpointsRules: KindRules = {
  defaults: (object) => {
    for (const port of items(object, "subsets").flatMap((one) => items(one, "ports")))
      fill(port, { protocol: "TCP" })
  },
  validate: checking((object) => object.items("subsets").forEach(validateSubset)),
  createsOnUpdate: true,
}

const ADDRESS_RULES = new Map<unknown, NameRule>([
  ["IPv4", endpointAddress],
  ["IPv6", (value) => [...canonicalAddress(value), ...endpointAddress(value)]],
  [
    "FQDN",
    (value) => {
      const labels = value.replace(/\.$/, "").split(".")
      if (labels.length < 2)
        return ["should be a domain with at least two segments separated by dots"]
      return [...dnsSubdomain(labels.join(".")), ...labels.flatMap(dnsLabel)]
    },
  ],
])

function validateEndpoint(endpoint: Field, addressType: unknown): void {
  const [addresses, rule] = [endpoint.at("addresses"), ADDRESS_RULES.get(addressType)]
  if (!addresses.isSet) addresses.required("must contain at least 1 address")
  addresses.maxItems(100)
  for (const address of addresses.items()) {
    if (addressType === "FQDN" && !address.text) address.required()
    else if (rule) address.check(rule)
    if (addressType === "FQDN" || !rule || !isIp(address.text)) continue
    if (isIpv4(address.text) !== (addressType === "IPv4"))
      addresses.holding(address.text).invalid(`must be an ${String(addressType)} address`)
  }
  validateHost(endpoint)
  for (const [key, nameRule] of [
    ["forZones", labelValue],
    ["forNodes", dnsSubdomain],
  ] as const) {
    const hints = endpoint.at("hints").at(key)
    if (!hints.maxItems(8)) return
    uniqueBy(hints.items(), "name")
    for (const hint of hints.items()) hint.at("name").check(nameRule)
  }
}

function validateSlice(slice: Field, old: Tree | undefined): void {
  const [type, endpoints, ports] = [
    slice.at("addressType"),
    slice.at("endpoints"),
    slice.at("ports"),
  ]
  type.requiredOneOf(["FQDN", "IPv4", "IPv6"])
  if (old) type.immutable(old["addressType"])
  const isKept = old && endpoints.equals(old["endpoints"])
  if (!isKept && endpoints.maxItems(1000))
    for (const endpoint of endpoints.items()) validateEndpoint(endpoint, type.value)
  if (!ports.maxItems(20_000)) return
  uniqueBy(ports.items(), "name")
  for (const port of ports.items()) {
    port.filled("name")?.check(dnsLabel)
    validateProtocols(port)
  }
}

export const endpointSliceRules: KindRules = {
  defaults: (slice) =>
    items(slice, "ports").forEach((port) => fill(port, { name: "", protocol: "TCP" })),
  // `v1` shows the `deprecatedTopology` that was written through `v1beta1`, but drops it from a
  // write.
  prepare: (slice, old) => {
    if (old && !differsIn("endpoints")(slice, old)) return
    if (old) raiseGeneration(slice, old)
    for (const endpoint of items(slice, "endpoints")) delete endpoint["deprecatedTopology"]
  },
  validate: checking(validateSlice),
  isNewGeneration: (slice, old) =>
    differsIn("endpoints", "ports")(slice, old) || differsIn("labels")(metaOf(slice), metaOf(old)),
}
