import type { KindRules } from "../../rest/Call.ts"
import { holdsEmpty } from "../../shape/empties.ts"
import { ensure, isEmpty, items } from "../../tree.ts"
import { cidr, prefixLengthOf, rangeContains } from "../../validation/addresses.ts"
import type { Field } from "../../validation/Field.ts"
import { checkSelector } from "../../validation/metadata.ts"
import { checking, fill, specChanged } from "../common.ts"
import { PROTOCOLS, validatePort } from "../pod/validateContainer.ts"

function validatePolicyPort(rule: Field): void {
  const [port, end] = [rule.given("port"), rule.given("endPort")]
  rule.at("protocol").oneOf(PROTOCOLS)
  if (port) validatePort(port)
  if (typeof port?.value !== "number")
    return end?.invalid("may only be specified with a numeric `port`")
  if (end && end.int < port.int) end.invalid("must be greater than or equal to `port`")
  end?.between(1, 65_535)
}

function validateBlock(block: Field): void {
  const range = block.at("cidr")
  if (!range.passes(() => range.requiredAs(cidr))) return
  for (const exception of block.items("except")) {
    if (!exception.check(cidr)) continue
    const isSmaller = prefixLengthOf(exception.text) > prefixLengthOf(range.text)
    if (!isSmaller || !rangeContains(range.text, exception.text))
      exception.invalid("must be a strict subset of `cidr`")
  }
}

function validatePeer(peer: Field): void {
  for (const key of ["podSelector", "namespaceSelector"]) checkSelector(peer.at(key))
  if (isEmpty(peer.tree)) peer.required("must specify a peer")
  if (!peer.has("ipBlock")) return
  validateBlock(peer.at("ipBlock"))
  if (Object.keys(peer.tree).length > 1)
    peer.forbidden("may not specify both ipBlock and another peer")
}

const DIRECTIONS = { ingress: "from", egress: "to" }

export const networkPolicyRules: KindRules = {
  defaults: (policy) => {
    const spec = ensure(policy, "spec")
    fill(spec, { policyTypes: spec["egress"] ? ["Ingress", "Egress"] : ["Ingress"] })
    for (const rule of [...items(spec, "ingress"), ...items(spec, "egress")]) {
      for (const port of items(rule, "ports")) fill(port, { protocol: "TCP" })
    }
  },
  validate: checking((policy) => {
    const spec = policy.at("spec")
    checkSelector(spec.at("podSelector"))
    for (const [direction, peers] of Object.entries(DIRECTIONS)) {
      for (const rule of spec.items(direction)) {
        rule.items("ports").forEach(validatePolicyPort)
        rule.items(peers).forEach(validatePeer)
      }
    }
    const types = spec.at("policyTypes")
    if (types.length > 2) types.invalid("may not specify more than two policyTypes")
    else for (const type of types.items()) type.oneOf(["Ingress", "Egress"])
  }),
  isNewGeneration: (policy, old) => specChanged(policy, old) || holdsEmpty(policy["spec"]),
}
