import type { Arbitrary } from "fast-check"
import type { Rehearsal, Situation } from "../rehearsal/Rehearsal.ts"

/** Makes a new cluster. Those of one case have the same seed. */
export type Rehearse<Input> = () => Rehearsal<Input>

/** One random case, which throws a `Breach` if the law does not hold. */
export type Case<Input> = (rehearse: Rehearse<Input>) => Promise<void>

export interface Law {
  readonly statement: string
  readonly numRuns: number
  readonly cases: <Input>(situation: Arbitrary<Situation<Input>>) => Arbitrary<Case<Input>>
}

export const INSTALL = { title: "Install" }
export const CHANGE = { title: "Change to" }
