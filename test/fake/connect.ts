import { Effect, ManagedRuntime, Stream } from "effect"
import {
  type Backend,
  Cluster,
  type ClusterService,
  type KubeObject,
  type ListQuery,
  type WatchEvent,
} from "kubeplan"
import { refOf } from "#core"

export const CONFIG_MAPS = { apiVersion: "v1", kind: "ConfigMap" }
export const WIDGETS = { apiVersion: "example.com/v1", kind: "Widget" }

/** A backend's `Cluster` with promises, as one process would hold it. */
export function connect(backend: Backend) {
  const runtime = ManagedRuntime.make(backend.layer)
  const call = <A, E>(use: (cluster: ClusterService) => Effect.Effect<A, E>) =>
    runtime.runPromise(Cluster.use(use))
  return {
    call,
    runtime,
    close: () => runtime.dispose(),
    get: (object: KubeObject) => call((cluster) => cluster.get(refOf(object))),
    apply: async (object: KubeObject, options?: Parameters<ClusterService["apply"]>[1]) =>
      (await call((cluster) => cluster.apply(object, options))).object,
    merge: (object: KubeObject, body: object, options?: Parameters<ClusterService["patch"]>[2]) =>
      call((cluster) => cluster.patch(refOf(object), { type: "merge", body }, options)),
    delete: (object: KubeObject, options?: Parameters<ClusterService["delete"]>[1]) =>
      call((cluster) => cluster.delete(refOf(object), options)),
    resolve: (kind: ListQuery) => call((cluster) => cluster.resolve(kind, { fresh: true })),
    /** The array fills as events come. */
    watch(query: ListQuery) {
      const seen: string[] = []
      const note = (event: WatchEvent) =>
        Effect.sync(() =>
          seen.push("object" in event ? `${event.type} ${event.object.metadata.name}` : event.type),
        )
      runtime.runFork(Cluster.use((cluster) => Stream.runForEach(cluster.watch(query), note)))
      return seen
    },
  }
}

export type Connection = ReturnType<typeof connect>

export const ownedBy = (object: KubeObject, ...owners: ReadonlyArray<KubeObject>): KubeObject => ({
  ...object,
  metadata: {
    ...object.metadata,
    ownerReferences: owners.map(({ apiVersion, kind, metadata: { name, uid = "" } }) => ({
      apiVersion,
      kind,
      name,
      uid,
      blockOwnerDeletion: true,
    })),
  },
})
