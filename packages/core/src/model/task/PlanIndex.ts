import { isKept } from "../apply/keep.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupBy } from "../object/order.ts"
import { groupOf, identityOf, type ObjectRef, refOf } from "../object/ref.ts"
import type { TaskSummary } from "./Settings.ts"

/** One place where a plan names an object. */
export interface Mention {
  readonly task: TaskSummary
  readonly manifest: KubeObject
  readonly role: "wants" | "drops" | "other"
}

export const asksToKeep = ({ task, manifest }: Mention): boolean =>
  !!task.options.keep || isKept(manifest)

/** Finds what a plan says about an object, without walking the plan for each one. */
export class PlanIndex {
  /** Some task may delete what is no longer wanted. */
  readonly mayDelete: boolean
  readonly #tasks: ReadonlyMap<string, TaskSummary>
  readonly #namespace: string
  #keptByCustom = new Map<string, string>()
  #keepsAny: boolean | undefined
  #byName: ReadonlyMap<string, ReadonlyArray<Mention>> | undefined
  #anywhere: ReadonlyMap<string, ReadonlyArray<Mention>> | undefined

  constructor(tasks: ReadonlyArray<TaskSummary>, namespace: string) {
    this.#tasks = new Map(tasks.map((task) => [task.path, task]))
    this.#namespace = namespace
    this.mayDelete = tasks.some(
      ({ prunes, drops, isDynamic, names }) =>
        prunes || drops.length > 0 || (isDynamic && names.length > 0),
    )
  }

  /** The index for the same tasks, once more is known of their objects. */
  withTasks(tasks: ReadonlyArray<TaskSummary>): PlanIndex {
    const index = new PlanIndex(tasks, this.#namespace)
    index.#keptByCustom = this.#keptByCustom
    return index
  }

  task(path: string | undefined): TaskSummary | undefined {
    return path === undefined ? undefined : this.#tasks.get(path)
  }

  /** In the order of the plan. `ref` must be as the server has it, with a namespace only if it has one. */
  mentions(ref: ObjectRef): ReadonlyArray<Mention> {
    const group = groupOf(ref.apiVersion)
    return this.namesakes(ref).filter(({ manifest }) => groupOf(manifest.apiVersion) === group)
  }

  /** Also the mentions in other API groups, since two groups can serve one object. */
  namesakes({ kind, name, namespace }: ObjectRef): ReadonlyArray<Mention> {
    this.#byName ??= groupBy([...this.#tasks.values()].flatMap(mentionsIn), ({ manifest }) =>
      keyOf(manifest.kind, manifest.metadata.name, manifest.metadata.namespace || this.#namespace),
    )
    if (namespace) return this.#byName.get(keyOf(kind, name, namespace)) ?? []
    // The server ignores the namespace of a cluster-scoped object.
    this.#anywhere ??= groupBy([...this.#byName.values()].flat(), ({ manifest }) =>
      keyOf(manifest.kind, manifest.metadata.name, ""),
    )
    return this.#anywhere.get(keyOf(kind, name, "")) ?? []
  }

  /** The path of the task that asks to keep the object, by its option or in its manifest. */
  keeper(ref: ObjectRef): string | undefined {
    this.#keepsAny ??= [...this.#tasks.values()].flatMap(mentionsIn).some(asksToKeep)
    const mention = this.#keepsAny ? this.mentions(ref).find(asksToKeep) : undefined
    if (mention || this.#keptByCustom.size === 0) return mention?.task.path
    return this.#keptByCustom.get(identityOf(ref))
  }

  /** A custom task says what it keeps only as it runs. Its kinds may be unknown, so both scopes count. */
  noteKept(path: string, objects: ReadonlyArray<KubeObject>): void {
    for (const ref of objects.map(refOf)) {
      for (const namespace of [ref.namespace || this.#namespace, undefined])
        this.#keptByCustom.set(identityOf({ ...ref, namespace }), path)
    }
  }
}

const keyOf = (kind: string, name: string, namespace: string): string =>
  `${kind}/${namespace}/${name}`

function mentionsIn(task: TaskSummary): ReadonlyArray<Mention> {
  const role = task.wants.length > 0 ? "wants" : task.drops.length > 0 ? "drops" : "other"
  // A task's options say nothing about the objects that it only reads.
  const reader = { ...task, options: {} }
  return [
    ...task.names.map((manifest): Mention => ({ task, manifest, role })),
    ...task.reliesOn.map((manifest): Mention => ({ task: reader, manifest, role: "other" })),
  ]
}
