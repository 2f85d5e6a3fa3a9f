import fc from "fast-check"
import type { Situation } from "../rehearsal/Subject.ts"
import { differences, isSpared } from "../state/comparison.ts"
import { pairsOf } from "../state/pairs.ts"
import { type Case, CHANGE, INSTALL, type Law } from "./Law.ts"

const caseOf =
  <Input>([from, to]: readonly [Situation<Input>, Situation<Input>]): Case<Input> =>
  async (rehearse) => {
    const fresh = rehearse()
    await fresh.run(to, INSTALL)
    const changed = rehearse()
    await changed.run(from, INSTALL)
    await changed.run(to, CHANGE)
    changed.require(differences(fresh.state(), changed.state(), { mayRemain: isSpared }))
  }

export const transitions: Law = {
  numRuns: 25,
  cases: (situation) => fc.tuple(situation, situation).map(caseOf),
  examples: (all) => pairsOf(all).map(caseOf),
}
