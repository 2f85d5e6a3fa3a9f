// The random operations, and the request that each becomes for one server.
import fc from "fast-check"
import type { ApiRequest } from "#core"
import type { Kind } from "./builtInKinds.ts"
import { flag, labels, mostly, pick, rarely, some, weighted } from "./templates.ts"

// oxlint-disable-next-line typescript/no-explicit-any -- JSON of every shape, read at random places
export type Json = any

export interface Operation {
  readonly verb:
    | "apply"
    | "create"
    | "replace"
    | "edit"
    | "merge"
    | "strategic"
    | "json"
    | "owners"
    | "delete"
    | "get"
    | "list"
    | "clear"
  readonly subresource: "" | "status" | "scale"
  /** Which of the sequence's names. */
  readonly target: number
  readonly apiVersion: string
  readonly query: Record<string, string | undefined>
  readonly body: Json
  /** How the body is made partial, and whether one value in it is spoilt. */
  readonly thinning: number
  readonly spoil?: Json
  readonly precondition?: "version" | "staleVersion" | "uid" | "wrongUid"
  readonly deletion: Json
  readonly listing: Record<string, string | undefined>
  readonly seed: number
}

const metadata = {
  "labels?": labels,
  "annotations??": labels,
  "finalizers??": some("example.com/a", rarely("example.com/b", "plain", "orphan")),
  "ownerReferences??": some(
    { apiVersion: "v1", kind: "ConfigMap", name: pick("a", "b"), uid: "one", "controller?": flag },
    { apiVersion: "v1", kind: "Secret", name: rarely("a", ""), uid: "two", "controller??": flag },
  ),
}

export function operationOn(kind: Kind): fc.Arbitrary<Operation> {
  const writes = weighted(
    [10, "apply"],
    [2, "edit"],
    [1, "replace"],
    [3, "merge"],
    [kind.definitions ? 0 : 3, "strategic"],
    [2, "json"],
  )
  const common = {
    target: mostly(0, 1),
    apiVersion: pick(...kind.apiVersions),
    query: {
      fieldManager: rarely(pick("one", "one", "two", "three"), "kubectl"),
      "force?": "true",
      "dryRun??": "All",
      "fieldValidation??": pick("Strict", "Ignore"),
    },
    thinning: pick(0, 0, 0.15, 0.5),
    "spoil??": pick(null, null, {}, [], "", 0, "unknown field"),
    "precondition??": pick("version", "staleVersion", "uid", "wrongUid"),
    seed: fc.noBias(fc.nat()),
  }
  const body = { metadata, ...(kind.body as object), "status??": kind.status }
  const deletion = {
    "propagationPolicy?": mostly("Background", "Foreground", "Orphan"),
    "gracePeriodSeconds??": pick(0, 3),
  }
  const listing = {
    "labelSelector?": rarely(pick("a", "a=a", "a!=a", "!b", "a in (a,b),b notin (a)"), "a in"),
    "limit?": pick("1", "2"),
  }
  return weighted(
    [24, { ...common, verb: writes, subresource: "", body }],
    [3, { ...common, verb: "create", subresource: "", body }],
    [
      kind.status ? 6 : 0,
      {
        ...common,
        verb: writes,
        subresource: "status",
        body: mostly({ status: kind.status }, { ...body, status: kind.status }),
      },
    ],
    [
      kind.scales ? 4 : 0,
      {
        ...common,
        verb: writes,
        subresource: "scale",
        body: { spec: { "replicas?": rarely(pick(0, 1, 4), -1) } },
      },
    ],
    [kind.scales ? 1 : 0, { ...common, verb: "get", subresource: "scale" }],
    [1, { ...common, verb: "owners", subresource: "" }],
    [3, { ...common, verb: mostly("delete", "clear"), subresource: "", deletion, listing }],
    [2, { ...common, verb: pick("get", "list"), subresource: "", listing }],
  ).map((operation) => JSON.parse(JSON.stringify(operation)))
}

/** What one server has said of an object so far. */
export interface Known {
  readonly live?: Json
  readonly firstVersion?: string
}

