import type * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import type { KubeplanError } from "../errors/classify.ts"
import type { KubeObject, Manifest } from "../object/KubeObject.ts"
import type {
  ApplyOptions,
  CustomOptions,
  DeleteTaskOptions,
  PruneOptions,
  TaskOptions,
  TeardownOptions,
  ToggleOptions,
  WaitOptions,
} from "./options.ts"
import type { Outcome } from "./Outcome.ts"

interface TaskOf<Tag extends string, Options> {
  readonly _tag: Tag
  readonly name: string
  readonly options: Options & TaskOptions
}

interface ObjectTask<Tag extends string, Options> extends TaskOf<Tag, Options> {
  /** Copies, as written. */
  readonly objects: ReadonlyArray<KubeObject>
  /** Why the task cannot run. A plan that holds it fails before any request. */
  readonly problem?: string | undefined
}

export type ApplyTask = ObjectTask<"Apply", ApplyOptions>
export type DeleteTask = ObjectTask<"Delete", DeleteTaskOptions>
export type ToggleTask = ObjectTask<"Toggle", ToggleOptions> & { readonly enabled: boolean }
export type WaitTask = ObjectTask<"Wait", WaitOptions>
export type PruneTask = TaskOf<"Prune", PruneOptions>
export type TeardownTask = TaskOf<"Teardown", TeardownOptions>

export type BuiltInTask = ApplyTask | DeleteTask | ToggleTask | WaitTask | PruneTask | TeardownTask

/** The built-in tasks as steps of a custom one, with the run's set, namespace and reporting. */
export interface TaskContext {
  /** Where objects that name no namespace go. */
  readonly namespace: string
  /** True under `diff`. */
  readonly preview: boolean
  readonly apply: (
    objects: ReadonlyArray<Manifest>,
    options?: ApplyOptions,
  ) => Effect.Effect<Outcome, KubeplanError>
  readonly delete: (
    objects: ReadonlyArray<Manifest>,
    options?: DeleteTaskOptions,
  ) => Effect.Effect<Outcome, KubeplanError>
  readonly toggle: (
    enabled: boolean,
    objects: ReadonlyArray<Manifest>,
    options?: ToggleOptions,
  ) => Effect.Effect<Outcome, KubeplanError>
}

export interface CustomTask<E, R> extends TaskOf<"Custom", CustomOptions> {
  readonly run: (context: TaskContext) => Effect.Effect<Outcome | void, E, R | Cluster>
}

/** `E` and `R` are what a custom task can fail with, and what it needs besides `Cluster`. */
export type Task<E = never, R = never> = BuiltInTask | CustomTask<E, R>

export type AnyTask = Task<unknown, unknown>

/** The objects that a task applies. */
export const wantedBy = (task: AnyTask): ReadonlyArray<KubeObject> =>
  task._tag === "Apply" || (task._tag === "Toggle" && task.enabled) ? task.objects : []

export const namedBy = (task: AnyTask): ReadonlyArray<KubeObject> =>
  "objects" in task ? task.objects : []
