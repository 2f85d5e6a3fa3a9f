// Whether a CRD's CEL rules are well formed, compile, and fit the budget.
import { estimateCost } from "../cel/estimate.ts"
import { MAX_BODY_BYTES } from "../rest/size.ts"
import { int, items, text, type Tree } from "../tree.ts"
import type { Problems } from "../validation/Problems.ts"
import { compiledRulesOf } from "./compileRules.ts"
import { fieldAt } from "./fieldPath.ts"
import { ruleTypeOf } from "./ruleTypes.ts"
import { RULES } from "./schema.ts"

const MOST_PER_RULE = 10_000_000
const MOST_PER_SCHEMA = 100_000_000
const REASONS = [
  "FieldValueDuplicate",
  "FieldValueForbidden",
  "FieldValueInvalid",
  "FieldValueRequired",
]

const hasLineBreaks = (value: string): boolean => /[\n\r]/.test(value.trim())

export function validateRuleFields(problems: Problems, path: string, schema: Tree): void {
  items(schema, RULES).forEach((rule, index) => {
    const at = `${path}.${RULES}[${index}]`
    const [source, message, fieldPath] = [
      text(rule, "rule"),
      text(rule, "message"),
      text(rule, "fieldPath"),
    ]
    if (!source.trim()) problems.required(`${at}.rule`, "rule is not specified")
    else if (message && !message.trim())
      problems.invalid(`${at}.message`, message, "must be non-empty if specified")
    else if (hasLineBreaks(message))
      problems.invalid(`${at}.message`, message, "must not contain line breaks")
    else if (hasLineBreaks(source) && !message) {
      problems.required(`${at}.message`, "message must be specified if rule contains line breaks")
    }
    if (rule["messageExpression"] && !text(rule, "messageExpression").trim()) {
      problems.required(
        `${at}.messageExpression`,
        "messageExpression must be non-empty if specified",
      )
    }
    problems.oneOf(`${at}.reason`, rule["reason"], REASONS)
    if (typeof fieldAt(schema, fieldPath) === "string") {
      problems.invalid(`${at}.fieldPath`, fieldPath, "must be a valid path")
    }
  })
}

function overBudget(what: string, cost: number, limit: number): string {
  const factor = cost / limit
  const times = factor > 100 ? "more than 100" : factor.toFixed(factor < 1.5 ? 6 : 1)
  return `${what} exceeds budget by factor of ${times}x (try simplifying the rule, or adding maxItems, maxProperties, and maxLength where arrays, maps, and strings are declared)`
}

/** Where a part lies in its schema. */
export interface Position {
  readonly path: string
  /** How many values it can stand for in one object, if the lists and maps around it have limits. */
  readonly count: number | undefined
  /**
   * The path of an enclosing list without keys, if there is one. Its items cannot be matched with
   * old values.
   */
  readonly uncorrelated: string | undefined
}

export function countBelow(schema: Tree, count: number | undefined): number | undefined {
  const key = schema["type"] === "array" ? "maxItems" : "maxProperties"
  if (schema["type"] !== "array" && schema["additionalProperties"] === undefined) return count
  return count === undefined || schema[key] === undefined
    ? undefined
    : count * Math.max(0, int(schema, key))
}

/** Compiles the rules of one schema, part by part, and adds up their costs. */
export class RuleCompiler {
  readonly #problems: Problems
  readonly #root: Tree
  readonly #costs: Array<readonly [path: string, cost: number]> = []

  constructor(problems: Problems, root: Tree) {
    this.#problems = problems
    this.#root = root
  }

  compile(schema: Tree, { path, count, uncorrelated }: Position): void {
    const problems = this.#problems
    if (items(schema, RULES).length === 0) return
    const self = ruleTypeOf(this.#root, schema)
    if (!self) {
      const why =
        "internal error: failed to construct type information for x-kubernetes-validations rules: unable to convert structural schema to CEL declarations"
      return problems.add("InternalError", `${path}.${RULES}`, "Internal error", why)
    }
    const times = count ?? Math.floor(MAX_BODY_BYTES / (self.minBytes + 1))
    compiledRulesOf(this.#root, schema).forEach(({ rule, program, message }, index) => {
      const at = `${path}.${RULES}[${index}]`
      if (typeof program === "string") problems.invalid(`${at}.rule`, rule, program)
      else this.#charge(at, "rule", estimateCost(program.expr, self) * times)
      if (typeof message === "string") problems.invalid(`${at}.messageExpression`, rule, message)
      else if (message) this.#charge(at, "messageExpression", estimateCost(message.expr, self))
      if (typeof program !== "string" && program.used.has("oldSelf")) {
        const why = `oldSelf cannot be used on the uncorrelatable portion of the schema within ${uncorrelated}`
        if (uncorrelated) problems.invalid(`${at}.rule`, rule["rule"], why)
      } else if (rule["optionalOldSelf"] !== undefined) {
        const why = "may not be set if oldSelf is not used in rule"
        problems.invalid(`${at}.optionalOldSelf`, rule["optionalOldSelf"], why)
      }
    })
  }

  checkTotal(path: string): void {
    const total = this.#costs.reduce((sum, [, cost]) => sum + cost, 0)
    if (total <= MOST_PER_SCHEMA) return
    const costliest = this.#costs
      .filter(([, cost]) => cost >= MOST_PER_SCHEMA / 100)
      .sort((a, b) => b[1] - a[1])
    for (const [at] of costliest.slice(0, 4)) {
      const why =
        "contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema"
      this.#problems.forbidden(at, why)
    }
    const what = "x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema"
    this.#problems.forbidden(path, overBudget(what, total, MOST_PER_SCHEMA))
  }

  #charge(at: string, key: string, cost: number): void {
    this.#costs.push([`${at}.${key}`, cost])
    if (cost <= MOST_PER_RULE) return
    this.#problems.forbidden(
      `${at}.${key}`,
      overBudget(`estimated ${key} cost`, cost, MOST_PER_RULE),
    )
  }
}
