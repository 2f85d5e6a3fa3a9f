import type { ObjectMeta } from "../object/KubeObject.ts"
import { describeRef, type ObjectRef } from "../object/ref.ts"
import type { Timeout } from "../runtime/duration.ts"
import { done, type Outcome, waiting } from "./Outcome.ts"

export interface Awaited {
  readonly ref: ObjectRef
  readonly reason: string
}

const MAX_NAMED = 5

/** Done when nothing is awaited. Otherwise the reason names the first few, to keep status small. */
export function outcomeOf(awaited: ReadonlyArray<Awaited>, after?: Timeout): Outcome {
  if (awaited.length === 0) return done
  const named = awaited
    .slice(0, MAX_NAMED)
    .map(({ ref, reason }) => `${describeRef(ref)}: ${reason}`)
  if (awaited.length > MAX_NAMED) named.push(`and ${awaited.length - MAX_NAMED} more`)
  const watch = awaited.map(({ ref }) => ref)
  return waiting(named.join("; "), after === undefined ? { watch } : { watch, after })
}

export const describeTerminating = ({ finalizers = [] }: ObjectMeta): string =>
  finalizers.length === 0
    ? "is being deleted"
    : `is being deleted, held by the finalizers ${finalizers.join(", ")}`
