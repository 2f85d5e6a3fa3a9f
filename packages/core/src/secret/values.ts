import { fromBase64, toBase64, utf8Text } from "../object/encoding.ts"
import { isRecord, valueAt } from "../object/json.ts"
import { isSecret, type KindRef } from "../object/ref.ts"

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
const MIN_FRAGMENT_LENGTH = 8

/** What a message may escape or break a line at, in ways that differ from server to server. */
const ESCAPED = /[\p{C}"\\<>&]+/u

function leavesOf(value: unknown): ReadonlyArray<string> {
  if (Array.isArray(value)) return value.flatMap(leavesOf)
  if (isRecord(value)) return Object.values(value).flatMap(leavesOf)
  if (typeof value === "string") return [value]
  if (typeof value === "boolean") return [String(value)]
  if (typeof value !== "number") return []
  // Go prints a large float as 9.0817263e+07.
  return [String(value), value.toExponential().replace(/e([+-])(\d)$/, "e$10$2")]
}

function decoded(text: string): ReadonlyArray<string> {
  const bytes = fromBase64(text)
  return bytes ? [utf8Text(bytes)] : []
}

function spellingsOf(text: string): ReadonlyArray<string> {
  const quoted = JSON.stringify(text).slice(1, -1)
  const fragments = text.split(ESCAPED).filter((part) => part.trim().length >= MIN_FRAGMENT_LENGTH)
  return [text, text.trim(), quoted, toBase64(text), ...fragments.map((part) => part.trim())]
}

function spellings(plain: unknown, encoded: unknown): ReadonlyArray<string> {
  const texts = [...leavesOf([plain, encoded]), ...leavesOf(encoded).flatMap(decoded)]
  return [...new Set(texts.flatMap(spellingsOf))].filter((text) => text.trim() !== "")
}

/** The values in what is sent for a Secret: a whole object, or a patch of any type. */
export function secretValuesInBody(body: unknown): ReadonlyArray<string> {
  if (Array.isArray(body)) {
    const values = body.map((operation) => valueAt(operation, "value"))
    return spellings(undefined, values)
  }
  const lastApplied = valueAt(body, "metadata", "annotations", LAST_APPLIED)
  const values = spellings(valueAt(body, "stringData"), valueAt(body, "data"))
  return typeof lastApplied === "string" ? [...values, lastApplied] : values
}

/** Every way in which a message might spell a Secret's values. Other kinds have none. */
export const secretValues = (object: KindRef): ReadonlyArray<string> =>
  isSecret(object) ? secretValuesInBody(object) : []
