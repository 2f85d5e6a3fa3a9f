import { type ApiRequest, type ApiResponse, stringAt, valueAt } from "#core"
import type { FakeRequest } from "../request/FakeRequest.ts"
import { failure, textResponse, withRetryAfter } from "../request/status.ts"
import type { ApiServer } from "../server/ApiServer.ts"
import { unconditional, withoutGroups } from "./discovery.ts"

interface StartingMoment {
  readonly raw: ApiRequest
  readonly request: FakeRequest
  /** From 0, when the port opens, to 1, when the server is ready. */
  readonly progress: number
}

const NOT_INSTALLED_YET =
  "the request has been made before all known HTTP paths have been installed, please try again"

function extensionGroups(server: ApiServer): Set<string> {
  const aggregated = server
    .objects("APIService.apiregistration.k8s.io")
    .filter((service) => valueAt(service, "spec", "service"))
  const sources = [
    ...server.objects("CustomResourceDefinition.apiextensions.k8s.io"),
    ...aggregated,
  ]
  return new Set(sources.map((source) => stringAt(source, "spec", "group") ?? ""))
}

/**
 * What a server says between opening its port and being ready, where that differs.
 * Discovery leaves out installed groups without marking anything stale, and in the second half
 * a group's own document is a false 404.
 */
export function whileStarting(server: ApiServer, moment: StartingMoment): ApiResponse | undefined {
  const { raw, request, progress } = moment
  if (request.path.startsWith("/readyz") || request.path.startsWith("/healthz")) {
    return textResponse(500, "[-]poststarthook/crd-informer-synced failed: reason withheld\n")
  }
  const hidden = extensionGroups(server)
  if (request.verb === "discovery" && request.group === undefined) {
    return withoutGroups(server.handle(unconditional(raw)), hidden)
  }
  if (!request.group || !hidden.has(request.group)) return undefined
  if (request.verb === "discovery" && progress >= 0.5)
    return textResponse(404, "404 page not found\n")
  return withRetryAfter(failure(503, NOT_INSTALLED_YET, { retryAfterSeconds: 5 }), 5)
}
