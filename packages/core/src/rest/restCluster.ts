import * as Effect from "effect/Effect"
import type { ClusterService } from "../cluster/Cluster.ts"
import type { Transport } from "../cluster/Transport.ts"
import { makeDiscovery } from "./discovery/Discovery.ts"
import { listObjects } from "./list.ts"
import { objectVerbs } from "./objects.ts"
import { makeRequester } from "./Requester.ts"
import { Resources } from "./Resources.ts"
import { readServerVersion } from "./serverVersion.ts"
import { watchObjects } from "./watch.ts"

export const DEFAULT_REQUEST_TIMEOUT_MS = 30_000

export interface RestOptions {
  readonly defaultNamespace: string
  /** Requests in flight, watches aside. Default: 32. */
  readonly concurrency?: number | undefined
  /** For one attempt at one request, not counting its wait for a turn. Default: 30 s. */
  readonly requestTimeoutMs?: number | undefined
  /** How long one connection of a watch lasts. Default: 2 minutes. */
  readonly watchTimeoutMs?: number | undefined
}

/** The `Cluster` service over a transport. Building it makes no request. */
export const restCluster = (base: Transport, options: RestOptions): Effect.Effect<ClusterService> =>
  Effect.sync(() => {
    const { defaultNamespace, concurrency = 32, watchTimeoutMs = 120_000 } = options
    const { requestTimeoutMs = DEFAULT_REQUEST_TIMEOUT_MS } = options
    const transport = makeRequester(base, { concurrency, requestTimeoutMs })
    const discovery = makeDiscovery(transport)
    const resources = new Resources(transport, discovery, defaultNamespace)
    const watchSource = { resources, transport, watchTimeoutMs, requestTimeoutMs }
    return {
      defaultNamespace,
      resolve: discovery.resolve,
      ...objectVerbs(resources),
      list: (query, listOptions) => listObjects(resources, query, listOptions?.limit),
      watch: (query, watchOptions) => watchObjects(watchSource, query, watchOptions),
      serverVersion: readServerVersion(transport),
    }
  })
