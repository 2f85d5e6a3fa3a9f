import * as Effect from "effect/Effect"
import type { ClusterError } from "../model/errors/cluster.ts"
import { withMetadata } from "../model/object/edit.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import type { ObjectRef } from "../model/object/ref.ts"
import type { ClusterService } from "./Cluster.ts"

/** The same cluster with another default namespace. Lists still cover all namespaces. */
export function inNamespace(cluster: ClusterService, namespace: string): ClusterService {
  if (namespace === cluster.defaultNamespace) return cluster
  // The REST client leaves the namespace of a cluster-scoped object out of the URL.
  const at = (ref: ObjectRef): ObjectRef => (ref.namespace ? ref : { ...ref, namespace })
  const placed = (object: KubeObject): Effect.Effect<KubeObject, ClusterError> =>
    object.metadata.namespace
      ? Effect.succeed(object)
      : Effect.map(cluster.resolve(object), (answer) =>
          answer._tag === "Served" && answer.served.namespaced
            ? withMetadata(object, { namespace })
            : object,
        )
  return {
    ...cluster,
    defaultNamespace: namespace,
    get: (ref, options) => cluster.get(at(ref), options),
    patch: (ref, patch, options) => cluster.patch(at(ref), patch, options),
    delete: (ref, options) => cluster.delete(at(ref), options),
    apply: (object, options) => Effect.flatMap(placed(object), (it) => cluster.apply(it, options)),
    create: (object, options) =>
      Effect.flatMap(placed(object), (it) => cluster.create(it, options)),
    update: (object, options) =>
      Effect.flatMap(placed(object), (it) => cluster.update(it, options)),
  }
}
