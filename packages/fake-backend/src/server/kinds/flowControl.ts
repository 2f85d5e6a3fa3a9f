import type { KindRules } from "../rest/Call.ts"
import { child, ensure, metaOf, optional, specOf } from "../tree.ts"
import { type Field, uniqueBy } from "../validation/Field.ts"
import { dnsLabel, dnsSubdomain, type NameRule } from "../validation/names.ts"
import { checking, fill, fillBlank, keepsMetadata, specChanged } from "./common.ts"

const VERBS = [
  "create",
  "delete",
  "deletecollection",
  "get",
  "list",
  "patch",
  "proxy",
  "update",
  "watch",
]
const SUBJECTS = { ServiceAccount: "serviceAccount", User: "user", Group: "group" }

function validateSubject(subject: Field): void {
  const [, own] = Object.entries(SUBJECTS).find(([kind]) => kind === subject.get("kind")) ?? []
  if (!own) return subject.at("kind").unsupported(Object.keys(SUBJECTS))
  subject.forbid(
    Object.values(SUBJECTS).filter((key) => key !== own),
    "is forbidden for this kind of subject",
  )
  const who = subject.at(own)
  if (!who.isSet) return who.required("is required for this kind of subject")
  who.require("name")
  if (own !== "serviceAccount") return
  if (who.get("name") !== "*") who.filled("name")?.check(dnsSubdomain)
  who.at("namespace").requiredAs(dnsLabel)
}

/**
 * Checks that a list is not empty and that `*` stands alone. Returns the entries that still need
 * checking.
 */
function entriesOf(list: Field): ReadonlyArray<Field> {
  if (!list.isSet) list.required("must contain at least one value")
  if (!list.items().some(({ text }) => text === "*")) return list.items()
  if (list.length > 1) list.invalid("if '*' is present, must not specify other values")
  return []
}

function validateVerbs(verbs: Field): void {
  if (entriesOf(verbs).some(({ text }) => !VERBS.includes(text))) verbs.unsupported(VERBS)
}

const urlPath: NameRule = (path) =>
  path.startsWith("/") && !/ |\/\/|\*.|[^/]\*/s.test(path)
    ? []
    : [
        "must start with a slash, hold no space or double slash, and have a wildcard only as its last part",
      ]

function validateRule(rule: Field): void {
  rule.require("subjects")
  rule.items("subjects").forEach(validateSubject)
  if (!rule.has("resourceRules") && !rule.has("nonResourceRules"))
    rule.required("at least one of resourceRules and nonResourceRules has to be non-empty")
  for (const one of rule.items("resourceRules")) {
    validateVerbs(one.at("verbs"))
    for (const key of ["apiGroups", "resources"]) entriesOf(one.at(key))
    if (one.get("clusterScope") && !one.has("namespaces")) continue
    for (const namespace of entriesOf(one.at("namespaces"))) namespace.check(dnsLabel)
  }
  for (const one of rule.items("nonResourceRules")) {
    validateVerbs(one.at("verbs"))
    for (const url of entriesOf(one.at("nonResourceURLs"))) url.check(urlPath)
  }
}

const shared: KindRules = {
  prepareStatus: keepsMetadata("labels", "annotations", "finalizers", "ownerReferences"),
  validateStatus: checking((object) => {
    const conditions = object.at("status").items("conditions")
    uniqueBy(conditions, "type")
    for (const condition of conditions) condition.require("type")
  }),
  ignored: { status: ["spec", "metadata"] },
  isNewGeneration: specChanged,
}

export const flowSchemaRules: KindRules = {
  ...shared,
  defaults: (schema) => fillBlank(ensure(schema, "spec"), { matchingPrecedence: 1000 }),
  validate: checking((schema) => {
    const spec = schema.at("spec")
    spec.at("matchingPrecedence").between(metaOf(schema.tree)["name"] === "exempt" ? 1 : 2, 10_000)
    spec.given("distinguisherMethod")?.at("type").oneOf(["ByNamespace", "ByUser"])
    spec.at("priorityLevelConfiguration").at("name").requiredAs(dnsSubdomain)
    spec.items("rules").forEach(validateRule)
  }),
}

function validateQueuing(queuing: Field): void {
  const [queues, hand] = [queuing.at("queues"), queuing.at("handSize")]
  queuing.at("queueLengthLimit").positive()
  queues.between(1, 10_000_000)
  hand.positive()
  if (hand.int > 0 && hand.int > queues.int)
    hand.invalid(`should not be greater than queues (${queues.int})`)
  else if (Math.ceil(Math.log2(queues.int) * hand.int) > 60)
    hand.invalid("requires more than 60 bits of entropy")
}

function validateLimited(limited: Field): void {
  const response = limited.at("limitResponse")
  limited.nonNegative("borrowingLimitPercent")
  response.at("type").oneOf(["Queue", "Reject"])
  if (response.get("type") === "Reject")
    response.forbid(["queuing"], "must be nil if limited.limitResponse.type is not Limited")
  if (response.get("type") !== "Queue") return
  if (response.has("queuing")) validateQueuing(response.at("queuing"))
  else response.require("queuing")
}

export const priorityLevelRules: KindRules = {
  ...shared,
  defaults: (level) => {
    const spec = specOf(level)
    fill(optional(spec, "exempt"), { nominalConcurrencyShares: 0, lendablePercent: 0 })
    fill(optional(spec, "limited"), { nominalConcurrencyShares: 30, lendablePercent: 0 })
    const queuing = optional(child(child(spec, "limited"), "limitResponse"), "queuing")
    fillBlank(queuing, { handSize: 8, queues: 64, queueLengthLimit: 50 })
  },
  validate: checking((level) => {
    const spec = level.at("spec")
    const type = spec.at("type")
    const isExempt = type.value === "Exempt"
    if (isExempt !== (metaOf(level.tree)["name"] === "exempt"))
      type.invalid("must be 'Exempt' if and only if `name` is 'exempt'")
    if (!isExempt && type.value !== "Limited") return type.unsupported(["Exempt", "Limited"])
    spec.forbid([isExempt ? "limited" : "exempt"], `must be nil if the type is ${type.text}`)
    const shares = spec.at(isExempt ? "exempt" : "limited")
    shares.nonNegative("nominalConcurrencyShares")
    shares.at("lendablePercent").between(0, 100)
    if (isExempt) return
    if (shares.isSet) validateLimited(shares)
    else shares.required("must not be empty when type is Limited")
  }),
}
