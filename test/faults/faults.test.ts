import { expect, it } from "vitest"
import { describeOnRealServer } from "../support/suites.ts"
import { runFaults } from "./runFaults.ts"

// The full form is `pnpm faults`.
describeOnRealServer("two replicas of the example operator", {}, (plane) => {
  it(
    "converge through a round of faults, and lose and leak nothing",
    { timeout: 900_000 },
    async () => {
      const { problems } = await runFaults(plane(), { resources: 20, rounds: 1, seed: 1 })
      expect(problems).toEqual([])
    },
  )
})
