import * as Result from "effect/Result"
import type { KubeObject, Manifest } from "../object/KubeObject.ts"
import { snapshot } from "../object/snapshot.ts"
import type { TaskOptions } from "./options.ts"

/** What every kind of task has. */
export interface TaskOf<Tag extends string, Options> {
  readonly _tag: Tag
  readonly name: string
  readonly options: Options & TaskOptions
}

export interface ObjectTask<Tag extends string, Options> extends TaskOf<Tag, Options> {
  /** Copies, as written. */
  readonly objects: ReadonlyArray<KubeObject>
  /** Why the task cannot run. A plan that holds it fails before any request. */
  readonly problem?: string | undefined
}

export interface Placed<Task = TaskOf<string, unknown>> {
  readonly task: Task
  /** The names of the groups around it, outermost first. */
  readonly groups: ReadonlyArray<string>
  readonly path: string
}

export const pathOf = (groups: ReadonlyArray<string> | undefined, name: string): string =>
  [...(groups ?? []), name].join("/")

/** The objects for a new task, copied so that later changes by the caller do not reach it. */
export function copied(
  manifests: ReadonlyArray<Manifest>,
): Pick<ObjectTask<string, unknown>, "objects" | "problem"> {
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
