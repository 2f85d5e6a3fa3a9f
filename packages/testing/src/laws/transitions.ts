import fc from "fast-check"
import { differences, isSpared } from "../rehearsal/comparison.ts"
import { CHANGE, INSTALL, type Law } from "./Law.ts"

export const transitions: Law = {
  statement: "going from one input to another ends as installing the other does",
  numRuns: 25,
  cases: (situation) =>
    fc.tuple(situation, situation).map(([from, to]) => async (rehearse) => {
      const fresh = rehearse()
      await fresh.run(to, INSTALL)
      const changed = rehearse()
      await changed.run(from, INSTALL)
      await changed.run(to, CHANGE)
      changed.require(differences(fresh.state(), changed.state(), isSpared))
    }),
}
