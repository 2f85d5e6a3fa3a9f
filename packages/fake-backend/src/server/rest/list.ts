import { fromBase64, isRecord, toBase64, utf8Text } from "#core"
import { fieldPredicate, labelPredicate, type Predicate } from "../store/selectors.ts"
import type { Store } from "../store/Store.ts"
import { int, metaOf, text, type Tree } from "../tree.ts"
import { Problems } from "../validation/Problems.ts"
import { ApiError, badRequest, invalidOptions } from "./ApiError.ts"
import type { Call } from "./Call.ts"

const keyOf = (object: Tree): string =>
  `${text(metaOf(object), "namespace")}/${text(metaOf(object), "name")}`

export function selectorOf({ query, resource, namespace, name }: Call): Predicate {
  const byLabel = labelPredicate(query["labelSelector"] ?? "")
  const byField = fieldPredicate(query["fieldSelector"] ?? "", resource.rules.selectable ?? {})
  return (object) =>
    (!namespace || metaOf(object)["namespace"] === namespace) &&
    (!name || metaOf(object)["name"] === name) &&
    byLabel(object) &&
    byField(object)
}

/** Returns the `resourceVersion` of the query, or 0 if it has none. */
export function requestedRevision({ query }: Call): number {
  const given = query["resourceVersion"] ?? ""
  if (/^\d*$/.test(given)) return Number(given)
  throw badRequest(`invalid resource version: ${JSON.stringify(given)}`)
}

type Sorted = ReadonlyArray<readonly [key: string, object: Tree]>

/** The objects as they were at a revision, in key order. `undefined` when that is forgotten. */
export function objectsAt(call: Call, revision: number): Sorted | undefined {
  const { server, resource, namespace } = call
  const later = server.store.changesSince(resource.groupKind, revision)
  if (!later) return undefined
  const stored = server.store.list(resource.groupKind, namespace || undefined)
  const objects = new Map(stored.map((object) => [keyOf(object), object]))
  for (const { object, previous } of later.toReversed()) {
    if (namespace && metaOf(object)["namespace"] !== namespace) continue
    if (previous) objects.set(keyOf(object), previous)
    else objects.delete(keyOf(object))
  }
  return [...objects].sort(([left], [right]) => (left < right ? -1 : 1))
}

/** The object that the call names, as it was at a revision. */
export function objectAt(call: Call, revision: number): Tree | undefined {
  const key = `${call.namespace}/${call.name}`
  const stored = objectsAt(call, revision)?.find(([other]) => other === key)?.[1]
  return stored && call.resource.fromStorage(stored)
}

/** The lists that clients are paging through, so that each page need not sort all objects again. */
const unfinishedLists = new WeakMap<Store, Map<string, Sorted>>()
const MAX_UNFINISHED_LISTS = 8

function unfinishedListsOf(store: Store): Map<string, Sorted> {
  const lists = unfinishedLists.get(store) ?? new Map<string, Sorted>()
  unfinishedLists.set(store, lists)
  if (lists.size > MAX_UNFINISHED_LISTS) lists.delete(lists.keys().next().value ?? "")
  return lists
}

function indexAfter(all: Sorted, start: string): number {
  let [low, high] = [0, all.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((all[middle]?.[0] ?? "") > start) high = middle
    else low = middle + 1
  }
  return low
}

interface Position {
  /** Negative for "the latest". */
  readonly rv: number
  readonly start: string
}

const tokenOf = (position: Position): string =>
  toBase64(JSON.stringify({ v: "meta.k8s.io/v1", ...position }))

function readToken(token: string): Position {
  try {
    const position: unknown = JSON.parse(utf8Text(fromBase64(token) ?? new Uint8Array()))
    if (isRecord(position) && int(position, "rv") && text(position, "start")) {
      return { rv: int(position, "rv"), start: text(position, "start") }
    }
  } catch {
    // Refused below, like any other token that this server did not write.
  }
  throw badRequest("invalid continue token: continue key is not valid")
}

class Expired extends ApiError {
  readonly #start: string

  constructor(start: string) {
    const message = start
      ? "The provided continue parameter is too old to display a consistent list result. You can start a new list without the continue parameter, or use the continue token in this response to retrieve the remainder of the results."
      : "The resourceVersion for the provided list is too old."
    super(410, "Expired", message)
    this.#start = start
  }

  override get status(): Tree {
    const start = this.#start
    return { ...super.status, metadata: start ? { continue: tokenOf({ rv: -1, start }) } : {} }
  }
}

function positionOf(call: Call): Position {
  const { continue: token, resourceVersionMatch: match, resourceVersion, limit } = call.query
  const latest = call.server.store.revision
  const revision = requestedRevision(call)
  const problems = new Problems()
  if (match) {
    const field = "resourceVersionMatch"
    if (!resourceVersion)
      problems.forbidden(field, `${field} is forbidden unless resourceVersion is provided`)
    if (token) problems.forbidden(field, `${field} is forbidden when continue is provided`)
    problems.oneOf(field, match, ["Exact", "NotOlderThan", ""])
    if (match === "Exact" && resourceVersion === "0") {
      problems.forbidden(field, `${field} "exact" is forbidden for resourceVersion "0"`)
    }
  }
  if (problems.all.length > 0) throw invalidOptions("ListOptions", problems.all)
  if (token && revision > 0) {
    throw badRequest("specifying resource version is not allowed when using continue")
  }
  if (token) return readToken(token)
  if (revision > latest) {
    const message = `Timeout: Too large resource version: ${revision}, current: ${latest}`
    const causes = [{ reason: "ResourceVersionTooLarge", message: "Too large resource version" }]
    throw new ApiError(504, "Timeout", message, { causes, retryAfterSeconds: 1 })
  }
  const exact = revision > 0 && (match === "Exact" || (!match && Number(limit) > 0))
  return { rv: exact ? revision : Math.max(call.asOf ?? latest, revision), start: "" }
}

export interface Page {
  readonly metadata: Tree
  readonly items: ReadonlyArray<Tree>
}

export function listObjects(call: Call): Page {
  const { query, resource, server } = call
  const matches = selectorOf(call)
  if (!/^-?\d+$/.test(query["limit"] || "0")) throw badRequest("limit must be an integer")
  const isSingle =
    /(^|,)metadata\.name==?/.test(query["fieldSelector"] ?? "") &&
    (call.namespace || !resource.namespaced)
  const limit = isSingle || query["resourceVersion"] === "0" ? 0 : Number(query["limit"] ?? 0)
  const { rv, start } = positionOf(call)
  const revision = rv < 0 ? server.store.revision : rv
  const lists = unfinishedListsOf(server.store)
  const listKey = `${resource.groupKind} ${call.namespace} ${revision}`
  const isForgotten = revision < server.store.floorOf(resource.groupKind)
  const all = isForgotten ? undefined : (lists.get(listKey) ?? objectsAt(call, revision))
  lists.delete(listKey)
  if (!all) throw new Expired(start)
  const metadata: Tree = { resourceVersion: String(revision) }
  const items: Array<Tree> = []
  for (let index = indexAfter(all, start); index < all.length; index++) {
    const [key, stored] = all[index] as Sorted[number]
    const object = resource.fromStorage(stored)
    if (!matches(object) || items.push(object) !== limit || index === all.length - 1) continue
    lists.set(listKey, all)
    metadata["continue"] = tokenOf({ rv: revision, start: key })
    if (!query["labelSelector"] && !query["fieldSelector"]) {
      metadata["remainingItemCount"] = all.length - index - 1
    }
    break
  }
  return { metadata, items }
}
