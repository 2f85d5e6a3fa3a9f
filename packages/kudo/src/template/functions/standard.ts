import { didYouMean } from "#core"
import type { FunctionCheck } from "../syntax/parser.ts"
import { builtins } from "./builtins.ts"
import { casing } from "./casing.ts"
import { defaults } from "./defaults.ts"
import { dicts } from "./dicts.ts"
import { encoding } from "./encoding.ts"
import { lists } from "./lists.ts"
import { numbers } from "./numbers.ts"
import { regex } from "./regex.ts"
import type { Functions } from "./signature.ts"
import { strings } from "./strings.ts"

/** Sprig's `mustX` returns an error where `x` panics. A template fails either way. */
const WITH_MUST_FORM = `append chunk compact deepCopy first has initial last merge mergeOverwrite
  prepend push regexFind regexFindAll regexReplaceAll regexReplaceAllLiteral regexSplit rest reverse
  slice toJson toPrettyJson toRawJson uniq without`.split(/\s+/)

const tables = [builtins, strings, casing, numbers, lists, dicts, defaults, encoding, regex]

export const standardFunctions: Functions = new Map(
  tables
    .flatMap((table) => Object.entries(table))
    .flatMap(([name, run]) => {
      const must = `must${name.charAt(0).toUpperCase()}${name.slice(1)}`
      return (WITH_MUST_FORM.includes(name) ? [name, must] : [name]).map((key) => [key, run])
    }),
)

const LEFT_OUT: ReadonlyArray<readonly [RegExp, string]> = [
  [/^(?:env|expandenv|getHostByName|lookup)$/, "a template reads nothing outside its data"],
  [
    /^(?:rand[A-Z].*|shuffle|uuidv4|now|ago|gen[A-Z].*|bcrypt|htpasswd|encryptAES)$/,
    "its result would differ on every run",
  ],
  [/^(?:include|tpl|required)$/, "it belongs to Helm"],
]

export const checkAgainst =
  (functions: Pick<Functions, "has" | "keys">): FunctionCheck =>
  (name) => {
    if (functions.has(name)) return undefined
    const reason = LEFT_OUT.find(([pattern]) => pattern.test(name))?.[1]
    const hint = reason === undefined ? didYouMean(name, functions.keys()) : `: ${reason}`
    return `the function "${name}" is not supported${hint}`
  }
