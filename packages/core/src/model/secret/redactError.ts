import { isError } from "../errors/classify.ts"
import { isRecord } from "../object/json.ts"

/** These say which error it is and what it is about. Programs compare them. */
const IDENTIFYING: ReadonlySet<PropertyKey> = new Set(["_tag", "name", "subject", "task"])
const MAX_DEPTH = 8

const isPlain = (value: unknown): value is object =>
  Array.isArray(value) || (isRecord(value) && Object.getPrototypeOf(value) === Object.prototype)

/**
 * Takes Secret values out of all that a logger prints of an error: its message, stack, fields and
 * causes. An `Error` is edited in place where it can be, so that it keeps its class and its private
 * fields. Plain data is copied, since its owner may still be using it.
 */
export function redactError<E>(error: E, redact: (text: string) => string): E {
  const visited = new Map<unknown, unknown>()

  function visit(value: unknown, depth: number): unknown {
    if (typeof value === "string") return redact(value)
    if (depth > MAX_DEPTH || !(isError(value) || isPlain(value))) return value
    if (visited.has(value)) return visited.get(value)
    visited.set(value, value)
    const edits = editsOf(value, depth)
    if (edits.length === 0) return value
    const isEdited = isError(value) && edits.every((edit) => Reflect.defineProperty(value, ...edit))
    if (!isEdited) visited.set(value, copyWith(value, edits))
    return visited.get(value)
  }

  function editsOf(object: object, depth: number): Array<Edit> {
    const edits: Array<Edit> = []
    const texts: ReadonlyArray<PropertyKey> = isError(object) ? ["stack", "message"] : []
    for (const key of [...Reflect.ownKeys(object).filter((it) => !texts.includes(it)), ...texts]) {
      if (IDENTIFYING.has(key) && (isError(object) || key !== "name")) continue
      const own = Reflect.getOwnPropertyDescriptor(object, key)
      const before: unknown = texts.includes(key) ? Reflect.get(object, key) : own?.value
      const value = visit(before, depth + 1)
      if (Object.is(value, before)) continue
      edits.push([
        key,
        { value, enumerable: !!own?.enumerable, writable: true, configurable: true },
      ])
    }
    return edits
  }

  return visit(error, 0) as E
}

type Edit = [key: PropertyKey, descriptor: PropertyDescriptor]

function copyWith(original: object, edits: ReadonlyArray<Edit>): object {
  const blank: object = Array.isArray(original)
    ? []
    : Object.create(Reflect.getPrototypeOf(original))
  return Object.defineProperties(blank, {
    ...Object.getOwnPropertyDescriptors(original),
    ...Object.fromEntries(edits),
  })
}
