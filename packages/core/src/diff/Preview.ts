import type { LiveObjects, Target } from "../live/read.ts"
import { isCrd, kindDefinedBy } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import type { Change } from "../task/Change.ts"
import type { FieldChange } from "./fields.ts"

export interface ObjectDiff extends Change {
  readonly fields: ReadonlyArray<FieldChange>
  /** Why the server could not check this change. The fields are then our estimate. */
  readonly unchecked?: string
}

export interface PlanDiff {
  readonly changes: ReadonlyArray<ObjectDiff>
  /** Custom tasks that were not run, so that their effects are missing. */
  readonly uncheckedTasks: ReadonlyArray<string>
  readonly hasChanges: boolean
}

export type Details = Pick<ObjectDiff, "fields" | "unchecked">

/** The cluster as the tasks previewed so far would have left it. */
export class Preview {
  /** CRDs that would have been created or changed, by the `Kind.group` that each defines. */
  readonly crds = new Map<string, KubeObject>()
  /** By task path and identity. */
  readonly details = new Map<string, Details>()
  readonly uncheckedTasks: Array<string> = []
  /** `undefined` stands for a deletion. */
  readonly #written = new Map<string, KubeObject | undefined>()

  get hasWritten(): boolean {
    return this.#written.size > 0
  }

  touches(identity: string): boolean {
    return this.#written.has(identity)
  }

  write({ identity }: Target, object: KubeObject): void {
    this.#written.set(identity, object)
    if (isCrd(object)) this.crds.set(kindDefinedBy(object).groupKind, object)
  }

  remove({ identity }: Target): void {
    this.#written.set(identity, undefined)
  }

  overlay(live: LiveObjects, targets: ReadonlyArray<Target>): void {
    for (const { identity } of targets.filter((it) => this.touches(it.identity))) {
      const object = this.#written.get(identity)
      if (object) live.set(identity, object)
      else live.delete(identity)
    }
  }
}
