import type { ApiRequest } from "#core"
import type { Registry } from "../discovery/Registry.ts"
import { pathSegment } from "../validation/names.ts"
import { type ApiError, badRequest, noSuchResource, notFound, pageNotFound } from "./ApiError.ts"
import type { Call, Server } from "./Call.ts"

const NO_QUERY = {}

function decodeSegment(segment: string): string {
  try {
    return segment.includes("%") ? decodeURIComponent(segment) : segment
  } catch {
    throw badRequest(`invalid URL escape in ${JSON.stringify(segment)}`)
  }
}

/** The call that a URL stands for, or `undefined` when it is not that of a resource. */
export function route(server: Server, registry: Registry, request: ApiRequest): Call | undefined {
  const segments = request.path.split("/").filter(Boolean).map(decodeSegment)
  const start = segments[0] === "api" ? 2 : segments[0] === "apis" ? 3 : Infinity
  if (segments.length <= start) return undefined
  const apiVersion = start === 2 ? (segments[1] ?? "") : `${segments[1]}/${segments[2]}`
  let rest = segments.slice(segments[start] === "watch" ? start + 1 : start)
  let namespace = ""
  const isOfNamespace = start === 2 && (rest[2] === "status" || rest[2] === "finalize")
  if (rest[0] === "namespaces" && rest.length > 2 && !isOfNamespace) {
    namespace = rest[1] ?? ""
    rest = rest.slice(2)
  }
  const [plural = "", name = "", subresource = ""] = rest
  const missing = (): ApiError =>
    registry.isBuiltIn(apiVersion) ? noSuchResource() : pageNotFound()
  const resource = registry.find(apiVersion, plural)
  if (!resource || (resource.namespaced ? !namespace && name : namespace)) throw missing()
  if (subresource && !resource.subresources.has(subresource)) {
    throw resource.custom ? notFound(resource, name) : missing()
  }
  const complaints = pathSegment(name)
  if (complaints.length > 0)
    throw badRequest(`Name parameter invalid: "${name}": ${complaints.join(", ")}`)
  const warnings = resource.deprecation ? [resource.deprecation] : []
  const query = request.query ?? NO_QUERY
  return { server, request, query, resource, namespace, name, subresource, warnings }
}
