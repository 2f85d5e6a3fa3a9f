// The keywords of JSON Schema that limit strings and numbers.
import { type JsonRecord, numberAt, stringAt } from "#core"
import { CODE } from "./libraries/marks.ts"
import {
  type Bounds,
  distinct,
  isJsonScalar,
  LOWER_BOUNDS,
  type Node,
  nodeOf,
  typeOf,
  UPPER_BOUNDS,
  type Variant,
  variantOf,
} from "./Node.ts"
import { translatePattern } from "./pattern.ts"
import type { Place } from "./Place.ts"

/** The formats that the server checks. It ignores any other. */
const SERVER_FORMATS = new Set(
  "bsonobjectid uri email hostname ipv4 ipv6 cidr mac uuid uuid3 uuid4 uuid5 isbn isbn10 isbn13 creditcard ssn hexcolor rgbcolor byte password date duration date-time datetime".split(
    " ",
  ),
)

/** These tell a client how to hold a number, and check nothing. */
export const NUMBER_FORMATS = new Set(["int32", "int64", "float", "double"])

/** The server's `uri` also takes a bare path, which no library does. */
const HAS_SCHEME = "^[A-Za-z][A-Za-z0-9+.-]*:"

const hasPattern = (json: JsonRecord): boolean =>
  [json, ...(Array.isArray(json["allOf"]) ? json["allOf"] : [])].some(
    (part) => stringAt(part, "pattern") !== undefined,
  )

function patternChecks(json: JsonRecord, place: Place): Pick<Variant, "patterns" | "excluded"> {
  const pattern = stringAt(json, "pattern")
  const found = pattern === undefined ? { wanted: [], unwanted: [] } : translatePattern(pattern)
  if ("lacks" in found) {
    place.cannotEnforce(
      `the server's regular expressions (RE2) lack ${found.lacks}; rewrite the pattern /${pattern}/`,
    )
    return { patterns: [], excluded: [] }
  }
  const excluded = found.unwanted.map((one) => variantOf("string", { patterns: [one] }))
  return { patterns: found.wanted, excluded }
}

/** A format that the server lacks is only a name for the pattern beside it, if there is one. */
function formatsOf(json: JsonRecord, place: Place): ReadonlyArray<string> {
  const encoding = stringAt(json, "contentEncoding")
  const format = stringAt(json, "format") ?? (hasPattern(json) ? undefined : encoding)
  if (format === undefined) return []
  if (SERVER_FORMATS.has(format) || NUMBER_FORMATS.has(format)) return [format]
  if (hasPattern(json) || json[CODE]) return []
  if (format === "base64") return ["byte"]
  place.cannotEnforce(`the server does not know the format "${format}"; use a pattern`)
  return []
}

function multiplesOf(json: JsonRecord, place: Place): ReadonlyArray<number> {
  const factor = numberAt(json, "multipleOf")
  if (factor === undefined) return []
  if (Number.isSafeInteger(factor) && factor > 0) return [factor]
  place.cannotEnforce(
    `the server cuts the factor ${factor} to an integer when it checks a whole number; count in a smaller unit`,
  )
  return []
}

function boundsOf(json: JsonRecord, place: Place): Bounds {
  const bounds: Bounds = {}
  for (const keyword of [...LOWER_BOUNDS, ...UPPER_BOUNDS]) {
    const bound = json[keyword]
    if (bound === undefined) continue
    const isCount = !/imum$/.test(keyword)
    const fits = isCount ? Number.isSafeInteger(bound) : Number.isFinite(bound)
    if (typeof bound === "number" && fits) bounds[keyword] = bound
    else place.refuse(`${keyword} must be ${isCount ? "an integer" : "a finite number"}`)
  }
  return bounds
}

export function scalarChecks(json: JsonRecord, place: Place): Partial<Variant> {
  const { patterns, excluded } = patternChecks(json, place)
  const formats = formatsOf(json, place)
  return {
    bounds: boundsOf(json, place),
    multiples: multiplesOf(json, place),
    patterns: formats.includes("uri") ? [...patterns, HAS_SCHEME] : patterns,
    formats,
    excluded,
  }
}

/** One variant for each type among the values of an `enum` or a `const`. */
export function listedValues(values: ReadonlyArray<unknown>, place: Place): Node {
  if (!values.every(isJsonScalar))
    place.refuse("a literal must be a string, a finite number, a boolean or null; use one of those")
  const scalars = values.filter(isJsonScalar)
  const variants = distinct(scalars.map(typeOf)).map((type) =>
    variantOf(type, { values: distinct(scalars.filter((value) => typeOf(value) === type)) }),
  )
  return nodeOf(...variants)
}
