import { cloneJson, isRecord, jsonEquals, setOwn } from "#core"
import { ApiError, badRequest } from "../rest/ApiError.ts"
import { own, type Tree } from "../tree.ts"

const MAX_OPERATIONS = 10_000

/** The real server does not say which operation failed, and clients must cope with that. */
function refuse(): never {
  const message = "the server rejected our request due to an error in our request"
  throw new ApiError(422, "Invalid", message, {})
}

interface Place {
  readonly parent: Tree | Array<unknown>
  readonly key: string
}

/** RFC 6902, with the server's leniencies: negative indexes, and absent keys that count as null. */
export function jsonPatch(target: Tree, patch: unknown): unknown {
  if (!Array.isArray(patch) || !patch.every(isRecord)) {
    throw badRequest("error decoding patch: a JSON patch must be a list of operations")
  }
  if (patch.length > MAX_OPERATIONS) {
    const message = `Request entity too large: The allowed maximum operations in a JSON patch is ${MAX_OPERATIONS}, got ${patch.length}`
    throw new ApiError(413, "RequestEntityTooLarge", message)
  }
  const root: Tree = { "": editableCopy(target, patch) }
  for (const operation of patch) {
    const place = (member: string): Place => locate(root, operation[member])
    const value = cloneJson(operation["value"] ?? null)
    switch (operation["op"]) {
      case "add":
        insert(place("path"), value)
        break
      case "remove":
        remove(place("path"))
        break
      case "replace":
        replace(place("path"), value)
        break
      case "move": {
        const moved = remove(place("from"))
        insert(place("path"), moved)
        break
      }
      case "copy":
        insert(place("path"), cloneJson(read(place("from")) ?? null))
        break
      case "test":
        if (!("value" in operation) || !jsonEquals(read(place("path")) ?? null, value)) refuse()
        break
      default:
        refuse()
    }
  }
  return root[""]
}

/** Shares the top-level fields that no operation reaches: a status write need not copy the spec. */
function editableCopy(target: Tree, patch: ReadonlyArray<Tree>): Tree {
  const pointers = patch.flatMap(({ path, from }) => (from === undefined ? [path] : [path, from]))
  const keys = pointers.map((pointer) => /^\/(\w+)(?:\/|$)/.exec(String(pointer))?.[1])
  if (keys.includes(undefined)) return cloneJson(target)
  const copy = { ...target }
  for (const key of new Set(keys)) {
    if (key !== undefined && Object.hasOwn(copy, key)) setOwn(copy, key, cloneJson(copy[key]))
  }
  return copy
}

function locate(root: Tree, pointer: unknown): Place {
  if (typeof pointer !== "string" || !/^(\/|$)/.test(pointer)) refuse()
  let place: Place = { parent: root, key: "" }
  for (const step of pointer.split("/").slice(1)) {
    const parent = read(place)
    if (!isRecord(parent) && !Array.isArray(parent)) refuse()
    place = { parent, key: step.replaceAll("~1", "/").replaceAll("~0", "~") }
  }
  return place
}

function indexIn(length: number, key: string): number {
  const index = /^-?\d+$/.test(key) ? Number(key) : length
  if (index >= length || index < -length) refuse()
  return index < 0 ? index + length : index
}

const read = ({ parent, key }: Place): unknown =>
  Array.isArray(parent) ? parent[indexIn(parent.length, key)] : own(parent, key)

function insert({ parent, key }: Place, value: unknown): void {
  if (!Array.isArray(parent)) setOwn(parent, key, value)
  else parent.splice(key === "-" ? parent.length : indexIn(parent.length + 1, key), 0, value)
}

function replace({ parent, key }: Place, value: unknown): void {
  if (Array.isArray(parent)) parent[indexIn(parent.length, key)] = value
  else setOwn(parent, key, value)
}

function remove(place: Place): unknown {
  const { parent, key } = place
  const value = read(place)
  if (value === undefined) refuse()
  if (Array.isArray(parent)) parent.splice(indexIn(parent.length, key), 1)
  else delete parent[key]
  return value
}
