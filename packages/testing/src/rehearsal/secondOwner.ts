import type { KubeObject } from "kubeplan"
import { isRecord, namedBy, placedTasks } from "#core"
import type { AnyPlan } from "../check/options.ts"
import { ELSEWHERE } from "../state/fixtures.ts"

/** Changes each `namespace` field of the input from the first owner's Namespace to the second's. */
export function movedInput<Input>(input: Input, home: string): Input {
  const move = (value: unknown, key: string, parents: ReadonlyArray<unknown>): unknown => {
    if (key === "namespace" && value === home) return ELSEWHERE
    const isPlain =
      isRecord(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value))
    if (!isPlain || parents.includes(value)) return value
    const entries = Object.entries(value).map(
      ([name, it]) => [name, move(it, name, [...parents, value])] as const,
    )
    return entries.every(([name, it]) => it === value[name]) ? value : Object.fromEntries(entries)
  }
  return move(input, "", []) as Input
}

/** Whether the plan puts an object into this namespace by name. */
export const mentions = (plan: AnyPlan, namespace: string): boolean =>
  placedTasks(plan)
    .flatMap(({ task }) => namedBy(task))
    .some(({ metadata }) => metadata.namespace === namespace)

/** A context for the user's function that tells whether the function has read the owner. */
export function watchedContext(owner: KubeObject): {
  readonly context: { readonly owner: KubeObject }
  readonly wasRead: () => boolean
} {
  let wasRead = false
  const context = {
    get owner() {
      wasRead = true
      return owner
    },
  }
  return { context, wasRead: () => wasRead }
}
