import type { KindRules } from "../rest/Call.ts"
import { child, specOf, texts, type Tree } from "../tree.ts"
import type { Field } from "../validation/Field.ts"
import { isQuotaResource, quotaResourceName, validateAmount } from "../validation/resources.ts"
import { checking } from "./common.ts"
import { roundResources } from "./pod/defaults.ts"

const OF_PODS = /^(pods|((requests|limits)\.)?(cpu|memory))$/

/** The standard resources that each scope can limit. */
const SCOPES = new Map([
  ["Terminating", OF_PODS],
  ["NotTerminating", OF_PODS],
  ["BestEffort", /^pods$/],
  ["NotBestEffort", OF_PODS],
  ["PriorityClass", OF_PODS],
  ["CrossNamespacePodAffinity", OF_PODS],
  ["VolumeAttributesClass", /^(persistentvolumeclaims|requests\.storage)$/],
])

function validateAmounts(amounts: Field): void {
  for (const amount of amounts.entries()) validateAmount(amount, quotaResourceName)
}

function validateScopes(field: Field, scopes: ReadonlyArray<string>, hard: Tree): void {
  const limited = Object.keys(hard).filter(isQuotaResource)
  const named = new Set(scopes)
  for (const scope of named) {
    if (limited.some((name) => SCOPES.get(scope)?.test(name) === false))
      field.invalid("unsupported scope applied to resource")
    if (SCOPES.has(`Not${scope}`) && named.has(`Not${scope}`)) field.invalid("conflicting scopes")
  }
}

function validateExpression(expression: Field): void {
  const [scope, operator, values] = [
    expression.at("scopeName"),
    expression.at("operator"),
    expression.at("values"),
  ]
  if (!SCOPES.has(scope.text)) scope.invalid("unsupported scope")
  else if (!scope.text.endsWith("Class") && operator.text !== "Exists")
    operator.invalid(`must be 'Exists' when scope is ${scope.text}`)
  if (operator.text === "In" || operator.text === "NotIn") {
    if (!values.isSet)
      values.required(
        "must be at least one value when `operator` is 'In' or 'NotIn' for scope selector",
      )
  } else if (operator.text === "Exists" || operator.text === "DoesNotExist") {
    if (values.isSet)
      values.invalid(
        "must be no value when `operator` is 'Exist' or 'DoesNotExist' for scope selector",
      )
  } else operator.invalid("not a valid selector operator")
}

function validateQuota(quota: Field, old: Tree | undefined): void {
  const spec = quota.at("spec")
  const [hard, scopes, names] = [spec.at("hard"), spec.at("scopes"), texts(spec.tree, "scopes")]
  validateAmounts(hard)
  if (names.some((name) => !SCOPES.has(name))) scopes.invalid("unsupported scope")
  validateScopes(scopes, names, hard.tree)
  // The server leaves the index of an expression out of its path.
  const list = spec.at("scopeSelector").at("matchExpressions")
  for (const { value } of list.items()) validateExpression(list.holding(value))
  validateScopes(
    list,
    list.items().map((one) => one.at("scopeName").text),
    hard.tree,
  )
  const asSet = (all: ReadonlyArray<string>): ReadonlyArray<string> => [...new Set(all)].sort()
  if (old) scopes.holding(asSet(names)).immutable(asSet(texts(specOf(old), "scopes")))
}

export const quotaRules: KindRules = {
  defaults: (quota) => {
    roundResources(specOf(quota), "hard")
    roundResources(child(quota, "status"), "hard", "used")
  },
  validate: checking(validateQuota),
  validateStatus: checking((quota) => {
    for (const key of ["hard", "used"]) validateAmounts(quota.at("status").at(key))
  }),
  returnsDeleted: true,
}
