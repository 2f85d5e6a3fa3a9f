import type { Arbitrary } from "fast-check"
import type { Rehearsal } from "../rehearsal/Rehearsal.ts"
import type { Situation } from "../rehearsal/Subject.ts"
import { LawFailure } from "../report/LawViolation.ts"

/** Makes a new cluster. All clusters of one case have the same seed. */
type Rehearse<Input> = () => Rehearsal<Input>

/** One case, which throws a `LawFailure` if the law does not hold. */
export type Case<Input> = (
  rehearse: Rehearse<Input>,
  /** The aimed faults that earlier cases of this law have withstood. */
  withstood: Set<string>,
) => Promise<void>

export interface Law {
  readonly numRuns: number
  readonly cases: <Input>(situation: Arbitrary<Situation<Input>>) => Arbitrary<Case<Input>>
  /** For a list of examples, the cases that are tried before any random one. */
  readonly examples: <Input>(situations: ReadonlyArray<Situation<Input>>) => Array<Case<Input>>
}

export const INSTALL = { title: "Install" }
export const CHANGE = { title: "Change to" }

/** A new cluster, on which `from` is already installed if it is given. */
export async function startingFrom<Input>(
  rehearse: Rehearse<Input>,
  from: Situation<Input> | null | undefined,
): Promise<Rehearsal<Input>> {
  const rehearsal = rehearse()
  if (from) await rehearsal.run(from, INSTALL)
  return rehearsal
}

/** Pairs each item with the next, and the last with the first. */
export const withNext = <A>(items: ReadonlyArray<A>): Array<readonly [A, A]> =>
  items.map((item, index) => [item, items[(index + 1) % items.length] as A])

/**
 * Gives `undefined` if a change fails with no fault injected. The law `transitions` reports that.
 */
export const unlessChangeFails = <A>(isChange: boolean, run: Promise<A>): Promise<A | undefined> =>
  run.catch((error: unknown) => {
    if (isChange && error instanceof LawFailure) return undefined
    throw error
  })
