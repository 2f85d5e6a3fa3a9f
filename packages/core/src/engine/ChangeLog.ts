import type { Target } from "../live/read.ts"
import { type Action, type Change, isWrite } from "../task/Change.ts"
import type { PlanEvent } from "./options.ts"

/** What a run did to each object, over all its passes, in the order of the plan. */
export class ChangeLog {
  readonly #byTask: Map<string, Map<string, Change | undefined>>
  readonly #emit: (event: PlanEvent) => void

  constructor(paths: ReadonlyArray<string>, emit: (event: PlanEvent) => void) {
    this.#byTask = new Map(paths.map((path) => [path, new Map()]))
    this.#emit = emit
  }

  /** Fixes the order before concurrent requests finish in another. */
  expect(task: string, targets: ReadonlyArray<Target>): void {
    const changes = this.#byTask.get(task)
    for (const { identity } of targets)
      if (!changes?.has(identity)) changes?.set(identity, undefined)
  }

  has(task: string, identity: string): boolean {
    return this.#byTask.get(task)?.has(identity) ?? false
  }

  /** The first write stands: an object created in one pass is not `unchanged` after the next. */
  report(task: string, { ref, identity }: Target, action: Action, reason?: string): void {
    const changes = this.#byTask.get(task)
    const earlier = changes?.get(identity)
    if (earlier && (isWrite(earlier.action) || !isWrite(action))) return
    const { apiVersion, kind, namespace, name } = ref
    const change: Change = {
      action,
      apiVersion,
      kind,
      ...(namespace ? { namespace } : {}),
      name,
      ...(reason ? { reason } : {}),
    }
    changes?.set(identity, change)
    this.#emit({ type: "Change", task, change })
  }

  *entries(): Generator<{
    readonly task: string
    readonly identity: string
    readonly change: Change
  }> {
    for (const [task, changes] of this.#byTask) {
      for (const [identity, change] of changes) if (change) yield { task, identity, change }
    }
  }

  get changes(): Array<Change> {
    return Array.from(this.entries(), ({ change }) => change)
  }
}
