import type * as Effect from "effect/Effect"
import type { Deletions } from "../inventory/Inventory.ts"
import type { RecordError } from "../inventory/RecordStore.ts"
import type { TaskResult } from "../inventory/SetRecord.ts"
import type { KubeplanError } from "../model/errors/classify.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import type { ObjectRef } from "../model/object/ref.ts"
import type { Waiting } from "../model/task/Outcome.ts"
import type { Settings } from "../model/task/Settings.ts"
import type { ValueNode } from "../model/value/nodes.ts"

export interface Known {
  readonly _tag: "Known"
  readonly value: unknown
  /** Some part of it was read from a Secret. */
  readonly isSecret: boolean
}

/** What a task has turned out to say of its objects in this pass. */
export interface Wishes {
  readonly objects: ReadonlyArray<KubeObject>
  /** With `unknown`, the objects are only a guess. A task says so only under `diff`. */
  readonly role: "wants" | "drops" | "unknown"
  /** They were made from a Secret's values. */
  readonly isSecret?: boolean
}

/** One task's access to the values of its pass. */
export interface TaskValues {
  readonly read: (value: ValueNode) => Effect.Effect<Known | Waiting, KubeplanError>
  readonly declare: (wishes: Wishes) => void
  readonly publish: (result: TaskResult) => void
  /** The settings, with what the tasks that read values want by now, or may still come to want. */
  readonly currentSettings: Effect.Effect<Settings, RecordError>
  /** The first of these objects that the plan itself switches off, and that no task wants. */
  readonly droppedAmong: (
    refs: ReadonlyArray<ObjectRef>,
  ) => Effect.Effect<ObjectRef | undefined, RecordError>
  /**
   * Reads again from the server all that the pass's wishes rest on. A change is a `Conflict`.
   * Tasks whose deletions were marked as pending in one write pass that `mark`, and share the reads.
   */
  readonly confirmWishes: (mark?: Deletions) => Effect.Effect<void, ClusterError>
}
