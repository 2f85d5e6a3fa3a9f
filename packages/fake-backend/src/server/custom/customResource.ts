import { cloneJson, jsonEquals, stringAt } from "#core"
import { type CatalogueResource, OBJECT_META } from "../catalogue/Catalogue.ts"
import { subresourcesOf } from "../rest/builtInResource.ts"
import type { KindRules, Resource, ScalePaths, Server } from "../rest/Call.ts"
import { builtInShape } from "../shape/builtInShape.ts"
import {
  child,
  items,
  metaOf,
  optional,
  put,
  specOf,
  text,
  texts,
  type Tree,
  withMeta,
} from "../tree.ts"
import { conversionHandlerOf, convertBy, convertsByWebhook } from "./conversion.ts"
import {
  acceptedNamesOf,
  conditionIs,
  groupKindDefinedBy,
  schemaOfVersion,
  storageVersionOf,
} from "./definition.ts"
import { applyDefaults, prune, shapeOfSchema } from "./schema.ts"
import { validateCustom } from "./validateCustom.ts"

const READ_AND_DELETE = ["delete", "deletecollection", "get", "list"]
const SUBRESOURCE_VERBS = ["get", "patch", "update"]

/** What discovery says of one version of a CRD. */
export function customEntries(crd: Tree, version: Tree): ReadonlyArray<CatalogueResource> {
  const names = acceptedNamesOf(crd)
  const [name, kind] = [text(names, "plural"), text(names, "kind")]
  const namespaced = specOf(crd)["scope"] === "Namespaced"
  const writes = conditionIs(crd, "Terminating") ? [] : ["patch", "create", "update"]
  const [shortNames, categories] = [texts(names, "shortNames"), texts(names, "categories")]
  const main = {
    name,
    singularName: text(names, "singular"),
    namespaced,
    kind,
    verbs: [...READ_AND_DELETE, ...writes, "watch"],
    ...(shortNames.length > 0 && { shortNames }),
    ...(categories.length > 0 && { categories }),
  }
  const { status, scale } = child(version, "subresources")
  const shared = { singularName: "", namespaced, verbs: SUBRESOURCE_VERBS }
  const scaleKind = { group: "autoscaling", version: "v1", kind: "Scale" }
  return [
    main,
    ...(status ? [{ name: `${name}/status`, kind, ...shared }] : []),
    ...(scale ? [{ name: `${name}/scale`, ...scaleKind, ...shared }] : []),
  ]
}

function scalePathsOf(scale: Tree): ScalePaths {
  const path = (key: string): ReadonlyArray<string> => text(scale, key).split(".").slice(1)
  return {
    wanted: path("specReplicasPath"),
    actual: path("statusReplicasPath"),
    selector: (object) => stringAt(object, ...path("labelSelectorPath")) ?? "",
  }
}

function rulesOf(version: Tree): KindRules {
  const schema = schemaOfVersion(version)
  const subresources = child(version, "subresources")
  const scale = optional(subresources, "scale")
  const selectable = items(version, "selectableFields").map((one) => [
    text(one, "jsonPath").slice(1),
    "",
  ])
  return {
    defaults: (object) => applyDefaults(schema, object),
    validate: (problems, object, old, call) => validateCustom(problems, schema, object, old, call),
    validateStatus: (problems, object, old, call) =>
      validateCustom(problems, schema, object, old, call),
    prepareStatus: (object, old) => {
      const { status } = object
      const { managedFields } = metaOf(object)
      for (const key in object) delete object[key]
      Object.assign(object, withMeta(old, { managedFields }))
      put(object, "status", status)
    },
    isNewGeneration: (object, old) =>
      !jsonEquals({ ...object, metadata: 0 }, { ...old, metadata: 0 }),

    needsVersionOnUpdate: true,
    takesPlainFinalizers: true,
    selectable: Object.fromEntries(selectable),
    ...(scale && { scale: scalePathsOf(scale) }),
  }
}

const cache = new WeakMap<Tree, Map<Tree, Resource>>()

/** One served version of a stored CRD. A changed CRD is a new object, and so gets a new resource. */
export function customResource(server: Server, crd: Tree, version: Tree): Resource {
  const resources = cache.get(crd) ?? new Map<Tree, Resource>()
  const resource = resources.get(version) ?? describe(server, crd, version)
  cache.set(crd, resources.set(version, resource))
  return resource
}

function describe(server: Server, crd: Tree, version: Tree): Resource {
  const spec = specOf(crd)
  const group = text(spec, "group")
  const apiVersionOf = (one: Tree | undefined): string => `${group}/${text(one, "name")}`
  const apiVersion = apiVersionOf(version)
  const schemas = new Map(
    items(spec, "versions").map((one) => [apiVersionOf(one), schemaOfVersion(one)]),
  )
  const schema = schemaOfVersion(version)
  const storageVersion = apiVersionOf(storageVersionOf(crd))
  const metadata = builtInShape(server.catalogue, OBJECT_META)
  const entries = customEntries(crd, version)
  const names = acceptedNamesOf(crd)
  const [plural, kind] = [text(names, "plural"), text(names, "kind")]

  function convert(object: Tree, to: string): Tree {
    const handler = object["apiVersion"] !== to && conversionHandlerOf(server, crd)
    const result = handler ? convertBy(handler, object, to) : { ...object, apiVersion: to }
    return prune(schemas.get(to) ?? schema, result, metadata)
  }

  let views = { handler: conversionHandlerOf(server, crd), byStored: new WeakMap<Tree, Tree>() }
  function view(stored: Tree): Tree {
    const storedVersion = text(stored, "apiVersion")
    if (!schemas.has(storedVersion)) return convert(stored, apiVersion)
    const object = convert(stored, storedVersion)
    applyDefaults(schemas.get(storedVersion) ?? schema, object)
    return storedVersion === apiVersion ? object : convert(object, apiVersion)
  }

  const warning = text(version, "deprecationWarning") || `${apiVersion} ${kind} is deprecated`
  return {
    group,
    version: text(version, "name"),
    apiVersion,
    kind,
    listKind: text(names, "listKind"),
    groupKind: groupKindDefinedBy(crd),
    plural,
    namespaced: spec["scope"] === "Namespaced",
    custom: true,
    verbs: entries[0]?.verbs ?? [],
    subresources: subresourcesOf(plural, entries),
    deprecation: version["deprecated"] ? warning : undefined,
    schema,
    shape: shapeOfSchema(schema, metadata, true),
    rules: rulesOf(version),
    empty: { apiVersion, kind },
    decode: (object, unknown) => prune(schema, object, metadata, unknown),
    decodeApplied: cloneJson,
    toStorage: (object) =>
      apiVersion === storageVersion ? object : convert(object, storageVersion),
    convert: (object) => convert(object, apiVersion),
    notice: () =>
      apiVersion !== storageVersion && convertsByWebhook(crd) && !conversionHandlerOf(server, crd)
        ? `the fake cluster skipped the conversion webhook of ${plural}.${group}, which has no handler, and changed only apiVersion`
        : undefined,
    fromStorage: (stored) => {
      const handler = conversionHandlerOf(server, crd)
      if (handler !== views.handler) views = { handler, byStored: new WeakMap() }
      const object = views.byStored.get(stored) ?? view(stored)
      views.byStored.set(stored, object)
      return object
    },
    knowsVersion: (other) => schemas.has(other),
  }
}
