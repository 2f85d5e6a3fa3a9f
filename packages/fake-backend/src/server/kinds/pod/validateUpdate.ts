import { canonicalJson, jsonEquals } from "#core"
import { child, int, items, type Tree } from "../../tree.ts"
import { type Field, MAX_INT32 } from "../../validation/Field.ts"
import { podAffinitiesOf, REQUIRED } from "./scheduling.ts"

/** The spec without what an update may change. */
function fixedPart(spec: Tree, gated: boolean): Tree {
  const withoutImages = (list: string): unknown =>
    items(spec, list).map((one) => ({ ...one, image: "" }))
  return {
    ...spec,
    containers: withoutImages("containers"),
    initContainers: withoutImages("initContainers"),
    activeDeadlineSeconds: 0,
    tolerations: 0,
    schedulingGates: 0,
    ...(gated && { nodeSelector: 0, affinity: podAffinitiesOf(spec) }),
  }
}

/** While a Pod has scheduling gates, the choice of nodes may be narrowed. */
function validateNarrowing(spec: Field, old: Tree): void {
  const selector = spec.at("nodeSelector")
  if (
    Object.entries(child(old, "nodeSelector")).some(([key, value]) => selector.get(key) !== value)
  )
    selector.invalid("only additions to spec.nodeSelector are allowed (no mutations or deletions)")
  const before = items(
    child(child(child(old, "affinity"), "nodeAffinity"), REQUIRED),
    "nodeSelectorTerms",
  )
  const terms = spec.at("affinity").at("nodeAffinity").at(REQUIRED).at("nodeSelectorTerms")
  if (before.length === 0) return
  if (terms.length !== before.length)
    return terms.invalid("no additions/deletions to non-empty NodeSelectorTerms list are allowed")
  for (const [index, term] of terms.items().entries()) {
    const isExtended = ["matchExpressions", "matchFields"].every((list) =>
      items(before[index], list).every((one, place) => term.at(list).entry(place).equals(one)),
    )
    if (!isExtended) term.invalid("only additions are allowed (no mutations or deletions)")
  }
}

export function validatePodUpdate(spec: Field, old: Tree): void {
  for (const list of ["containers", "initContainers"]) {
    if (spec.at(list).length !== items(old, list).length)
      return spec.at(list).forbidden("pod updates may not add or remove containers")
  }
  const [deadline, oldDeadline] = [
    spec.at("activeDeadlineSeconds"),
    int(old, "activeDeadlineSeconds"),
  ]
  if (deadline.int < 0 || deadline.int > MAX_INT32) return
  if (oldDeadline && deadline.int > oldDeadline)
    return deadline.invalid("must be less than or equal to previous value")
  if (oldDeadline && !deadline.isSet)
    deadline.invalid("must not update from a positive integer to nil value")
  const timeless = (one: Tree): string => canonicalJson({ ...one, tolerationSeconds: 0 })
  const kept = new Set(items(spec.tree, "tolerations").map(timeless))
  if (!items(old, "tolerations").every((one) => kept.has(timeless(one))))
    spec
      .at("tolerations")
      .forbidden("existing toleration can not be modified except its tolerationSeconds")
  const gates = new Set(items(old, "schedulingGates").map(({ name }) => name))
  const lastOfName = new Map(spec.items("schedulingGates").map((gate) => [gate.get("name"), gate]))
  for (const [name, gate] of lastOfName)
    if (!gates.has(name)) gate.at("name").forbidden("only deletion is allowed")
  const gated = gates.size > 0
  if (gated) validateNarrowing(spec, old)
  if (jsonEquals(fixedPart(spec.tree, gated), fixedPart(old, gated))) return
  spec.forbidden(
    "pod updates may not change fields other than `spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)",
  )
}
