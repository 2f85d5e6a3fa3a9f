import { fromBase64, toBase64, utf8Text } from "../object/encoding.ts"
import { isRecord, recordAt, stringAt, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { LAST_APPLIED, RECORD_TYPE } from "../object/marks.ts"
import { isSecret, type KindRef } from "../object/ref.ts"

const MIN_FRAGMENT_LENGTH = 8
const MIN_UNQUOTED_LENGTH = 16
const VALID_KEY = /^[-.\w]+$/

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

function keysIn(value: unknown): ReadonlyArray<string> {
  if (Array.isArray(value)) return value.flatMap(keysIn)
  return isRecord(value) ? [...Object.keys(value), ...Object.values(value).flatMap(keysIn)] : []
}

/**
 * YAML reads `{password:hunter2}` as one key with no value, and `password: {hunter2}` as a mapping.
 * The server then quotes those keys.
 */
function valuesReadAsKeys(body: unknown): ReadonlyArray<string> {
  return ["stringData", "data"]
    .flatMap((field) => Object.entries(recordAt(body, field)))
    .flatMap(([key, value]) => {
      const holdsValue = /[:=]/.test(key) || (!value && !VALID_KEY.test(key))
      return holdsValue ? [key.replace(/^[-.\w]+[:= ]+(?=.)/, ""), ...keysIn(value)] : keysIn(value)
    })
}

export const isSetRecord = (secret: unknown): boolean => stringAt(secret, "type") === RECORD_TYPE

/** A set's record lists names, which messages need. Only its key and its encoded form are hidden. */
const recordValues = (body: unknown): ReadonlyArray<string> =>
  leavesOf(valueAt(body, "data")).filter((text) => text !== "")

/** The values in what is sent for a Secret: a whole object, or a patch of any type. */
export function secretValuesInBody(body: unknown): ReadonlyArray<string> {
  if (Array.isArray(body)) {
    const values = body.map((operation) => valueAt(operation, "value"))
    return spellings(undefined, values)
  }
  if (isSetRecord(body)) return recordValues(body)
  const lastApplied = valueAt(body, "metadata", "annotations", LAST_APPLIED)
  const values = spellings(
    [valueAt(body, "stringData"), valuesReadAsKeys(body)],
    valueAt(body, "data"),
  )
  return typeof lastApplied === "string" ? [...values, lastApplied] : values
}

/** Every way in which a message might spell a Secret's values. Other kinds have none. */
export const secretValues = (object: KindRef): ReadonlyArray<string> =>
  isSecret(object) ? secretValuesInBody(object) : []

/** The spellings of every text in a value that was worked out from a Secret. */
export const derivedValues = (value: unknown): ReadonlyArray<string> => spellings(value, undefined)

/** The name of a list item is part of a field's path, which is always shown. */
function withoutItemNames(value: unknown): unknown {
  if (Array.isArray(value))
    return value.map((item) => withoutItemNames(isRecord(item) ? { ...item, name: "" } : item))
  return isRecord(value) ? Object.values(value).map(withoutItemNames) : value
}

/** An object's own values as a server quotes them. Unquoted, they are often ordinary words. */
export function quotedValues({ metadata, ...object }: KubeObject): ReadonlyArray<string> {
  const { apiVersion: _apiVersion, kind: _kind, ...content } = object
  return leavesOf([withoutItemNames(content), metadata.labels, metadata.annotations])
    .filter((text) => text !== "" && text !== metadata.name)
    .flatMap((text) => [
      JSON.stringify(text),
      `'${text}'`,
      `value: ${text}`,
      ...(text.length >= MIN_UNQUOTED_LENGTH ? spellingsOf(text) : []),
    ])
}