export interface Place {
  readonly kind: Kind
  readonly namespace: string
  readonly names: ReadonlyArray<string>
}

function randomFrom(seed: number): () => number {
  let state = (seed % 2_147_483_646) + 1
  const next = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
  next()
  return next
}

const isObject = (value: Json) => typeof value === "object" && value !== null

/** In sorted order, since the two servers write keys in different orders. */
export function pathsIn(value: Json, prefix: Array<string> = []): Array<Array<string>> {
  if (!isObject(value)) return []
  return Object.keys(value)
    .sort()
    .flatMap((key) => [[...prefix, key], ...pathsIn(value[key], [...prefix, key])])
}

export const valueAt = (value: Json, path: Array<string>) =>
  path.reduce((at, key) => at?.[key], value)
const IDENTIFYING = ["name", "port", "containerPort", "protocol", "uid", "type", "mountPath"]

/** Drops fields at random, as a manager does that cares for only a part of an object. */
function thin(value: Json, rate: number, random: () => number, dropped?: null): Json {
  if (Array.isArray(value)) return value.map((item) => thin(item, rate, random, dropped))
  if (!isObject(value)) return value
  const entries = Object.entries(value).map(([key, below]) => {
    if (IDENTIFYING.includes(key) || random() >= rate)
      return [key, thin(below, rate, random, dropped)]
    return [key, random() < 0.2 ? dropped : undefined]
  })
  return Object.fromEntries(entries.filter(([, below]) => below !== undefined))
}

function overlay(live: Json, changes: Json): Json {
  if (![live, changes].every((value) => isObject(value) && !Array.isArray(value))) return changes
  const entries = Object.entries(changes).map(([key, value]) => [key, overlay(live[key], value)])
  return { ...live, ...Object.fromEntries(entries) }
}

function addDirective(body: Json, choose: <A>(list: Array<A>) => A | undefined): void {
  const path = choose(
    pathsIn(body).filter((one) => isObject(valueAt(body, one)) && one.join() !== "metadata"),
  )
  if (!path) return
  const [parent, key, value] = [valueAt(body, path.slice(0, -1)), path.at(-1)!, valueAt(body, path)]
  if (!Array.isArray(value)) {
    Object.assign(
      value,
      choose([{ $patch: "delete" }, { $patch: "replace" }, { $retainKeys: Object.keys(value) }]),
    )
  } else if (key === "finalizers") {
    parent[`$deleteFromPrimitiveList/${key}`] = value
    delete parent[key]
  } else if (["containers", "env", "volumes"].includes(key)) {
    if (choose([true, false])) value.push({ $patch: "replace" })
    else
      parent[`$setElementOrder/${key}`] = [
        { name: "side" },
        ...value.map((item) => ({ name: item?.name })),
      ]
  }
}

function ownersPatch(live: Json, choose: <A>(list: Array<A>) => A | undefined): Json {
  const entries: Array<Json> = live?.metadata.managedFields ?? []
  const adopted = entries.map((entry, index) =>
    index === entries.length - 1 ? { ...entry, manager: "one", operation: "Apply" } : entry,
  )
  return {
    metadata: {
      managedFields: choose([adopted, adopted, entries.slice(1), [{}], [], [{ manager: "x" }]]),
    },
  }
}

function jsonPatch(body: Json, live: Json, choose: <A>(list: Array<A>) => A | undefined): Json {
  const pointer = (path: Array<string> = ["absent"]) =>
    path.map((key) => `/${key.replaceAll("/", "~1")}`).join("")
  const { labels, finalizers } = live?.metadata ?? {}
  const livePaths = pathsIn({ ...live, metadata: { labels, finalizers } }).filter(
    (path) => path.join() !== "metadata",
  )
  return [0, 1].slice(choose([0, 1])).map(() => {
    const op = choose(["add", "add", "replace", "remove", "remove", "test", "copy", "move"])
    const path = choose(
      pathsIn(body).filter((one) => one.length < 4 && one.join() !== "metadata"),
    ) ?? ["absent"]
    if (op === "remove") return { op, path: pointer(choose(livePaths)) }
    if (op === "copy" || op === "move")
      return { op, from: "/metadata/labels/a", path: "/metadata/labels/b" }
    return { op, path: pointer(path), value: valueAt(body, path) }
  })
}

