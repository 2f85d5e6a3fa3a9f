import { expect, it } from "vitest"
import { describeOnRealServer } from "../support/suites.ts"
import { CONTROL_PLANE, runFaults } from "./runFaults.ts"

// The full form is `pnpm faults`, which also runs them with an election.
describeOnRealServer("two active replicas of the example operator", CONTROL_PLANE, (plane) => {
  it(
    "converge through a round of faults, and lose and leak nothing",
    { timeout: 900_000 },
    async () => {
      const options = { resources: 20, rounds: 1, seed: 1, elects: false }
      expect((await runFaults(plane(), options)).problems).toEqual([])
    },
  )
})
