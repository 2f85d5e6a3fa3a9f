// The fields that say where a Pod may run.
import { child, items, optional, own, texts, type Tree } from "../../tree.ts"
import { byKeys, type Field, repeats } from "../../validation/Field.ts"
import { checkLabels, checkSelector } from "../../validation/metadata.ts"
import { dnsLabel, dnsSubdomain, labelValue, qualifiedName } from "../../validation/names.ts"

export const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
const POD_AFFINITIES = ["podAffinity", "podAntiAffinity"]

export const TAINT_EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"]

export function validateTolerations(tolerations: ReadonlyArray<Field>): void {
  for (const toleration of tolerations) {
    const [operator, value] = [toleration.at("operator"), toleration.get("value")]
    if (toleration.has("key")) toleration.at("key").check(qualifiedName)
    else if (operator.value !== "Exists")
      operator.invalid("operator must be Exists when `key` is empty")
    if (toleration.has("tolerationSeconds") && toleration.get("effect") !== "NoExecute")
      toleration.at("effect").invalid("effect must be 'NoExecute' when `tolerationSeconds` is set")
    if ((operator.value ?? "Equal") === "Equal") operator.holding(value).check(labelValue)
    else if (operator.value !== "Exists") operator.unsupported(["Equal", "Exists"])
    else if (value)
      operator.holding(value).invalid("value must be empty when `operator` is 'Exists'")
    toleration.given("effect")?.oneOf(TAINT_EFFECTS)
  }
}

function validateNodeTerm(term: Field, { checksValues }: { readonly checksValues: boolean }): void {
  for (const expression of term.items("matchExpressions")) {
    const [operator, values] = [expression.at("operator"), expression.at("values")]
    if (operator.text === "In" || operator.text === "NotIn") {
      if (!values.isSet) values.required("must be specified when `operator` is 'In' or 'NotIn'")
    } else if (operator.text === "Exists" || operator.text === "DoesNotExist") {
      if (values.isSet)
        values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'")
    } else if (operator.text === "Gt" || operator.text === "Lt") {
      if (values.length !== 1)
        values.required("must be specified single value when `operator` is 'Lt' or 'Gt'")
    } else operator.invalid("not a valid selector operator")
    expression.at("key").check(qualifiedName)
    if (checksValues) for (const value of values.items()) value.check(labelValue)
  }
  for (const field of term.items("matchFields")) {
    const [operator, values] = [field.at("operator"), field.at("values")]
    if (operator.text !== "In" && operator.text !== "NotIn")
      operator.invalid("not a valid selector operator")
    else if (values.length !== 1)
      values.required(
        "must be only one value when `operator` is 'In' or 'NotIn' for node field selector",
      )
    if (field.get("key") !== "metadata.name")
      field.at("key").invalid("not a valid field selector key")
    else for (const value of values.items()) value.check(dnsSubdomain)
  }
}

export function validateNodeSelector(selector: Field): void {
  const terms = selector.at("nodeSelectorTerms")
  if (!terms.isSet) terms.required("must have at least one node selector term")
  for (const term of terms.items()) validateNodeTerm(term, { checksValues: true })
}

function validateLabelKeys(term: Field): void {
  const selector = term.at("labelSelector")
  checkSelector(selector)
  for (const list of ["matchLabelKeys", "mismatchLabelKeys"]) {
    if (selector.isSet) for (const key of term.items(list)) key.check(qualifiedName)
    else term.forbid([list], "must not be specified when labelSelector is not set")
  }
  if (!term.has("matchLabelKeys")) return
  const places = new Map(term.items("matchLabelKeys").map((key) => [key.value, key.name]))
  const selected = new Set<unknown>(Object.keys(selector.at("matchLabels").tree))
  for (const key of selector.items("matchExpressions").map((one) => one.get("key"))) {
    const place = places.get(key)
    if (place && selected.has(key))
      term.entry(place).holding(key).invalid("exists in both matchLabelKeys and labelSelector")
    selected.add(key)
  }
  const mismatched = new Set(texts(term.tree, "mismatchLabelKeys"))
  for (const key of term.items("matchLabelKeys"))
    if (mismatched.has(key.text)) key.invalid("exists in both matchLabelKeys and mismatchLabelKeys")
}