const PATCH_TYPES = {
  apply: "apply-patch+yaml",
  merge: "merge-patch+json",
  owners: "merge-patch+json",
  strategic: "strategic-merge-patch+json",
  json: "json-patch+json",
}

export function collectionPath(
  { kind, namespace }: Place,
  apiVersion = kind.apiVersions[0]!,
): string {
  const root = apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`
  return `${root}${kind.clusterScoped ? "" : `/namespaces/${namespace}`}/${kind.plural}`
}

export function requestOf(
  operation: Operation,
  place: Place,
  { live, firstVersion }: Known,
): ApiRequest {
  const { verb, subresource, apiVersion, precondition } = operation
  const random = randomFrom(operation.seed)
  const choose = <A>(list: Array<A>) => list[Math.floor(random() * list.length)]
  const name = place.names[operation.target]!
  const collection = collectionPath(place, apiVersion)
  const path = `${collection}/${name}${subresource && `/${subresource}`}`
  const { force, ...options } = operation.query as Record<string, string>
  const guard = {
    version: { resourceVersion: live?.metadata.resourceVersion },
    staleVersion: { resourceVersion: firstVersion ?? "999999999999" },
    uid: { uid: live?.metadata.uid },
    wrongUid: { uid: "another" },
    none: {},
  }[precondition ?? "none"]
  // Other sequences have objects of a cluster-scoped kind too.
  const own = place.kind.clusterScoped ? { fieldSelector: `metadata.name=${name}` } : {}
  const listing = { ...operation.listing, ...own } as Record<string, string>

  if (verb === "get") return { method: "GET", path }
  if (verb === "list") return { method: "GET", path: collection, query: listing }
  if (verb === "delete" || verb === "clear") {
    const body = { ...operation.deletion, ...(options.dryRun && { dryRun: ["All"] }) }
    if (verb === "clear") return { method: "DELETE", path: collection, query: listing, body }
    return { method: "DELETE", path, body: { ...body, preconditions: guard } }
  }

  const isPatch = verb === "merge" || verb === "strategic"
  const rate = verb === "create" || verb === "replace" ? 0 : operation.thinning
  let body = thin(operation.body ?? {}, rate, random, isPatch ? null : undefined)
  const spoilt =
    "spoil" in operation
      ? choose(pathsIn(body).filter((one) => one.join() !== "metadata"))
      : undefined
  if (spoilt) {
    const parent = valueAt(body, spoilt.slice(0, -1))
    if (operation.spoil !== "unknown field") parent[spoilt.at(-1)!] = operation.spoil
    else if (!Array.isArray(parent)) parent.bogus = 1
  }
  if (verb === "strategic" && random() < 0.5) addDirective(body, choose)
  const type =
    subresource === "scale"
      ? { apiVersion: "autoscaling/v1", kind: "Scale" }
      : { apiVersion, kind: place.kind.kind }
  const base =
    subresource === "scale"
      ? { metadata: { resourceVersion: live?.metadata.resourceVersion } }
      : live
  if (verb === "edit") body = overlay(base, body)
  if (verb === "owners") body = ownersPatch(live, choose)
  if (verb === "json") body = jsonPatch(body, subresource === "scale" ? {} : live, choose)
  else if (isPatch || verb === "owners")
    body = precondition ? overlay(body, { metadata: guard }) : body
  else body = overlay(body, { ...type, metadata: { name, ...guard } })
  body = JSON.parse(JSON.stringify(body))

  if (verb === "create") return { method: "POST", path: collection, query: options, body }
  if (verb === "edit" || verb === "replace") return { method: "PUT", path, query: options, body }
  const query = verb === "apply" && force ? { ...options, force } : options
  return {
    method: "PATCH",
    path,
    query,
    headers: { "content-type": `application/${PATCH_TYPES[verb]}` },
    body,
  }
}
