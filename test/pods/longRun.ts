// The long comparison with kube-controller-manager: `tsx test/pods/longRun.ts [SEQUENCES] [FIRST_SEED]`.
import { startControlPlane } from "../support/controlPlane.ts"
import { compareRepeatedly, kindOfSeed, randomScript } from "./compare.ts"
import { realSides } from "./sides.ts"

const LENGTH = 15
const AT_ONCE = 16

const [sequences = 200, firstSeed = 1000] = process.argv.slice(2).map(Number)
if (![sequences, firstSeed].every((value) => Number.isSafeInteger(value) && value >= 0)) {
  throw new Error("Usage: tsx test/pods/longRun.ts [SEQUENCES] [FIRST_SEED]")
}
const plane = await startControlPlane({ controllers: true })
try {
  const sides = await realSides(plane)
  const totals = { sequences, steps: 0, deletions: 0, agreedAtOnce: 0, agreedLater: 0, differed: 0 }
  const seeds = Array.from({ length: sequences }, (_, index) => firstSeed + index).values()
  async function work() {
    for (const seed of seeds) {
      const outcome = await compareRepeatedly(sides, randomScript(seed, LENGTH))
      const { steps, deletions, difference, earlier } = outcome
      const verdict = difference ? "differed" : earlier.length > 0 ? "agreedLater" : "agreedAtOnce"
      totals[verdict]++
      totals.steps += steps.length
      totals.deletions += deletions
      console.error(
        `Seed ${seed}, ${kindOfSeed(seed)}: ${verdict}\n${difference ?? earlier[0] ?? ""}`,
      )
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work))
  sides.close()
  console.log(JSON.stringify(totals, undefined, 2))
  process.exitCode = totals.differed > 0 ? 1 : 0
} finally {
  await plane.stop()
}
