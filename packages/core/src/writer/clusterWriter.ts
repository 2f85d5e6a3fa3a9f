import * as Effect from "effect/Effect"
import type { ClusterService } from "../cluster/Cluster.ts"
import type { Reader } from "../live/Reader.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import { sameContent } from "../model/object/edit.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { refOf } from "../model/object/ref.ts"
import { checkCreatable, patchMetadata, send, sendIfAbsent, type Sent } from "./send.ts"
import { update } from "./update.ts"
import type { ApplyRequest, Writer } from "./Writer.ts"

/** The writer that really writes. */
export function clusterWriter(
  cluster: ClusterService,
  reader: Reader,
  { fieldManager, inSet }: { readonly fieldManager: string; readonly inSet: boolean },
): Writer {
  const write = (request: ApplyRequest): Effect.Effect<Sent, ClusterError> => {
    const { body, live, force, isGuarded } = request
    if (live) return update({ cluster, fieldManager, isDryRun: false }, request, live)
    return (isGuarded ? sendIfAbsent : send)(cluster, body, { fieldManager, force })
  }

  const isSame = (seen: KubeObject, object: KubeObject): boolean =>
    inSet
      ? seen.metadata.resourceVersion === object.metadata.resourceVersion
      : sameContent(seen, object)

  const remove: Writer["delete"] = (live, { propagation }) => {
    const { uid, resourceVersion } = live.metadata
    const deleted = cluster.delete(refOf(live), { propagation, uid, resourceVersion })
    return Effect.tap(deleted, () => Effect.sync(() => reader.deleted(refOf(live), uid)))
  }

  return {
    cluster,
    apply(request) {
      const { seen } = request
      return Effect.map(write(request), ({ object, created }) => ({
        object,
        action: created ? "created" : seen && isSame(seen, object) ? "unchanged" : "configured",
      }))
    },
    patchMetadata: (live, metadata) => patchMetadata(cluster, live, metadata, fieldManager),
    patchBeforeDelete: (live, body) =>
      cluster.patch(refOf(live), { type: "merge", body }, { fieldManager }),
    removeOwner(live, uid) {
      const body = { metadata: { ownerReferences: [{ $patch: "delete", uid }] } }
      const patch = cluster.patch(refOf(live), { type: "strategic", body }, { fieldManager })
      return Effect.catchTag(patch, "NotFound", () => Effect.void)
    },
    checkCreatable: (successor, live) => checkCreatable(cluster, successor, { live, fieldManager }),
    deleteToReplace: remove,
    delete: remove,
  }
}
