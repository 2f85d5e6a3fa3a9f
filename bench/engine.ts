import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { type Backend, Cluster, type KubeObject, Plan, Task, watchCacheLayer } from "kubeplan"
import type { ApiRequest, Transport } from "#core"
import { restCluster } from "#core"
import { realTransport } from "#k8s"
import type { Server } from "./BareClient.ts"

export const syncPlan = (objects: ReadonlyArray<KubeObject>): Plan.Plan =>
  Plan.make("bench", [Task.apply("apply", objects, { wait: false }), Task.prune("prune")])

export interface Counted extends Backend {
  /** Requests other than watches, since the last call of this. */
  readonly takeRequests: () => Array<Pick<ApiRequest, "method" | "path">>
  readonly watchesOpened: () => number
}

/** The real backend, with its requests counted. */
export function countedCluster(server: Server): Counted {
  const requests: ReturnType<Counted["takeRequests"]> = []
  let watches = 0
  const counting = (transport: Transport): Transport => ({
    send: (request) => (
      requests.push({ method: request.method, path: request.path }),
      transport.send(request)
    ),
    watch: (request) => (watches++, transport.watch(request)),
  })
  const layer = Layer.effect(
    Cluster,
    Effect.flatMap(realTransport({ kubeconfigPath: server.kubeconfig }), (transport) =>
      restCluster(counting(transport), { defaultNamespace: "default" }),
    ),
  )
  return { layer, takeRequests: () => requests.splice(0), watchesOpened: () => watches }
}

export interface Engine extends Omit<Counted, "layer"> {
  readonly call: <A, E>(effect: Effect.Effect<A, E, Cluster>) => Promise<A>
  readonly close: () => Promise<void>
}

export function openEngine(
  server: Server,
  options: { readonly watchCache?: boolean } = {},
): Engine {
  const { layer, ...counts } = countedCluster(server)
  const runtime = ManagedRuntime.make(
    options.watchCache ? Layer.provideMerge(watchCacheLayer, layer) : layer,
  )
  return { ...counts, call: (effect) => runtime.runPromise(effect), close: () => runtime.dispose() }
}
