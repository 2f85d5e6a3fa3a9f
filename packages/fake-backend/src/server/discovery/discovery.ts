import { type ApiRequest, type ApiResponse, cloneJson, digest, groupOf, versionOf } from "#core"
import { type Catalogue, type CatalogueResource, minorVersionOf } from "../catalogue/Catalogue.ts"
import { ApiError, methodNotAllowed, noSuchResource, pageNotFound } from "../rest/ApiError.ts"
import { subresourcesOf } from "../rest/builtInResource.ts"
import type { Server } from "../rest/Call.ts"
import type { Tree } from "../tree.ts"
import { metrics } from "./metrics.ts"
import { openApi } from "./openApi.ts"
import { type Registry, type ServedGroup, type ServedVersion, unavailable } from "./Registry.ts"

const AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=VERSION;as=APIGroupDiscoveryList"

/** The versions of aggregated discovery that a release serves by default. */
function aggregatedVersions(catalogue: Catalogue): ReadonlyArray<string> {
  const minor = minorVersionOf(catalogue)
  return [...(minor >= 30 ? ["v2"] : []), ...(minor >= 27 && minor < 33 ? ["v2beta1"] : [])]
}

/** The version of aggregated discovery to answer with, or `undefined` for the legacy form. */
function negotiate(catalogue: Catalogue, request: ApiRequest): string | undefined {
  for (const choice of (request.headers?.["accept"] || "*/*").split(",")) {
    if (!choice.includes("as=")) return undefined
    const version = /;\s*v=(\w+)/.exec(choice)?.[1] ?? ""
    if (
      choice.includes("as=APIGroupDiscoveryList") &&
      aggregatedVersions(catalogue).includes(version)
    ) {
      return version
    }
  }
  const message = "only the following media types are accepted: application/json"
  throw new ApiError(406, "NotAcceptable", message)
}

function aggregatedVersion(
  { apiVersion, resources, stale }: ServedVersion,
  builtIn: boolean,
): Tree {
  const responseKind = ({ group, version, kind }: CatalogueResource): Tree =>
    version !== undefined || builtIn
      ? { group: group ?? "", version: version ?? "", kind }
      : { group: groupOf(apiVersion), version: versionOf(apiVersion), kind }
  const entries = resources
    .filter(({ name }) => !name.includes("/"))
    .map((entry) => {
      const subresources = [...subresourcesOf(entry.name, resources)].map(([subresource, sub]) => ({
        subresource,
        responseKind: responseKind(sub),
        verbs: sub.verbs,
      }))
      return {
        resource: entry.name,
        responseKind: responseKind(entry),
        scope: entry.namespaced ? "Namespaced" : "Cluster",
        singularResource: entry.singularName,
        verbs: entry.verbs,
        shortNames: entry.shortNames,
        categories: entry.categories,
        subresources: subresources.length > 0 ? subresources : undefined,
      }
    })
  return {
    version: versionOf(apiVersion),
    resources: entries.length > 0 ? entries : undefined,
    freshness: stale ? "Stale" : "Current",
  }
}

const builtInVersions = new WeakMap<ServedVersion, Tree>()

function aggregated(
  catalogue: Catalogue,
  request: ApiRequest,
  groups: ReadonlyArray<ServedGroup>,
  version: string,
): ApiResponse {
  function describe(served: ServedVersion): Tree {
    if (!catalogue.groupVersions.includes(served)) return aggregatedVersion(served, false)
    const described = builtInVersions.get(served) ?? aggregatedVersion(served, true)
    builtInVersions.set(served, described)
    return described
  }
  const items = groups.map(({ name, versions }) => ({
    metadata: name ? { name } : {},
    versions: versions.map(describe),
  }))
  // The release determines the built-in resources, so the ETag hashes the release in their place.
  const added = groups.flatMap(({ versions }) => versions.filter((v) => !builtInVersions.has(v)))
  const etag = `"${digest(JSON.stringify([catalogue.version["gitVersion"], items.length, added]))}"`
  const headers = { "content-type": AGGREGATED.replace("VERSION", version), etag }
  if (request.headers?.["if-none-match"] === etag) return { status: 304, headers, body: "" }
  const apiVersion = `apidiscovery.k8s.io/${version}`
  const body = cloneJson({ kind: "APIGroupDiscoveryList", apiVersion, metadata: {}, items })
  return { status: 200, headers, body }
}

function legacyGroup({ name, versions }: ServedGroup): Tree {
  const describe = ({ apiVersion }: ServedVersion): Tree => ({
    groupVersion: apiVersion,
    version: versionOf(apiVersion),
  })
  return { name, versions: versions.map(describe), preferredVersion: versions.map(describe)[0] }
}

function resourceList({ apiVersion, resources, stale }: ServedVersion): Tree {
  if (stale) throw unavailable()
  return {
    kind: "APIResourceList",
    ...(apiVersion !== "v1" && { apiVersion: "v1" }),
    groupVersion: apiVersion,
    resources: resources.map(({ type: _type, ...entry }) => cloneJson(entry)),
  }
}

const ok = (body: unknown): ApiResponse => ({ status: 200, body })

/** Answers for the URLs that describe the server. */
export function describeServer(
  server: Server,
  registry: Registry,
  request: ApiRequest,
): ApiResponse {
  const { catalogue } = server
  const [root = "", ...rest] = request.path.split("/").filter(Boolean)
  if (["readyz", "livez", "healthz"].includes(root)) {
    return { status: 200, headers: { "content-type": "text/plain; charset=utf-8" }, body: "ok" }
  }
  if (root === "metrics" && rest.length === 0) return metrics(server, registry)
  if (root === "version") return ok({ ...catalogue.version })
  if (root === "openapi") return openApi(catalogue, registry, rest, request)
  if (root !== "api" && root !== "apis") throw pageNotFound()
  const groups = registry.groups().filter(({ name }) => (name === "") === (root === "api"))
  if (rest.length === 0) {
    if (request.method !== "GET") throw methodNotAllowed()
    const version = negotiate(catalogue, request)
    if (version) return aggregated(catalogue, request, groups, version)
    if (root === "apis") {
      return ok({ kind: "APIGroupList", apiVersion: "v1", groups: groups.map(legacyGroup) })
    }
    const address = { clientCIDR: "0.0.0.0/0", serverAddress: "127.0.0.1:6443" }
    return ok({ kind: "APIVersions", versions: ["v1"], serverAddressByClientCIDRs: [address] })
  }
  const wanted = rest.join("/")
  const group = groups.find(({ name }) => name === wanted)
  const version = groups.flatMap(({ versions }) => versions).find((v) => v.apiVersion === wanted)
  const body = group
    ? { kind: "APIGroup", apiVersion: "v1", ...legacyGroup(group) }
    : version && resourceList(version)
  const isBuiltIn = (root === "api" || rest.length > 1) && registry.isBuiltIn(wanted)
  if (!body) throw isBuiltIn ? noSuchResource() : pageNotFound()
  if (request.method !== "GET") throw methodNotAllowed()
  return ok(body)
}
