import * as Context from "effect/Context"
import type { Policy } from "./policy.ts"

export interface AppliedAs {
  readonly identity: string
  readonly policy: Policy
  /** Its task runs only once. */
  readonly isOnce: boolean
}

/** Hears how each object is applied, so that a test can leave out what is set only once. */
export const OnApplied = Context.Reference<((applied: AppliedAs) => void) | undefined>(
  "kubeplan/OnApplied",
  { defaultValue: () => undefined },
)
