import type { KubeObject } from "../object/KubeObject.ts"
import type { Target } from "../object/ref.ts"
import type { Action } from "./Change.ts"

/** Where one task says what it did. */
export interface Reporter {
  readonly path: string
  /** Fixes the order of the report, before concurrent requests finish in another. */
  readonly expect: (targets: ReadonlyArray<Target>) => void
  readonly has: (identity: string) => boolean
  readonly report: (target: Target, action: Action, reason?: string) => void
  readonly warn: (message: string) => void
  /** Keeps the values of these Secrets out of every later message. */
  readonly hide: (objects: ReadonlyArray<KubeObject>) => void
  /** Says that these objects were made from a Secret's values, so that none of theirs is shown. */
  readonly hideDerived: (objects: ReadonlyArray<KubeObject>) => void
  /** Whether the task has said so of any objects. */
  readonly makesFromSecrets: () => boolean
  /** Says that `diff` could not run the task, and why if it needs a value that is not yet known. */
  readonly unchecked: (notYetKnown?: string) => void
}
