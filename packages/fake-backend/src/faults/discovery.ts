import { type ApiRequest, type ApiResponse, arrayAt, cloneJson, isRecord, stringAt } from "#core"
import { groupVersionPath, type Kinds } from "../client/Kinds.ts"
import { textResponse } from "../request/status.ts"
import type { ApiServer } from "../server/ApiServer.ts"

const AGGREGATED = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"

const isAggregated = (body: unknown): boolean => stringAt(body, "kind") === "APIGroupDiscoveryList"
const nameOf = (group: unknown): string | undefined =>
  stringAt(group, "metadata", "name") ?? stringAt(group, "name")

/**
 * Removes `If-None-Match`. The server's ETag describes the true answer, and a fault is about to
 * alter that.
 */
export function unconditional(request: ApiRequest): ApiRequest {
  const { "if-none-match": _, ...headers } = request.headers ?? {}
  return { ...request, headers }
}

function withBody(response: ApiResponse, body: unknown): ApiResponse {
  const { etag: _, ...headers } = response.headers ?? {}
  return { ...response, headers, body }
}

/** Alters the answer of `/apis` as if these groups were aggregated APIs that do not respond. */
export function withStaleGroups(response: ApiResponse, stale: ReadonlyArray<string>): ApiResponse {
  const { body } = response
  if (response.status !== 200 || !isRecord(body)) return response
  const field = isAggregated(body) ? "items" : "groups"
  const groups = [...arrayAt(body, field)]
  for (const name of stale) {
    const index = groups.findIndex((group) => nameOf(group) === name)
    const known = arrayAt(groups[index], "versions").map((entry) => stringAt(entry, "version"))
    const versions = index < 0 ? ["v1"] : known
    const legacy = versions.map((version) => ({ groupVersion: `${name}/${version}`, version }))
    groups[index < 0 ? groups.length : index] = isAggregated(body)
      ? {
          metadata: { name },
          versions: versions.map((version) => ({ version, freshness: "Stale" })),
        }
      : { name, versions: legacy, preferredVersion: legacy[0] }
  }
  return withBody(response, { ...body, [field]: groups })
}

/** Alters the answer of `/apis` as if the server had not yet loaded these groups. */
export function withoutGroups(response: ApiResponse, hidden: ReadonlySet<string>): ApiResponse {
  const { body } = response
  if (response.status !== 200 || !isRecord(body)) return response
  const field = isAggregated(body) ? "items" : "groups"
  const groups = arrayAt(body, field).filter((group) => !hidden.has(nameOf(group) ?? ""))
  return withBody(response, { ...body, [field]: groups })
}

interface View {
  readonly since: number
  readonly documents: ReadonlyMap<string, ApiResponse>
}

/** What discovery said in the past. It is recorded only while a fault may ask for it. */
export class DiscoveryHistory {
  readonly #server: ApiServer
  readonly #kinds: Kinds
  #views: View[] = []

  constructor(server: ApiServer, kinds: Kinds) {
    this.#server = server
    this.#kinds = kinds
  }

  get isRecording(): boolean {
    return this.#views.length > 0
  }

  record(now: number, longestLag: number): void {
    const paths = this.#kinds.apiVersions().slice(1).map(groupVersionPath)
    const groupPaths = paths.map((path) => path.slice(0, path.lastIndexOf("/")))
    const documents = new Map<string, ApiResponse>()
    for (const path of new Set(["/apis", ...groupPaths, ...paths])) {
      documents.set(path, this.#server.handle({ method: "GET", path }))
    }
    const headers = { accept: `${AGGREGATED},application/json` }
    documents.set(AGGREGATED, this.#server.handle({ method: "GET", path: "/apis", headers }))
    const kept = this.#views.slice(this.#indexAt(now - longestLag))
    this.#views =
      kept.length === 0
        ? [{ since: -Infinity, documents }]
        : [...kept.filter(({ since }) => since < now), { since: now, documents }]
  }

  forget(): void {
    this.#views = []
  }

  /** The answer as it was at that time. `current` shows which form the client asked for. */
  answerAt(time: number, path: string, current: ApiResponse): ApiResponse {
    const view = this.#views[this.#indexAt(time)]
    if (!view || !path.startsWith("/apis") || current.status === 406) return current
    const past = view.documents.get(
      isAggregated(current.body) ? AGGREGATED : path.replace(/\/$/, ""),
    )
    return past ? withBody(past, cloneJson(past.body)) : textResponse(404, "404 page not found\n")
  }

  #indexAt(time: number): number {
    return Math.max(
      this.#views.findLastIndex(({ since }) => since <= time),
      0,
    )
  }
}
