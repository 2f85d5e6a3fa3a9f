import * as Effect from "effect/Effect"
import type { ServedKind } from "../../Cluster.ts"
import type { ApiResponse, Transport } from "../../Transport.ts"
import type { DiscoveryUnavailable } from "../../../model/errors/cluster.ts"
import type { KindRef } from "../../../model/object/ref.ts"
import { isAddressable, rootPath, versionPath } from "../paths.ts"
import { messageOf, presentable } from "../response.ts"
import {
  AGGREGATED_OR_LEGACY,
  type KindTable,
  parseRoot,
  parseVersion,
  type RootDocument,
} from "./documents.ts"
import { SharedReads } from "./SharedReads.ts"

/** Why discovery gave no answer. */
export type Outage = Pick<DiscoveryUnavailable, "detail" | "isGroupDown" | "isRefused">

const NO_KINDS: KindTable = new Map()

/** Asking again may be enough after these, and after a 5xx. */
const PASSING_STATUSES = new Set([408, 429])

function refusal(path: string, response: ApiResponse): Effect.Effect<never, Outage> {
  const { status } = response
  if (status < 300)
    return Effect.fail({ detail: `${path} did not answer with a discovery document` })
  const answer = `${path} answered ${status}: ${presentable(messageOf(response))}`
  const detail = status === 401 ? `the server refused the credentials (${answer})` : answer
  const isRefused = status < 500 && !PASSING_STATUSES.has(status)
  return Effect.fail({ detail, ...(isRefused && { isRefused }) })
}

/** Reads discovery documents, and remembers the kinds that they serve. */
export class DiscoveryReader {
  readonly roots = new SharedReads((path) => this.#fetchRoot(path))
  readonly versions = new SharedReads((apiVersion) => this.#fetchVersion(apiVersion))
  readonly #readiness = new SharedReads((path) => this.#fetchReadiness(path))
  readonly #served = new Map<string, KindTable>()
  readonly #lastRoots = new Map<string, { root: RootDocument; etag: string | undefined }>()
  readonly #transport: Transport

  constructor(transport: Transport) {
    this.#transport = transport
  }

  cached({ apiVersion, kind }: KindRef): ServedKind | undefined {
    return this.#served.get(apiVersion)?.get(kind)
  }

  forget({ apiVersion }: KindRef): void {
    this.#served.delete(apiVersion)
  }

  /** Whether the server has shown that it has no aggregated discovery. */
  isLegacy(): boolean {
    return [...this.#lastRoots.values()].some(({ root }) => !root.aggregated)
  }

  /** Fails while the server is starting or unwell. A proxy may keep the answer `hidden`. */
  readiness(): Effect.Effect<"ready" | "hidden", Outage> {
    return this.#readiness.read("/readyz", { fresh: true })
  }

  #get(path: string, headers: Record<string, string> = {}): Effect.Effect<ApiResponse, Outage> {
    const response = this.#transport.send({ method: "GET", path, headers })
    return Effect.mapError(response, ({ message, reason }) => ({
      detail: presentable(message),
      ...(reason !== "network" && { isRefused: true }),
    }))
  }

  #fetchReadiness(path: string): Effect.Effect<"ready" | "hidden", Outage> {
    return Effect.flatMap(this.#get(path), (response) => {
      const { status } = response
      if (status >= 500)
        return Effect.fail({ detail: `the API server is not ready (${path}: ${status})` })
      if (status === 429) return refusal(path, response)
      return Effect.succeed(status === 200 && messageOf(response) === "ok" ? "ready" : "hidden")
    })
  }

  #fetchRoot(path: string): Effect.Effect<RootDocument, Outage> {
    const last = this.#lastRoots.get(path)
    const headers = {
      accept: AGGREGATED_OR_LEGACY,
      ...(last?.etag && { "if-none-match": last.etag }),
    }
    return Effect.flatMap(this.#get(path, headers), (response) => {
      const isUnchanged = response.status === 304
      const parsed = response.status === 200 ? parseRoot(response.body) : undefined
      const root = isUnchanged ? last?.root : parsed
      if (!root) return refusal(path, response)
      if (!isUnchanged) this.#lastRoots.set(path, { root, etag: response.headers?.["etag"] })
      this.#remember(path, root)
      return Effect.succeed(root)
    })
  }

  #remember(path: string, root: RootDocument): void {
    const listed = new Set(root.versions.map(({ apiVersion }) => apiVersion))
    for (const apiVersion of this.#served.keys()) {
      if (rootPath(apiVersion) === path && !listed.has(apiVersion)) this.#served.delete(apiVersion)
    }
    for (const { apiVersion, kinds } of root.versions) {
      if (kinds) this.#served.set(apiVersion, kinds)
    }
  }

  #fetchVersion(apiVersion: string): Effect.Effect<KindTable, Outage> {
    if (!isAddressable(apiVersion)) return Effect.succeed(NO_KINDS)
    const path = versionPath(apiVersion)
    return Effect.flatMap(this.#get(path), (response) => {
      if (response.status === 404) {
        this.#served.delete(apiVersion)
        return Effect.succeed(NO_KINDS)
      }
      const kinds = response.status === 200 ? parseVersion(apiVersion, response.body) : undefined
      if (!kinds) return refusal(path, response)
      this.#served.set(apiVersion, kinds)
      return Effect.succeed(kinds)
    })
  }
}
