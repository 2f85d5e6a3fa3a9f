import * as Effect from "effect/Effect"
import type { ClusterService } from "../cluster/Cluster.ts"
import { atVersion, entriesOf } from "../model/apply/managedFields.ts"
import { withoutRefusedNulls } from "../model/apply/nulls.ts"
import { withoutHeldValues } from "../model/apply/successor.ts"
import { type ClusterError, Conflict } from "../model/errors/cluster.ts"
import { withPrecondition, without } from "../model/object/edit.ts"
import type { KubeObject, ObjectMeta } from "../model/object/KubeObject.ts"
import { refOf } from "../model/object/ref.ts"

type SendOptions = NonNullable<Parameters<ClusterService["apply"]>[1]>
export type Sent = Effect.Success<ReturnType<ClusterService["apply"]>>

/** Applies an object, and again without the nulls that its schema turns out not to allow. */
export function send(
  cluster: ClusterService,
  body: KubeObject,
  options: SendOptions,
): Effect.Effect<Sent, ClusterError> {
  return Effect.catchTag(cluster.apply(body, options), "InvalidObject", (error) => {
    const mended = withoutRefusedNulls(body, error.causes)
    return mended === body ? Effect.fail(error) : send(cluster, mended, options)
  })
}

/**
 * Applies an object, and fails with `Conflict` if it exists. Some aggregated servers refuse the
 * version that ensures this. There a read just before the write has to do.
 */
export function sendIfAbsent(
  cluster: ClusterService,
  body: KubeObject,
  options: SendOptions,
): Effect.Effect<Sent, ClusterError> {
  const subject = refOf(body)
  return Effect.catchTag(
    send(cluster, withPrecondition(body, undefined), options),
    ["Unavailable", "InvalidObject", "Rejected"],
    (error): Effect.Effect<Sent, ClusterError> => {
      if (!/resource ?version/i.test(error.detail)) return Effect.fail(error)
      return Effect.flatMap(cluster.get(subject), (found) =>
        found
          ? Effect.fail(new Conflict({ subject, detail: "it has been created meanwhile" }))
          : send(cluster, body, options),
      )
    },
  )
}

/** Changes metadata, if the object is still at this version. */
export const patchMetadata = Effect.fnUntraced(function* (
  cluster: ClusterService,
  live: KubeObject,
  metadata: Partial<ObjectMeta>,
  fieldManager: string,
): Effect.fn.Return<KubeObject, ClusterError> {
  const patch = (
    { metadata: { resourceVersion } }: KubeObject,
    fields: Partial<ObjectMeta>,
  ): Effect.Effect<KubeObject, ClusterError> => {
    const body = { metadata: { ...fields, resourceVersion } }
    return cluster.patch(refOf(live), { type: "merge", body }, { fieldManager })
  }
  const patched = yield* patch(live, metadata)
  // If the server cannot convert the object to the version of one entry, it drops them all.
  const entries = metadata.managedFields ?? entriesOf(live)
  const hasOtherVersions = entries.some(({ apiVersion }) => apiVersion !== live.apiVersion)
  return hasOtherVersions && entriesOf(patched).length === 0
    ? yield* patch(patched, { managedFields: atVersion(entries, live.apiVersion) })
    : patched
})

/** Fails unless the server would accept the successor as new. It validates before it finds the name taken. */
export const checkCreatable = Effect.fnUntraced(function* (
  cluster: ClusterService,
  successor: KubeObject,
  { live, fieldManager }: { readonly live: KubeObject; readonly fieldManager: string },
): Effect.fn.Return<void, ClusterError> {
  const whole = successor["globalDefault"] ? yield* cluster.get(refOf(live)) : live
  const body = without(withoutHeldValues(successor, whole ?? live), ["metadata", "resourceVersion"])
  yield* cluster
    .create(body, { fieldManager, dryRun: true })
    .pipe(Effect.catchTag("AlreadyExists", () => Effect.void))
})