function validatePodTerm(term: Field): void {
  validateLabelKeys(term)
  checkSelector(term.at("namespaceSelector"))
  for (const { text } of term.items("namespaces"))
    term.at("namespace").holding(text).check(dnsLabel)
  if (!term.get("topologyKey")) term.at("topologyKey").required("can not be empty")
  term.at("topologyKey").check(qualifiedName)
}

function validateAffinity(affinity: Field): void {
  const nodes = affinity.at("nodeAffinity")
  if (nodes.has(REQUIRED)) validateNodeSelector(nodes.at(REQUIRED))
  for (const term of nodes.items(PREFERRED)) {
    term.at("weight").between(1, 100)
    validateNodeTerm(term.at("preference"), { checksValues: false })
  }
  for (const pods of POD_AFFINITIES.map((key) => affinity.at(key))) {
    pods.items(REQUIRED).forEach(validatePodTerm)
    for (const term of pods.items(PREFERRED)) {
      term.at("weight").between(1, 100)
      validatePodTerm(term.at("podAffinityTerm"))
    }
  }
}

function validateSpread(constraints: ReadonlyArray<Field>): void {
  for (const constraint of constraints) {
    constraint.at("maxSkew").positive()
    constraint.require("topologyKey")
    constraint.at("whenUnsatisfiable").oneOf(["DoNotSchedule", "ScheduleAnyway"])
    const domains = constraint.given("minDomains")
    domains?.positive()
    if (constraint.get("whenUnsatisfiable") !== "DoNotSchedule")
      domains?.invalid("can only use minDomains if whenUnsatisfiable=DoNotSchedule")
    for (const key of ["nodeAffinityPolicy", "nodeTaintsPolicy"])
      constraint.given(key)?.oneOf(["Honor", "Ignore"])
    validateLabelKeys(constraint)
  }
  // The real server reports the first of two duplicate constraints, so the list is reversed.
  const keyOf = byKeys("topologyKey", "whenUnsatisfiable")
  for (const constraint of repeats(constraints.toReversed(), keyOf))
    constraint.at("{topologyKey, whenUnsatisfiable}").holding(keyOf(constraint)).duplicate()
}

export function validateScheduling(spec: Field): void {
  checkLabels(spec.at("nodeSelector"))
  validateTolerations(spec.items("tolerations"))
  if (spec.has("affinity")) validateAffinity(spec.at("affinity"))
  validateSpread(spec.items("topologySpreadConstraints"))
  const gates = spec.items("schedulingGates").map((gate) => gate.holding(gate.get("name")))
  for (const gate of gates) gate.check(qualifiedName)
  for (const gate of repeats(gates)) gate.duplicate()
}

/** A new Pod's own values for `matchLabelKeys` and `mismatchLabelKeys` go into the selectors. */
export function resolveLabelKeys(spec: Tree, labels: Tree): void {
  const terms = POD_AFFINITIES.map((key) => child(child(spec, "affinity"), key)).flatMap((pods) => [
    ...items(pods, REQUIRED),
    ...items(pods, PREFERRED).map((term) => child(term, "podAffinityTerm")),
  ])
  for (const term of [...terms, ...items(spec, "topologySpreadConstraints")]) {
    const added = Object.entries({ matchLabelKeys: "In", mismatchLabelKeys: "NotIn" }).flatMap(
      ([list, operator]) =>
        texts(term, list)
          .filter((key) => own(labels, key) !== undefined)
          .map((key) => ({ key, operator, values: [labels[key]] })),
    )
    const selector = optional(term, "labelSelector")
    if (selector && added.length > 0)
      selector["matchExpressions"] = [...items(selector, "matchExpressions"), ...added]
  }
}

/** The affinity without its part for nodes, which may change until a Pod is scheduled. */
export const podAffinitiesOf = (spec: Tree): unknown =>
  POD_AFFINITIES.map((key) => child(spec, "affinity")[key] ?? null)
