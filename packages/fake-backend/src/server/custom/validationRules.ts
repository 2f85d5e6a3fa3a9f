// Runs the CEL rules of a schema: `x-kubernetes-validations`.
import { isRecord, jsonEquals } from "#core"
import { type Bindings, CostExceeded } from "../cel/evaluate.ts"
import { Budget, messageFrom, OUT_OF_BUDGET, run } from "../cel/Program.ts"
import { optional, type Value } from "../cel/values.ts"
import { child, own, text, type Tree } from "../tree.ts"
import { Problems } from "../validation/Problems.ts"
import { type CompiledRule, compiledRulesOf, hasRules } from "./compileRules.ts"
import { fieldAt } from "./fieldPath.ts"
import { ruleValueOf } from "./ruleValues.ts"
import { childPath, join, oldItemOf, schemaOfKey } from "./schema.ts"

const BLOCKING = /NotSupported|Required|TooLong|TooMany|TypeInvalid/

interface Run {
  readonly root: Tree
  readonly problems: Problems
  /**
   * If this is present, an unchanged value that breaks a rule gives a warning instead of an error.
   */
  readonly warnings?: Array<string>
  readonly budget: Budget
}

interface Place {
  readonly schema: Tree
  readonly value: unknown
  readonly old: unknown
  readonly path: string
  /**
   * The value or one of its parents is unchanged. Only rules that use `oldSelf` can then refuse it.
   */
  readonly unchanged: boolean
}

function failureOf(rule: Tree, { schema, path }: Place, message: string): Problems["all"] {
  const problems = new Problems()
  const below = fieldAt(schema, text(rule, "fieldPath"))
  const field = (typeof below !== "string" && below.path ? join(path, below.path) : path) || "<nil>"
  if (rule["reason"] === "FieldValueRequired") problems.required(field, message)
  else if (rule["reason"] === "FieldValueForbidden") problems.forbidden(field, message)
  else if (rule["reason"] === "FieldValueDuplicate") problems.duplicate(field, text(schema, "type"))
  else problems.invalid(field, text(schema, "type"), message)
  return problems.all
}

function describeError(error: Error, rule: string): string {
  const { message } = error
  if (error instanceof CostExceeded) {
    return `'${message}': no further validation rules will be run due to call cost exceeds limit for rule: ${rule}`
  }
  return message.startsWith("no such overload")
    ? `'${message}': call arguments did not match a supported operator, function or macro signature for rule: ${rule}`
    : `${message} evaluating rule: ${rule}`
}

function evaluate(state: Run, place: Place, compiled: CompiledRule, plain: Bindings): void {
  const { problems, budget, warnings } = state
  const { rule, program, message } = compiled
  const refuse = (why: string): void =>
    problems.invalid(place.path || "<nil>", text(place.schema, "type"), why)
  if (typeof program === "string") return refuse(`rule compile error: ${program}`)
  const isTransition = program.used.has("oldSelf")
  if (isTransition && place.old === undefined && !rule["optionalOldSelf"]) return
  const wrapped: Bindings = (name) => (name === "oldSelf" ? optional(plain(name)) : plain(name))
  const result = run(program, rule["optionalOldSelf"] ? wrapped : plain, budget)
  if (budget.isSpent) return refuse(OUT_OF_BUDGET)
  if (result === true) return
  const fixed = text(rule, "message").trim()
  const source = text(rule, "rule").trim()
  if (result instanceof CostExceeded) budget.remaining = -1
  if (result instanceof Error) return refuse(describeError(result, fixed || source))
  const computed = typeof message === "object" ? messageFrom(run(message, plain, budget)) : ""
  const found = failureOf(rule, place, computed || fixed || `failed rule: ${source}`)
  if (!warnings || isTransition || !place.unchanged) problems.all.push(...found)
  else warnings.push(...found.map((one) => `${one.field}: ${one.message}`))
}

function visit(state: Run, given: Place): void {
  const { root, budget } = state
  const { schema, value, path } = given
  if (value === null || budget.isSpent || !hasRules(schema)) return
  const old = given.old ?? undefined
  const unchanged = given.unchanged || jsonEquals(value, old)
  const known: Record<string, Value> = {}
  const bindings: Bindings = (name) => {
    const data = name === "self" ? value : old
    return data === undefined
      ? undefined
      : (known[name] ??= ruleValueOf(schema, data, schema === root))
  }
  for (const rule of compiledRulesOf(root, schema)) {
    if (!budget.isSpent) evaluate(state, { ...given, old, unchanged }, rule, bindings)
  }
  if (Array.isArray(value)) {
    if (!hasRules(child(schema, "items"))) return
    value.forEach((item: unknown, index) => {
      const place = { value: item, old: oldItemOf(schema, item, old), path: `${path}[${index}]` }
      visit(state, { schema: child(schema, "items"), unchanged, ...place })
    })
  } else if (isRecord(value)) {
    for (const key in value) {
      const below = schemaOfKey(schema, key)
      const place = {
        value: value[key],
        old: isRecord(old) ? own(old, key) : undefined,
        path: childPath(schema, path, key),
      }
      if (below) visit(state, { schema: below, unchanged, ...place })
    }
  }
}

interface Write {
  readonly object: Tree
  readonly old: Tree | undefined
  readonly warnings: Array<string>
}

export function validateRules(
  problems: Problems,
  root: Tree,
  { object, old, warnings }: Write,
): void {
  if (!hasRules(root)) return
  if (!problems.all.some(({ reason }) => BLOCKING.test(reason))) {
    const place = { schema: root, value: object, old, path: "", unchanged: false }
    return visit({ root, problems, warnings, budget: new Budget() }, place)
  }
  const detail =
    "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation"
  problems.invalid("<nil>", null, detail)
}

/** A default must pass the rules both as a value that stays and as a new one. */
export function validateDefaultByRules(
  problems: Problems,
  root: Tree,
  schema: Tree,
  path: string,
): void {
  const value = schema["default"]
  const before = problems.all.length
  for (const old of [value, undefined]) {
    if (problems.all.length > before) return
    visit({ root, problems, budget: new Budget() }, { schema, value, old, path, unchanged: false })
  }
}
