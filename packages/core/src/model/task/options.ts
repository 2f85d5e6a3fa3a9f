import type { Manifest } from "../object/KubeObject.ts"
import type { ObjectRef } from "../object/ref.ts"
import type { ReadinessCheck } from "../readiness/Readiness.ts"
import type { Timeout } from "../runtime/duration.ts"
import type { Value } from "../value/nodes.ts"
import type { Rights } from "./Rights.ts"

export interface TaskOptions {
  /** Fails the task when it has waited or retried for this long. Default: no limit of its own. */
  readonly timeout?: Timeout | undefined
  /**
   * Once finished, the task is not run again, neither by `repair` nor by a new revision, until
   * this key changes. `true` is a key that never changes.
   */
  readonly once?: boolean | string | undefined
  /** What `Plan.rbac` cannot see for itself. It has no effect on a run. */
  readonly rights?: TaskRights | undefined
}

/** Its `rules` hold in the plan's namespace. */
export interface TaskRights extends Rights {
  /** Objects like those that the task applies. */
  readonly applies?: ReadonlyArray<Manifest> | undefined
}

export interface WaitOptions {
  /** Judges this task's objects, ahead of the run's and the built-in rules. */
  readonly ready?: ReadinessCheck | undefined
}

export interface ApplyOptions extends WaitOptions {
  /** `false` skips readiness. Default: the run's `wait`. */
  readonly wait?: boolean | undefined
  /** Takes objects over from other sets and tools. `from` names further field managers to replace. */
  readonly adopt?: boolean | { readonly from: ReadonlyArray<string> } | undefined
  /** What to do with an object that exists and is not ours. Default: the run's `onExisting`. */
  readonly onExisting?: "join" | "fail" | undefined
  /** What to do when someone changed a field of one of our objects. Default: `force` it back. */
  readonly onConflict?: "force" | "fail" | undefined
  /** Marks the objects so that Toggle, prune and teardown never delete them. */
  readonly keep?: boolean | undefined
  /** Leaves objects that exist as they are. */
  readonly createOnly?: boolean | undefined
  /** JSON pointers, such as `/spec/replicas`, to fields that are set on creation and then left to others. */
  readonly ignore?: ReadonlyArray<string> | undefined
  /**
   * Deletes and creates an object whose immutable field changed. Claims, volumes, Namespaces and CRDs need
   * `"including-data"`.
   */
  readonly recreate?: boolean | "including-data" | undefined
  /** Also writes kubectl's last-applied annotation, except on Secrets. */
  readonly lastApplied?: boolean | undefined
  /** The task's workloads roll when the content of one of these changes. It needs a set or an owner. */
  readonly restartOn?: ReadonlyArray<ObjectRef | Manifest> | undefined
}

export interface RemoveOptions {
  /** `false` does not wait until the objects are gone. Default: the run's `wait`. */
  readonly wait?: boolean | undefined
  /** Default: `Background`. */
  readonly propagation?: "Background" | "Foreground" | "Orphan" | undefined
}

export interface DeleteTaskOptions extends RemoveOptions {
  /** Reports objects of kinds that are not installed as `skipped`. Default: `UnknownKind`. */
  readonly skipUnknownKinds?: boolean | undefined
}

export interface TeardownOptions extends RemoveOptions {
  /** Also deletes Namespaces, CRDs, PersistentVolumeClaims and PersistentVolumes. */
  readonly pruneData?: boolean | undefined
}

export interface PruneOptions extends TeardownOptions {
  /** Lets a plan with no objects prune all that it applied before. */
  readonly allowEmpty?: boolean | undefined
}

export interface ToggleOptions extends ApplyOptions, TeardownOptions {}

export interface GenerateOptions
  extends Pick<ApplyOptions, "adopt" | "keep" | "onExisting">, Pick<TaskOptions, "timeout"> {}

export interface CustomOptions extends TaskOptions {
  /** The task waits until this is known, and gets it as its context's `input`. */
  readonly input?: Value<unknown> | undefined
  /** Promises that the task writes only through its context, so that `diff` may run it. */
  readonly preview?: boolean | undefined
}
