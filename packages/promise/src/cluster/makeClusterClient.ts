import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Result from "effect/Result"
import * as Stream from "effect/Stream"
import {
  Cluster,
  type ClusterService,
  type KubeObject,
  type Manifest,
  type ObjectRef,
  PodExec,
  type WatchEvent,
  type WriteOptions,
} from "kubeplan"
import { asManifest, refOf, snapshot } from "#core"
import type { Abortable, Calls } from "../bridge/Calls.ts"
import type { ClusterClient, Target } from "./ClusterClient.ts"

/** The engine's field manager, for writes that name none. */
export const HostFieldManager = Context.Reference<string | undefined>("kubeplan/HostFieldManager", {
  defaultValue: () => undefined,
})

const plain = (object: Manifest, options?: { readonly nameless: boolean }): KubeObject =>
  Result.getOrThrowWith(snapshot(object, options), (problem) => new TypeError(problem))

const refTo = (target: Target): ObjectRef => refOf(plain(asManifest(target)))

function statusBody(object: KubeObject, status: object, ifUnchanged: boolean): Manifest {
  const { apiVersion, kind } = object
  const { name, namespace, uid, resourceVersion } = object.metadata
  if (ifUnchanged && !resourceVersion) {
    throw new TypeError(`${kind} ${name}: ifUnchanged needs the object as read from the cluster`)
  }
  const metadata = { name, namespace, uid, ...(ifUnchanged ? { resourceVersion } : {}) }
  return { apiVersion, kind, metadata, status }
}

const podExec = Effect.map(Effect.serviceOption(PodExec), (service) =>
  Option.getOrThrowWith(service, () => new TypeError("this backend cannot run commands in pods")),
)

export function makeClusterClient(calls: Calls<Cluster>): ClusterClient {
  const call = <A>(
    options: Abortable | undefined,
    use: (cluster: ClusterService) => Effect.Effect<unknown, unknown>,
  ): Promise<A> => calls.run(Cluster.use(use), options) as Promise<A>

  const write = <A>(
    options: (Abortable & WriteOptions) | undefined,
    use: (cluster: ClusterService, options: WriteOptions) => Effect.Effect<unknown, unknown>,
  ): Promise<A> =>
    call(options, (cluster) =>
      HostFieldManager.use((fallback) =>
        use(cluster, { ...options, fieldManager: options?.fieldManager ?? fallback }),
      ),
    )

  return {
    resolve: (kind, options) => call(options, (cluster) => cluster.resolve(kind, options)),
    get: (target, options) => call(options, (cluster) => cluster.get(refTo(target), options)),
    list: (query, options) => call(options, (cluster) => cluster.list(query, options)),
    watch: (query, options) =>
      calls.iterate(
        Stream.unwrap(Cluster.useSync((cluster) => cluster.watch(query))),
        options,
      ) as AsyncIterable<WatchEvent<never>>,
    apply: (object, options) =>
      write(options, (cluster, sent) => cluster.apply(plain(object), sent)),
    applyStatus: (object, status, options) =>
      write(options, (cluster, sent) => {
        const body = plain(statusBody(plain(object), status, options?.ifUnchanged ?? false))
        const applied = cluster.apply(body, { ...sent, subresource: "status", force: true })
        return Effect.map(applied, (result) => result.object)
      }),
    patch: (target, patch, options) =>
      write(options, (cluster, sent) => cluster.patch(refTo(target), patch, sent)),
    delete: (target, options) => call(options, (cluster) => cluster.delete(refTo(target), options)),
    create: (object, options) =>
      write(options, (cluster, sent) => cluster.create(plain(object, { nameless: true }), sent)),
    update: (object, options) =>
      write(options, (cluster, sent) => cluster.update(plain(object), sent)),
    exec: (request, options) =>
      call(options, () => Effect.flatMap(podExec, (it) => it.exec(request))),
    serverVersion: (options) => call(options, (cluster) => cluster.serverVersion),
  }
}
