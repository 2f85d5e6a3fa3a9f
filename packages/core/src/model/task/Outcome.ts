import type { ObjectRef } from "../object/ref.ts"
import type { Timeout } from "../runtime/duration.ts"

export interface Done {
  readonly _tag: "Done"
}

export interface Waiting {
  readonly _tag: "Waiting"
  /** Keep it free of times and counters: a changed reason is a changed status. */
  readonly reason: string
  /** A change to any of these wakes `run`. */
  readonly watch: ReadonlyArray<ObjectRef>
  /** When to look again if nothing wakes the plan sooner. */
  readonly after?: Timeout | undefined
}

export type Outcome = Done | Waiting

export const done: Done = { _tag: "Done" }

export const waiting = (
  reason: string,
  options: { readonly watch?: ReadonlyArray<ObjectRef>; readonly after?: Timeout } = {},
): Waiting => ({ _tag: "Waiting", reason, watch: options.watch ?? [], after: options.after })
