import type * as Effect from "effect/Effect"
import type { ClusterService, DeleteOptions } from "../cluster/Cluster.ts"
import type { Desired } from "../model/apply/Desired.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import type { KubeObject, ManagedFieldsEntry, ObjectMeta } from "../model/object/KubeObject.ts"
import type { Action } from "../model/task/Change.ts"

export interface ApplyRequest {
  readonly target: Desired
  readonly body: KubeObject
  /** The object as the task first read it. The action says how it has changed since. */
  readonly seen: KubeObject | undefined
  /** The same object, after its predecessors' fields became ours. */
  readonly live: KubeObject | undefined
  readonly predecessors: ReadonlyArray<ManagedFieldsEntry>
  readonly force: boolean
  /** The write holds only if the object is still as `live` says, or still absent. */
  readonly isGuarded: boolean
  /** Whether another manager's field may go if it makes the object invalid. */
  readonly mayRemoveOthersFields: boolean
  /** Hears of such fields as soon as their removal is certain, even if the apply then fails. */
  readonly onRemoved: (reason: string) => void
}

export interface Applied {
  readonly object: KubeObject
  readonly action: Extract<Action, "created" | "configured" | "unchanged">
}

/** Every change that a task can make. Under `diff` it makes none, and predicts the applies and deletes. */
export interface Writer {
  readonly apply: (request: ApplyRequest) => Effect.Effect<Applied, ClusterError>
  /** Changes our marks or field ownership, if the object is still at this version. Lists are replaced whole. */
  readonly patchMetadata: (
    live: KubeObject,
    metadata: Partial<ObjectMeta>,
  ) => Effect.Effect<KubeObject, ClusterError>
  /** Sends a merge patch to an object that is about to be deleted. A diff shows only the deletion. */
  readonly patchBeforeDelete: (
    live: KubeObject,
    patch: object,
  ) => Effect.Effect<KubeObject, ClusterError>
  /** Takes one owner's reference off an object, whatever its version. */
  readonly removeOwner: (live: KubeObject, uid: string) => Effect.Effect<unknown, ClusterError>
  /** Fails unless the server would accept `successor` as a new object, once `live` is gone. */
  readonly checkCreatable: (
    successor: KubeObject,
    live: KubeObject,
  ) => Effect.Effect<unknown, ClusterError>
  /** Deletes an object that the next apply replaces, if it is still at this version. */
  readonly deleteToReplace: Writer["delete"]
  /** Deletes the object, if it is still at this version. */
  readonly delete: (
    live: KubeObject,
    options: Pick<DeleteOptions, "propagation">,
  ) => Effect.Effect<"accepted" | "absent", ClusterError>
  /** For a custom task's own requests. */
  readonly cluster: ClusterService
}
