import * as Effect from "effect/Effect"
import type { ClusterService } from "../../cluster/Cluster.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { type ObjectRef, refOf } from "../../model/object/ref.ts"
import type { ApplyRequest, Writer } from "../../writer/Writer.ts"

interface WriteHooks {
  /** Its failure stops the write. */
  readonly before: Effect.Effect<void, ClusterError>
  readonly after: (ref: ObjectRef) => void
  readonly onChanged: (request: ApplyRequest) => void
}

/** A writer that calls the hooks around every write, also those that a custom task sends itself. */
export function guardedWriter(writer: Writer, { before, after, onChanged }: WriteHooks): Writer {
  const around = <A>(
    ref: ObjectRef,
    write: Effect.Effect<A, ClusterError>,
  ): Effect.Effect<A, ClusterError> =>
    Effect.andThen(
      before,
      Effect.ensuring(
        write,
        Effect.sync(() => after(ref)),
      ),
    )
  const { cluster } = writer
  const guardedCluster: ClusterService = {
    ...cluster,
    apply: (object, options) => around(refOf(object), cluster.apply(object, options)),
    create: (object, options) => around(refOf(object), cluster.create(object, options)),
    update: (object, options) => around(refOf(object), cluster.update(object, options)),
    patch: (ref, ...rest) => around(ref, cluster.patch(ref, ...rest)),
    delete: (ref, options) => around(ref, cluster.delete(ref, options)),
  }
  return {
    cluster: guardedCluster,
    checkCreatable: writer.checkCreatable,
    apply: (request) =>
      Effect.tap(around(request.target.ref, writer.apply(request)), ({ action }) =>
        Effect.sync(() => action !== "unchanged" && onChanged(request)),
      ),
    patchMetadata: (live, ...rest) => around(refOf(live), writer.patchMetadata(live, ...rest)),
    patchBeforeDelete: (live, ...rest) =>
      around(refOf(live), writer.patchBeforeDelete(live, ...rest)),
    removeOwner: (live, uid) => around(refOf(live), writer.removeOwner(live, uid)),
    deleteToReplace: (live, options) => around(refOf(live), writer.deleteToReplace(live, options)),
    delete: (live, options) => around(refOf(live), writer.delete(live, options)),
  }
}
