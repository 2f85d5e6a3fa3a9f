import * as Effect from "effect/Effect"
import type { ClusterError, KubeObject } from "kubeplan"
import { refOf } from "#core"
import { RETRY } from "../model/marks.ts"
import type { OwnerPass } from "./OwnerPass.ts"
import { asksForRetry } from "./runPlan.ts"

/** It fails with `Conflict` unless the owner is still as we know it. */
export function patchMetadata(
  { cluster, fieldManager, save }: OwnerPass,
  owner: KubeObject,
  metadata: object,
): Effect.Effect<KubeObject, ClusterError> {
  const body = { metadata: { ...metadata, resourceVersion: owner.metadata.resourceVersion } }
  return save(cluster.patch(refOf(owner), { type: "merge", body }, { fieldManager }))
}

/** Call it once the status shows the new attempt, so that a crash cannot lose the request. */
export const acknowledgeRetry = (
  pass: OwnerPass,
  owner: KubeObject,
): Effect.Effect<KubeObject, ClusterError> =>
  asksForRetry(owner)
    ? patchMetadata(pass, owner, { annotations: { [RETRY]: null } })
    : Effect.succeed(owner)
