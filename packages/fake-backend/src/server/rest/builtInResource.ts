import { type Catalogue, type CatalogueResource, minorVersionOf } from "../catalogue/Catalogue.ts"
import { rulesOf } from "../kinds/rules.ts"
import { builtInShape } from "../shape/builtInShape.ts"
import { decode } from "../shape/decode.ts"
import { FREE } from "../shape/Shape.ts"
import { text, type Tree } from "../tree.ts"
import { convertBuiltIn } from "../kinds/convert.ts"
import type { Resource } from "./Call.ts"
import { groupKindOf, groupOf, versionOf } from "#core"

const cache = new WeakMap<CatalogueResource, Resource>()

export const subresourcesOf = (
  plural: string,
  entries: ReadonlyArray<CatalogueResource>,
): Map<string, CatalogueResource> =>
  new Map(
    entries
      .filter(({ name }) => name.startsWith(`${plural}/`))
      .map((entry) => [entry.name.slice(plural.length + 1), entry]),
  )

/** Holds no state of a server, so all servers with this catalogue share it. */
export function builtInResource(
  catalogue: Catalogue,
  apiVersion: string,
  entry: CatalogueResource,
): Resource {
  const cached = cache.get(entry)
  if (cached) return cached
  const { name: plural, kind, namespaced, verbs } = entry
  const shape = entry.type ? builtInShape(catalogue, entry.type) : FREE
  const groupKind = groupKindOf({ apiVersion, kind })
  const siblings = catalogue.groupVersions.find((other) => other.apiVersion === apiVersion)
  const rules = rulesOf(groupKind, versionOf(apiVersion))
  const typed = (object: Tree, unknown?: Array<string>): Tree =>
    decode(shape, object, unknown) as Tree
  const resource: Resource = {
    group: groupOf(apiVersion),
    version: versionOf(apiVersion),
    apiVersion,
    kind,
    listKind: `${kind}List`,
    groupKind,
    plural,
    namespaced,
    custom: false,
    verbs,
    subresources: subresourcesOf(plural, siblings?.resources ?? []),
    deprecation: deprecationOf(catalogue, groupKind),
    shape,
    rules,
    empty: typed({ kind, apiVersion }),
    decode: typed,
    decodeApplied: typed,
    toStorage: rules.toStorage ?? ((object) => object),
    fromStorage: (stored) =>
      text(stored, "apiVersion") === apiVersion ? stored : convertBuiltIn(stored, resource),
    knowsVersion: (version) => groupOf(version) === groupOf(apiVersion),
  }
  cache.set(entry, resource)
  return resource
}

const deprecationOf = (catalogue: Catalogue, groupKind: string): string | undefined =>
  groupKind === "Endpoints" && minorVersionOf(catalogue) >= 33
    ? "v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice"
    : undefined
