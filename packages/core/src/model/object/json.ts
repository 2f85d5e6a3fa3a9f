export type JsonRecord = Readonly<Record<string, unknown>>

export const isRecord = (value: unknown): value is JsonRecord =>
  typeof value === "object" && value !== null && !Array.isArray(value)

/** The value at a path of own keys, or `undefined`. */
export function valueAt(root: unknown, ...path: ReadonlyArray<string>): unknown {
  let value = root
  for (const key of path) {
    if (!isRecord(value) || !Object.hasOwn(value, key)) return undefined
    value = value[key]
  }
  return value
}

export function stringAt(root: unknown, ...path: ReadonlyArray<string>): string | undefined {
  const value = valueAt(root, ...path)
  return typeof value === "string" ? value : undefined
}

export function numberAt(root: unknown, ...path: ReadonlyArray<string>): number | undefined {
  const value = valueAt(root, ...path)
  return typeof value === "number" ? value : undefined
}

export function arrayAt(root: unknown, ...path: ReadonlyArray<string>): ReadonlyArray<unknown> {
  const value = valueAt(root, ...path)
  return Array.isArray(value) ? value : []
}

export function recordAt(root: unknown, ...path: ReadonlyArray<string>): JsonRecord {
  const value = valueAt(root, ...path)
  return isRecord(value) ? value : {}
}

/** Sets an own key. Plain assignment would treat `__proto__` as the prototype. */
export function setOwn(target: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== "__proto__") target[key] = value
  else {
    const descriptor = { value, enumerable: true, writable: true, configurable: true }
    Object.defineProperty(target, key, descriptor)
  }
}

export function cloneJson<A>(value: A): A {
  if (typeof value !== "object" || value === null) return value
  if (Array.isArray(value)) return value.map(cloneJson) as A
  const copy: Record<string, unknown> = {}
  for (const key in value) {
    const field = value[key]
    if (field === undefined) continue
    const cloned = typeof field === "object" ? cloneJson(field) : field
    if (key === "__proto__") setOwn(copy, key, cloned)
    else copy[key] = cloned
  }
  return copy as A
}

/** Structural equality that ignores the order of keys. */
export function jsonEquals(left: unknown, right: unknown): boolean {
  if (left === right) return true
  if (Array.isArray(left)) {
    return (
      Array.isArray(right) &&
      left.length === right.length &&
      left.every((item, index) => jsonEquals(item, right[index]))
    )
  }
  if (!isRecord(left) || !isRecord(right)) return false
  const keys = Object.keys(left)
  return (
    keys.length === Object.keys(right).length &&
    keys.every((key) => Object.hasOwn(right, key) && jsonEquals(left[key], right[key]))
  )
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "null"
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`
  const keys = Object.keys(value)
  // Most maps in `managedFields` have no key or one, and are worth a short cut.
  if (keys.length === 0) return "{}"
  let text = ""
  for (const key of keys.length > 1 ? keys.sort() : keys) {
    const field = (value as JsonRecord)[key]
    if (field !== undefined)
      text += `${text === "" ? "" : ","}${JSON.stringify(key)}:${canonicalJson(field)}`
  }
  return `{${text}}`
}
