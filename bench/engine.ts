import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { Cluster, type KubeObject, Plan, Task, watchCacheLayer } from "kubeplan"
import type { ApiRequest, Transport } from "#core"
import { restCluster } from "#core"
import { realTransport } from "#k8s"
import type { Server } from "./BareClient.ts"

export const syncPlan = (objects: ReadonlyArray<KubeObject>): Plan.Plan =>
  Plan.make("bench", [Task.apply("apply", objects, { wait: false }), Task.prune("prune")])

export interface Engine {
  readonly call: <A, E>(effect: Effect.Effect<A, E, Cluster>) => Promise<A>
  /** Requests other than watches, since the last call of this. */
  readonly takeRequests: () => Array<Pick<ApiRequest, "method" | "path">>
  readonly watchesOpened: () => number
  readonly close: () => Promise<void>
}

/** The real backend, with its requests counted. */
export function openEngine(
  server: Server,
  options: { readonly watchCache?: boolean } = {},
): Engine {
  const requests: ReturnType<Engine["takeRequests"]> = []
  let watches = 0
  const counting = (transport: Transport): Transport => ({
    send: (request) => (
      requests.push({ method: request.method, path: request.path }),
      transport.send(request)
    ),
    watch: (request) => (watches++, transport.watch(request)),
  })
  const cluster = Layer.effect(
    Cluster,
    Effect.flatMap(realTransport({ kubeconfigPath: server.kubeconfig }), (transport) =>
      restCluster(counting(transport), { defaultNamespace: "default" }),
    ),
  )
  const runtime = ManagedRuntime.make(
    options.watchCache ? Layer.provideMerge(watchCacheLayer, cluster) : cluster,
  )
  return {
    call: (effect) => runtime.runPromise(effect),
    takeRequests: () => requests.splice(0),
    watchesOpened: () => watches,
    close: () => runtime.dispose(),
  }
}
