import type { ServedKind } from "../../Cluster.ts"
import { arrayAt, stringAt, valueAt } from "../../../model/object/json.ts"

export type KindTable = ReadonlyMap<string, ServedKind>

export interface VersionEntry {
  readonly apiVersion: string
  /** Legacy discovery leaves the kinds to a document per version. */
  readonly kinds: KindTable | undefined
  /** The server could not reach whatever serves this version, so `kinds` may lack some. */
  readonly stale: boolean
}

/** What `/api` or `/apis` lists. A group's versions come best first. */
export interface RootDocument {
  readonly aggregated: boolean
  readonly versions: ReadonlyArray<VersionEntry>
}

export const AGGREGATED_OR_LEGACY = [
  "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList",
  "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList",
  "application/json",
].join(",")

const VERBS = ["create", "delete", "get", "list", "patch", "update", "watch"]

/** A server that lists no verbs has said nothing about them. */
const unsupportedOf = (verbs: unknown): ReadonlyArray<string> =>
  Array.isArray(verbs) && verbs.length > 0 ? VERBS.filter((verb) => !verbs.includes(verb)) : []

/** Of several resources with one kind, the one with the most verbs is where its objects are stored. */
function kindTable(
  apiVersion: string,
  resources: ReadonlyArray<Partial<Record<"kind" | "plural" | "namespaced" | "verbs", unknown>>>,
): KindTable {
  const table = new Map<string, ServedKind>()
  for (const { kind, plural, namespaced, verbs } of resources) {
    if (typeof kind !== "string" || typeof plural !== "string" || plural.includes("/")) continue
    const unsupportedVerbs = unsupportedOf(verbs)
    const earlier = table.get(kind)
    if (earlier && (earlier.unsupportedVerbs?.length ?? 0) <= unsupportedVerbs.length) continue
    const served = { apiVersion, kind, plural, namespaced: namespaced === true }
    table.set(kind, unsupportedVerbs.length > 0 ? { ...served, unsupportedVerbs } : served)
  }
  return table
}

function aggregatedVersions(group: unknown): ReadonlyArray<VersionEntry> {
  const name = stringAt(group, "metadata", "name")
  return arrayAt(group, "versions").map((entry) => {
    const apiVersion = (name ? `${name}/` : "") + (stringAt(entry, "version") ?? "")
    const resources = arrayAt(entry, "resources").map((resource) => ({
      kind: valueAt(resource, "responseKind", "kind"),
      plural: valueAt(resource, "resource"),
      namespaced: valueAt(resource, "scope") === "Namespaced",
      verbs: valueAt(resource, "verbs"),
    }))
    const stale = valueAt(entry, "freshness") === "Stale"
    return { apiVersion, kinds: kindTable(apiVersion, resources), stale }
  })
}

const legacyRoot = (apiVersions: ReadonlyArray<unknown>): RootDocument => ({
  aggregated: false,
  versions: apiVersions
    .filter((apiVersion) => typeof apiVersion === "string")
    .map((apiVersion) => ({ apiVersion, kinds: undefined, stale: false })),
})

/** `undefined` when the body is no discovery document. */
export function parseRoot(body: unknown): RootDocument | undefined {
  switch (valueAt(body, "kind")) {
    case "APIGroupDiscoveryList":
      return { aggregated: true, versions: arrayAt(body, "items").flatMap(aggregatedVersions) }
    case "APIGroupList": {
      const versions = arrayAt(body, "groups").flatMap((group) => arrayAt(group, "versions"))
      return legacyRoot(versions.map((version) => valueAt(version, "groupVersion")))
    }
    case "APIVersions":
      return legacyRoot(arrayAt(body, "versions"))
    default:
      return undefined
  }
}

/** `undefined` when the body is no discovery document. */
export function parseVersion(apiVersion: string, body: unknown): KindTable | undefined {
  if (valueAt(body, "kind") !== "APIResourceList") return undefined
  const resources = arrayAt(body, "resources").map((resource) => ({
    kind: valueAt(resource, "kind"),
    plural: valueAt(resource, "name"),
    namespaced: valueAt(resource, "namespaced"),
    verbs: valueAt(resource, "verbs"),
  }))
  return kindTable(apiVersion, resources)
}
