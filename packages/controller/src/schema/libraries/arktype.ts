import { arrayAt, isRecord, type JsonRecord, stringAt } from "#core"
import { withFlags } from "../pattern.ts"
import type { Place } from "../Place.ts"
import { changesValue, CODE, isNotJson, REFUSED } from "./marks.ts"

interface Fallback {
  readonly code: string
  readonly base: JsonRecord
  readonly pattern?: string
  readonly flags?: string
}

function fallback({ code, base, pattern, flags = "" }: Fallback): JsonRecord {
  if (pattern !== undefined && (code === "patternFlags" || code === "patternIntersection"))
    return { ...base, allOf: [...arrayAt(base, "allOf"), { pattern: withFlags(pattern, flags) }] }
  if (code === "predicate") return { ...base, [CODE]: "a narrow" }
  return { ...base, [REFUSED]: isNotJson(`this type (${code})`) }
}

export const arktypeOptions: Record<string, unknown> = { fallback }

/** The JSON Schema of a morph is that of its input, so morphs are looked for in the type's `json`. */
export function refuseMorphs(part: unknown, place: Place): void {
  if (Array.isArray(part)) return part.forEach((one) => refuseMorphs(one, place))
  if (!isRecord(part)) return
  if (part["morphs"]) return place.refuse(changesValue("a morph"))
  for (const field of [...arrayAt(part, "required"), ...arrayAt(part, "optional")]) {
    if (isRecord(field)) refuseMorphs(field["value"], place.field(stringAt(field, "key") ?? ""))
  }
  for (const key of ["sequence", "index"]) refuseMorphs(part[key], place.each())
  for (const key of ["branches", "value", "prefix", "optionals", "variadic", "postfix"]) {
    refuseMorphs(part[key], place)
  }
}
