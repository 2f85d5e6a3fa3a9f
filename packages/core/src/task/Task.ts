import type * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { Cluster } from "../cluster/Cluster.ts"
import type { KubeObject, Manifest } from "../object/KubeObject.ts"
import { asManifest, type ObjectRef } from "../object/ref.ts"
import { snapshot } from "../object/snapshot.ts"
import type {
  ApplyTask,
  CustomTask,
  DeleteTask,
  PruneTask,
  TaskContext,
  ToggleTask,
  WaitTask,
} from "./model.ts"
import type {
  ApplyOptions,
  CustomOptions,
  DeleteTaskOptions,
  PruneOptions,
  TaskOptions,
  ToggleOptions,
  WaitOptions,
} from "./options.ts"
import type { Outcome } from "./Outcome.ts"

export type { Task } from "./model.ts"
export { done, waiting } from "./Outcome.ts"

/** Applies the objects in a safe order, then waits until they are ready. */
export const apply = (
  name: string,
  objects: ReadonlyArray<Manifest>,
  options: ApplyOptions & TaskOptions = {},
): ApplyTask => ({ _tag: "Apply", name, options, ...copied(objects) })

/** Deletes the objects in the reverse of that order, then waits until they are gone. */
const deleteObjects = (
  name: string,
  objects: ReadonlyArray<Manifest>,
  options: DeleteTaskOptions & TaskOptions = {},
): DeleteTask => ({ _tag: "Delete", name, options, ...copied(objects) })
export { deleteObjects as delete }

/** On, applies the objects. Off, deletes those that are ours, and skips kinds that are not installed. */
export function toggle(
  name: string,
  enabled: boolean,
  objects: ReadonlyArray<Manifest>,
  options: ToggleOptions & TaskOptions = {},
): ToggleTask {
  const task: ToggleTask = { _tag: "Toggle", name, enabled, options, ...copied(objects) }
  // Guessing is not safe: "false" is truthy, and a misspelt field would delete everything.
  return typeof enabled === "boolean"
    ? task
    : { ...task, problem: `the switch must be true or false, not of type ${typeof enabled}` }
}

/** Deletes what this plan applied before and no longer wants, once every other task is done. */
export const prune = (name: string, options: PruneOptions & TaskOptions = {}): PruneTask => ({
  _tag: "Prune",
  name,
  options,
})

/** Waits until objects that someone else creates exist and are ready. */
export function waitFor(
  name: string,
  objects: ReadonlyArray<ObjectRef | Manifest>,
  options: WaitOptions & TaskOptions = {},
): WaitTask {
  const manifests = Array.isArray(objects) ? objects.map(asManifest) : objects
  return { _tag: "Wait", name, options, ...copied(manifests) }
}

/** A task of your own. It runs at least once, so it must be idempotent. No result means done. */
export function custom<E = never, R = never>(
  name: string,
  body:
    | Effect.Effect<Outcome | void, E, R>
    | ((context: TaskContext) => Effect.Effect<Outcome | void, E, R>),
  options: CustomOptions = {},
): CustomTask<E, Exclude<R, Cluster>> {
  const run = typeof body === "function" ? body : () => body
  return { _tag: "Custom", name, options, run } as CustomTask<E, Exclude<R, Cluster>>
}

function copied(manifests: ReadonlyArray<Manifest>): Pick<ApplyTask, "objects" | "problem"> {
  if (!Array.isArray(manifests)) return { objects: [], problem: "its objects must be an array" }
  const objects: Array<KubeObject> = []
  for (const [index, manifest] of manifests.entries()) {
    const copy = snapshot(manifest)
    if (Result.isFailure(copy))
      return { objects: [], problem: `object ${index + 1}: ${copy.failure}` }
    objects.push(copy.success)
  }
  return { objects }
}
