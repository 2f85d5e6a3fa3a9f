import fc from "fast-check"
import { faults } from "../arbitraries.ts"
import { differences } from "../rehearsal/comparison.ts"
import { INSTALL, type Law } from "./Law.ts"

export const converges: Law = {
  statement: "a run ends, and always in the same state, with or without passing faults",
  numRuns: 25,
  cases: (situation) =>
    fc.tuple(situation, faults()).map(([target, faults]) => async (rehearse) => {
      const calm = rehearse()
      const all = (await calm.run(target, INSTALL)).length
      const writes = calm.cluster.requests({ verb: "write" }).length

      const troubled = rehearse()
      for (const fault of faults) {
        // Wherever it was drawn, the fault must fall within the run.
        const span = Math.max(fault.verb === "write" ? writes : all, 1)
        troubled.cluster.fail({ ...fault, after: (fault.after ?? 0) % span })
      }
      await troubled.run(target, { title: "Install, in a second cluster," })
      troubled.require(differences(calm.state(), troubled.state()))
    }),
}
