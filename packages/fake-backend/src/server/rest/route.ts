import type { ApiRequest } from "#core"
import { parsePath } from "../../request/path.ts"
import type { Registry } from "../discovery/Registry.ts"
import { pathSegment } from "../validation/names.ts"
import { type ApiError, badRequest, noSuchResource, notFound, pageNotFound } from "./ApiError.ts"
import type { Call, Server } from "./Call.ts"

const NO_QUERY = {}

function refuseEscape(segment: string): never {
  throw badRequest(`invalid URL escape in ${JSON.stringify(segment)}`)
}

/** The call that a URL stands for, or `undefined` when it is not that of a resource. */
export function route(server: Server, registry: Registry, request: ApiRequest): Call | undefined {
  const target = parsePath(request.path, refuseEscape)
  if (target.type !== "resource") return undefined
  const { apiVersion, plural, namespace, name, subresource } = target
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
