import type { KindRules } from "../rest/Call.ts"
import { child, ensure, items, specOf, texts, type Tree } from "../tree.ts"
import { cidr, validateOnePerFamily } from "../validation/addresses.ts"
import { byKeys, type Field, repeats } from "../validation/Field.ts"
import { labelValue, qualifiedName } from "../validation/names.ts"
import { validateAmount } from "../validation/resources.ts"
import { checking, dropsDisabled } from "./common.ts"
import { roundResources } from "./pod/defaults.ts"
import { TAINT_EFFECTS } from "./pod/scheduling.ts"

const NOT_READY = { key: "node.kubernetes.io/not-ready", effect: "NoSchedule" }

function validateTaints(taints: ReadonlyArray<Field>): void {
  for (const taint of taints) {
    taint.at("key").check(qualifiedName)
    taint.at("value").check(labelValue)
    taint.at("effect").requiredOneOf(TAINT_EFFECTS)
  }
  for (const taint of repeats(taints, byKeys("key", "effect"))) taint.duplicate()
}

function validateUpdate(node: Field, old: Tree): void {
  const spec = node.at("spec")
  for (const address of repeats(node.at("status").items("addresses"), byKeys("type", "address")))
    address.duplicate()
  for (const [key, name] of Object.entries({ podCIDRs: "podCIDR", providerID: "providerID" })) {
    if (old[key] && !spec.at(key).equals(old[key]))
      spec.at(key).forbidden(`node updates may not change ${name} except from "" to valid`)
  }
  if (!spec.at("externalID").equals(old["externalID"]))
    spec.at("externalID").forbidden("may not be updated")
}

const validate = checking((node, old) => {
  const [spec, status] = [node.at("spec"), node.at("status")]
  // The server reports taints as a part of the metadata.
  validateTaints(node.at("metadata").at("taints").holding(spec.get("taints")).items())
  for (const list of [status.at("capacity"), status.at("allocatable")])
    for (const name in list.tree) validateAmount(list.at(name))
  const swap = status.at("nodeInfo").at("swap").given("capacity")
  swap?.positive()
  validateOnePerFamily(spec.at("podCIDRs"), spec.items("podCIDRs"), cidr)
  if (old) validateUpdate(node, specOf(old))
})

const dropConfigSource = dropsDisabled("spec.configSource")
const dropConfigStatus = dropsDisabled("status.config")

export const nodeRules: KindRules = {
  defaults: (node) => {
    const [spec, status] = [ensure(node, "spec"), child(node, "status")]
    roundResources(status, "capacity", "allocatable")
    if (status["capacity"]) status["allocatable"] ??= status["capacity"]
    // Older clients know only `podCIDR`, so it wins over the list.
    const [first] = texts(spec, "podCIDRs")
    if (spec["podCIDR"] && spec["podCIDR"] !== first) spec["podCIDRs"] = [spec["podCIDR"]]
    else if (first) spec["podCIDR"] = first
  },
  admit: (node, old) => {
    const taints = items(specOf(node), "taints")
    const isMarked = taints.some(
      ({ key, effect }) => key === NOT_READY.key && effect === NOT_READY.effect,
    )
    if (!old && !isMarked) ensure(node, "spec")["taints"] = [...taints, NOT_READY]
  },
  prepare: (node, old) => {
    dropConfigSource(node, old)
    if (!old) dropConfigStatus(node, old)
  },
  validate,
  prepareStatus: dropConfigStatus,
  validateStatus: validate,
  keepsStatusOnCreate: true,
  selectable: { "spec.unschedulable": "false" },
}
