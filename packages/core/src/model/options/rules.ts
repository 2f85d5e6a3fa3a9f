import { isRecord } from "../object/json.ts"
import { didYouMean } from "../runtime/spelling.ts"

/** What is wrong with an option's value, as the end of a sentence that begins with its name. */
export type Rule = (value: unknown) => string | undefined

/** One rule for each key, so that a table does not compile while its type has a key that it lacks. */
export type Rules<Options> = { readonly [Key in keyof Options]-?: Rule }

export type AnyRules = Readonly<Record<string, Rule>>

export interface OptionFindings {
  /** Why the options cannot be used. */
  readonly problem?: string | undefined
  /** One for each key that is unknown. */
  readonly warnings?: ReadonlyArray<string> | undefined
}

const MAX_QUOTED_LENGTH = 40

/** It never shows what an object holds, which could be a Secret. */
function describeValue(value: unknown): string {
  if (typeof value === "string")
    return value.length > MAX_QUOTED_LENGTH ? "a long text" : `the text ${JSON.stringify(value)}`
  if (typeof value === "number" || typeof value === "boolean" || value === null) return `${value}`
  if (Array.isArray(value)) return "this list"
  return typeof value === "object" ? "this object" : `a ${typeof value}`
}

export const rule =
  (expected: string, accepts: (value: unknown) => boolean): Rule =>
  (value) =>
    accepts(value) ? undefined : `must be ${expected}, not ${describeValue(value)}`

/** YAML and custom resources say "not set" with `null`. */
export const orNull =
  (other: Rule): Rule =>
  (value) =>
    value === null ? undefined : other(value)

export const oneOf =
  (...choices: ReadonlyArray<string | boolean>): Rule =>
  (value) => {
    if (choices.some((choice) => choice === value)) return undefined
    // The first use of Intl takes 20 ms, which only an error should cost.
    const format = new Intl.ListFormat("en-GB", { type: "disjunction" })
    return rule(format.format(choices.map((it) => JSON.stringify(it))), () => false)(value)
  }

export const isText = (value: unknown): value is string => typeof value === "string"

export const isTextList = (value: unknown): boolean => Array.isArray(value) && value.every(isText)

export const strictFlag = rule("true or false", (value) => typeof value === "boolean")
export const flag = orNull(strictFlag)
export const text = rule("text", isText)
export const list = rule("a list", Array.isArray)
export const record = rule("an object", isRecord)
export const callback = orNull(rule("a function", (value) => typeof value === "function"))

/** For a value that is checked where it is read, with an error of its own. */
export const checkedLater: Rule = () => undefined

/** `true`, `false`, or options of its own. */
export const flagOr =
  (rules: AnyRules): Rule =>
  (value) => {
    if (!isRecord(value)) return rule("true, false or an object", (it) => !flag(it))(value)
    const { problem } = checkOptions(value, rules)
    return problem && `is wrong: ${problem}`
  }

const isDryRun = (key: string): boolean => /^dry[-_]?run$/i.test(key)

/** A wrong value is a problem, and an unknown key is a warning. `undefined` always means "not set". */
export function checkOptions(options: unknown, rules: AnyRules): OptionFindings {
  if (!isRecord(options))
    return { problem: `the options must be an object, not ${describeValue(options)}` }
  for (const [key, check] of Object.entries(rules)) {
    const problem = options[key] === undefined ? undefined : check(options[key])
    if (problem) return { problem: `the option "${key}" ${problem}` }
  }
  const unknown = Object.keys(options).filter(
    (key) => !Object.hasOwn(rules, key) && options[key] !== undefined,
  )
  // Whoever asks for a dry run relies on nothing being written, so a warning is not enough.
  const dryRun = unknown.find((key) => isDryRun(key) && options[key] !== false)
  if (dryRun) return { problem: `there is no option "${dryRun}": use diff, which writes nothing` }
  const known = Object.keys(rules)
  const warnings = unknown.map(
    (key) => `the option ${JSON.stringify(key)} is unknown and is ignored${didYouMean(key, known)}`,
  )
  return warnings.length > 0 ? { warnings } : {}
}

/** Only the options that the rules know, for passing them on to a call that checks them again. */
export function knownOptions<Options extends object>(options: Options, rules: AnyRules): Options {
  const entries = Object.keys(rules).map((key) => [key, Reflect.get(options, key)])
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Options
}
