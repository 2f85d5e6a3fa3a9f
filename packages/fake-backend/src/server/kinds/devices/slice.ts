// Dynamic resource allocation: the devices that a driver publishes.
import type { KindRules } from "../../rest/Call.ts"
import { child, items, put, specOf, type Tree } from "../../tree.ts"
import { type Field, uniqueBy } from "../../validation/Field.ts"
import { dnsLabel, dnsSubdomain } from "../../validation/names.ts"
import { checking, dropsDisabled, raiseGeneration, specChanged } from "../common.ts"
import { validateNodeSelector } from "../pod/scheduling.ts"
import { validateDriverName } from "../storage/sources.ts"

const SEMANTIC_VERSION = /^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[\dA-Za-z.-]+)?(\+[\dA-Za-z.-]+)?$/

export function validatePoolName(name: Field): void {
  name.maxLength(253)
  name.requiredAs((value) => value.split("/").flatMap(dnsSubdomain))
}

/** An identifier, with an optional domain before it. */
export function validateAttributeName(name: Field): void {
  const [identifier = "", domain, excess] = name.text.split("/").reverse()
  if (excess !== undefined) return
  if (domain === "") name.required("the domain must not be empty")
  else if (domain !== undefined) validateDriverName(name.holding(domain))
  if (!identifier) return name.required("name required")
  name.holding(identifier).maxLength(32)
  if (!/^[A-Za-z_]\w*$/.test(identifier))
    name
      .holding(identifier)
      .invalid("a valid C identifier must consist of alphanumeric characters or '_'")
}

function validateDevice(device: Field): void {
  device.at("name").check(dnsLabel)
  const entries = [...device.entries("attributes"), ...device.entries("capacity")]
  if (entries.length > 32)
    device.invalid("the total number of attributes and capacities must not exceed 32")
  for (const entry of entries) validateAttributeName(entry.holding(entry.name))
  for (const attribute of device.entries("attributes")) {
    const count = Object.keys(attribute.tree).length
    if (count === 0) attribute.required("exactly one value must be specified")
    if (count > 1) attribute.invalid("exactly one value must be specified")
    attribute.at("string").maxLength(64)
    attribute.at("version").maxLength(64)
    const version = attribute.given("version")
    if (version && !SEMANTIC_VERSION.test(version.text))
      version.invalid("must be a string compatible with semver.org spec 2.0.0")
  }
}

function validateNodes(spec: Field): void {
  const [name, selector, all] = [
    spec.given("nodeName"),
    spec.given("nodeSelector"),
    spec.given("allNodes"),
  ]
  name?.check(dnsSubdomain)
  if (all?.value === false) all.invalid("must be either unset or set to true")
  if (selector) validateNodeSelector(selector)
  if (selector && selector.at("nodeSelectorTerms").length !== 1)
    selector.at("nodeSelectorTerms").invalid("must have exactly one node selector term")
  const count = [name, selector, all].filter((field) => field?.value).length
  const detail = "exactly one of `nodeName`, `nodeSelector` or `allNodes` is required"
  if (count === 0) spec.required(detail)
  if (count > 1) spec.holding(null).invalid(detail)
}

function validateSlice(slice: Field, old: Tree | undefined): void {
  const spec = slice.at("spec")
  const pool = spec.at("pool")
  validateDriverName(spec.at("driver"))
  validatePoolName(pool.at("name"))
  pool.at("resourceSliceCount").positive()
  pool.nonNegative("generation")
  validateNodes(spec)
  spec.at("devices").maxItems(128)
  uniqueBy(spec.items("devices"), "name")
  spec.items("devices").forEach(validateDevice)
  if (!old) return
  pool.at("name").immutable(child(specOf(old), "pool")["name"])
  for (const key of ["driver", "nodeName"]) spec.at(key).immutable(specOf(old)[key])
}

const DISABLED_IN_DEVICES = [
  "allNodes",
  "allowMultipleAllocations",
  "bindingConditions",
  "bindingFailureConditions",
  "bindsToNode",
  "consumesCounters",
  "nodeName",
  "nodeSelector",
  "taints",
]

const dropDisabledFields = dropsDisabled(
  "spec.perDeviceNodeSelection",
  "spec.sharedCounters",
  ...DISABLED_IN_DEVICES.map((key) => `spec.devices.${key}`),
)

export const resourceSliceRules: KindRules = {
  prepare: (slice, old) => {
    if (old && specChanged(slice, old)) raiseGeneration(slice, old)
    dropDisabledFields(slice, old)
    for (const device of items(specOf(slice), "devices"))
      for (const capacity of Object.values(child(device, "capacity")))
        put(capacity as Tree, "requestPolicy", undefined)
  },
  validate: checking(validateSlice),
  isNewGeneration: specChanged,
  returnsDeleted: true,
  selectable: { "spec.nodeName": "", "spec.driver": "" },
}
