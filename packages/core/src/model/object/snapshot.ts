import * as Result from "effect/Result"
import { isRecord, recordAt, setOwn, stringAt, valueAt } from "./json.ts"
import type { KubeObject, Manifest } from "./KubeObject.ts"
import { restoreWireNames } from "./wireNames.ts"

const MAX_DEPTH = 500

class NotJson extends Error {
  readonly path: Array<string | number> = []
}

/**
 * Copies a manifest into plain JSON, so that later changes by the caller or by us reach only one
 * side. The failure says what is wrong and where, and quotes no value. With `nameless`, a missing
 * name becomes `""`, which leaves it to the server.
 */
export function snapshot(
  manifest: Manifest,
  { nameless = false }: { readonly nameless?: boolean } = {},
): Result.Result<KubeObject, string> {
  let copy: unknown
  try {
    copy = toJson(callIfPresent(manifest, "toJson"), 0)
  } catch (error) {
    if (!(error instanceof NotJson)) throw error
    const path = error.path.slice(0, 12).join(".") || "the object"
    return Result.fail(`${labelOf(manifest)}${path} ${error.message}`)
  }
  const isUnnamed = nameless && isRecord(copy) && !stringAt(copy, "metadata", "name")
  if (isUnnamed)
    copy = { ...(copy as object), metadata: { ...recordAt(copy, "metadata"), name: "" } }
  const problem = shapeProblem(copy, { isUnnamed })
  if (problem) return Result.fail(`${labelOf(copy)}${problem}`)
  restoreWireNames(copy as KubeObject)
  return Result.succeed(copy as KubeObject)
}

/** Copies any value into plain JSON. The failure says what is wrong and where, and quotes no value. */
export function plainJson(value: unknown): Result.Result<unknown, string> {
  try {
    return Result.succeed(toJson(value, 0))
  } catch (error) {
    if (!(error instanceof NotJson)) throw error
    return Result.fail(`${error.path.slice(0, 12).join(".") || "it"} ${error.message}`)
  }
}

function labelOf(object: unknown): string {
  const label = [stringAt(object, "kind"), stringAt(object, "metadata", "name")].filter(Boolean)
  return label.length > 0 ? `${label.join(" ")}: ` : ""
}

function shapeProblem(object: unknown, { isUnnamed }: { isUnnamed: boolean }): string | undefined {
  if (!isRecord(object)) return "it is not an object"
  for (const path of [["apiVersion"], ["kind"], ...(isUnnamed ? [] : [["metadata", "name"]])]) {
    if (!stringAt(object, ...path)) return `${path.join(".")} must be a string that is not empty`
  }
  if (typeof (valueAt(object, "metadata", "namespace") ?? "") !== "string") {
    return "metadata.namespace must be a string"
  }
  for (const field of ["labels", "annotations"]) {
    if (!isRecord(valueAt(object, "metadata", field) ?? {}))
      return `metadata.${field} must be a map`
  }
  return Array.isArray(valueAt(object, "metadata", "ownerReferences") ?? [])
    ? undefined
    : "metadata.ownerReferences must be a list"
}

function callIfPresent(value: unknown, method: string): unknown {
  const convert: unknown = isRecord(value) ? value[method] : undefined
  return typeof convert === "function" ? convert.call(value) : value
}

function toJson(given: unknown, depth: number): unknown {
  if (typeof given === "string" || typeof given === "boolean" || given === null) return given
  if (typeof given === "number") {
    if (Number.isFinite(given)) return given
    throw new NotJson("is not a finite number")
  }
  if (typeof given !== "object") throw new NotJson(`is of type ${typeof given}, which JSON lacks`)
  if (depth > MAX_DEPTH) throw new NotJson("contains itself, or is nested too deeply")
  if (Array.isArray(given)) return Array.from(given, (item, index) => child(item, index, depth))
  if (Symbol.iterator in given || given instanceof Promise) {
    throw new NotJson(`is a ${given.constructor.name}, which JSON lacks`)
  }
  if (Symbol.toPrimitive in given && stringAt(given, "_tag") === "Value")
    throw new NotJson("is a Value; make the whole object inside Value.map")
  const value = callIfPresent(given, "toJSON")
  if (!isRecord(value)) return toJson(value, depth + 1)
  const copy: Record<string, unknown> = {}
  for (const key of Object.keys(value)) {
    if (value[key] !== undefined) setOwn(copy, key, child(value[key], key, depth))
  }
  return copy
}

function child(value: unknown, key: string | number, depth: number): unknown {
  try {
    return toJson(value, depth + 1)
  } catch (error) {
    if (error instanceof NotJson) error.path.unshift(key)
    throw error
  }
}
