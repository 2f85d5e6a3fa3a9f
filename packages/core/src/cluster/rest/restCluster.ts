import * as Effect from "effect/Effect"
import type { ClusterService } from "../Cluster.ts"
import type { Transport } from "../Transport.ts"
import { makeDiscovery } from "./discovery/Discovery.ts"
import { listObjects } from "./list.ts"
import { objectVerbs } from "./objects.ts"
import { checkLimits, type RestOptions } from "./options.ts"
import { makeRequester } from "./Requester.ts"
import { Resources } from "./Resources.ts"
import { readServerVersion } from "./serverVersion.ts"
import { watchObjects } from "./watch.ts"

export const DEFAULT_REQUEST_TIMEOUT_MS = 30_000

/**
 * The `Cluster` service over a transport. Building it makes no request.
 *
 * @throws `RangeError` for a limit that is not a positive whole number
 */
export function restCluster(
  base: Transport,
  options: RestOptions = {},
): Effect.Effect<ClusterService> {
  checkLimits(options)
  return Effect.sync(() => {
    const { defaultNamespace = "default", concurrency = 32, watchTimeoutMs = 120_000 } = options
    const { requestTimeoutMs = DEFAULT_REQUEST_TIMEOUT_MS } = options
    const transport = makeRequester(base, { concurrency, requestTimeoutMs })
    const discovery = makeDiscovery(transport)
    const resources = new Resources(transport, discovery, defaultNamespace)
    const watchSource = { resources, transport, watchTimeoutMs, requestTimeoutMs }
    return {
      defaultNamespace,
      resolve: discovery.resolve,
      ...objectVerbs(resources),
      list: (query, listOptions) => listObjects(resources, query, { limit: listOptions?.limit }),
      watch: (query, watchOptions) => watchObjects(watchSource, query, watchOptions),
      serverVersion: readServerVersion(transport),
    }
  })
}
