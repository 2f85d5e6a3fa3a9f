import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type * as Scope from "effect/Scope"
import { type Backend, Cluster, PodExec } from "kubeplan"
import {
  checkLimits,
  DEFAULT_REQUEST_TIMEOUT_MS,
  restCluster,
  type RestLimits,
  type Transport,
} from "#core"
import { chooseCluster, type ClusterChoice } from "./config/chooseCluster.ts"
import type { ClusterConfig } from "./config/ClusterConfig.ts"
import { podExec } from "./exec/podExec.ts"
import { ApiClient } from "./http/ApiClient.ts"
import { httpTransport } from "./http/transport.ts"

interface ConnectionOptions extends RestLimits {
  /** Default: `kubeplan`. */
  readonly userAgent?: string | undefined
}

export interface RealClusterOptions extends ClusterChoice, ConnectionOptions {}

export interface RealCluster extends Backend {
  /** Each build has connections of its own, and closes them when it is released. */
  readonly layer: Layer.Layer<Cluster | PodExec>
}

function checkOptions(options: ConnectionOptions): void {
  checkLimits(options)
  if (options.userAgent !== undefined && !/^[ -~]+$/.test(options.userAgent)) {
    throw new RangeError("userAgent must be printable ASCII")
  }
}

const openClient = (
  config: ClusterConfig,
  { userAgent = "kubeplan", requestTimeoutMs = DEFAULT_REQUEST_TIMEOUT_MS }: ConnectionOptions,
): Effect.Effect<ApiClient, never, Scope.Scope> =>
  Effect.acquireRelease(
    Effect.sync(() => new ApiClient(config, { userAgent, timeoutMs: requestTimeoutMs })),
    (client) => Effect.sync(() => client.close()),
  )

export function backendFor(config: ClusterConfig, options: ConnectionOptions): RealCluster {
  const services = Effect.gen(function* () {
    const client = yield* openClient(config, options)
    const restOptions = { ...options, defaultNamespace: config.namespace }
    const cluster = yield* restCluster(httpTransport(client), restOptions)
    return Context.make(Cluster, cluster).pipe(Context.add(PodExec, podExec(client)))
  })
  return { layer: Layer.effectContext(services) }
}

/**
 * A Kubernetes cluster, chosen as kubectl would choose it. The configuration is read at once, and
 * nothing is sent before the first request.
 *
 * @throws `NoClusterConfigured`, `KubeconfigError`
 */
export function realCluster(options: RealClusterOptions = {}): RealCluster {
  checkOptions(options)
  return backendFor(chooseCluster(options), options)
}

/** Raw requests, with no deadline, limit or retry. Throws as `realCluster` does. */
export function realTransport(
  options: RealClusterOptions = {},
): Effect.Effect<Transport, never, Scope.Scope> {
  checkOptions(options)
  return Effect.map(openClient(chooseCluster(options), options), httpTransport)
}
