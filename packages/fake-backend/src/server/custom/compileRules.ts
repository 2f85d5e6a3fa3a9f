import { isRecord } from "#core"
import { compile, type Program } from "../cel/Program.ts"
import { BOOL, optionalOf, STRING, type Type } from "../cel/types.ts"
import { child, items, text, type Tree } from "../tree.ts"
import { ruleTypeOf } from "./ruleTypes.ts"
import { RULES } from "./schema.ts"

/** One entry of `x-kubernetes-validations`. A string in place of a program is its compile error. */
export interface CompiledRule {
  readonly rule: Tree
  readonly program: Program | string
  readonly message: Program | string | undefined
}

const carriers = new WeakMap<Tree, boolean>()

/** Whether the schema, or any part of it, has a rule. */
export function hasRules(schema: Tree): boolean {
  let found = carriers.get(schema)
  if (found === undefined) {
    const below = [
      schema["items"],
      schema["additionalProperties"],
      ...Object.values(child(schema, "properties")),
    ]
    found = items(schema, RULES).length > 0 || below.filter(isRecord).some(hasRules)
    carriers.set(schema, found)
  }
  return found
}

function compileRule(rule: Tree, self: Type): CompiledRule {
  const declarations = new Map([
    ["self", self],
    ["oldSelf", rule["optionalOldSelf"] ? optionalOf(self) : self],
  ])
  function typed(key: string, wanted: Type, prefix: string, mismatch: string): Program | string {
    const program = compile(text(rule, key), declarations)
    if (typeof program === "string") return `${prefix}compilation failed: ${program}`
    return program.type.name === wanted.name ? program : mismatch
  }
  const program = typed("rule", BOOL, "", "cel expression must evaluate to a bool")
  const message =
    rule["messageExpression"] && typeof program !== "string"
      ? typed(
          "messageExpression",
          STRING,
          "messageExpression ",
          "messageExpression must evaluate to a string",
        )
      : undefined
  return { rule, program, message }
}

const compiled = new WeakMap<Tree, ReadonlyArray<CompiledRule>>()

/** The rules on one part of `root`. There are none on a part that has no type. */
export function compiledRulesOf(root: Tree, schema: Tree): ReadonlyArray<CompiledRule> {
  let rules = compiled.get(schema)
  if (!rules) {
    const self = ruleTypeOf(root, schema)
    rules = self ? items(schema, RULES).map((rule) => compileRule(rule, self)) : []
    compiled.set(schema, rules)
  }
  return rules
}
