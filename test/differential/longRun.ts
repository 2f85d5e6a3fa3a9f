// The long comparison: `npm run differential -- [OPERATIONS] [FIRST_SEED]`. It goes on past
// differences, and writes those that are not known to a file, one JSON line each.
import { appendFileSync, mkdtempSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { startControlPlane } from "../support/controlPlane.ts"
import { runCampaign, summarise, unexplained } from "./campaign.ts"
import { COMPARED_SERVER, connect } from "./realServer.ts"

const [operations = 100_000, firstSeed = 200_000] = process.argv.slice(2).map(Number)
if (![operations, firstSeed].every((value) => Number.isSafeInteger(value) && value >= 0)) {
  throw new Error("Usage: npm run differential -- [OPERATIONS] [FIRST_SEED]")
}
const file = join(mkdtempSync(join(tmpdir(), "kubeplan-differences-")), "unexplained.jsonl")
// Less garbage collection: the real server's time is most of the run's.
process.env.GOGC ??= "400"
const plane = await startControlPlane(COMPARED_SERVER)
const real = connect(plane)
try {
  let [done, found] = [0, 0]
  console.error(`Unexplained differences go to ${file}`)
  const outcomes = await runCampaign(
    real,
    firstSeed,
    ({ compared }) => compared < operations,
    (outcome) => {
      for (const difference of unexplained(outcome))
        appendFileSync(file, `${JSON.stringify(difference)}\n`)
      found += unexplained(outcome).length
      done += outcome.codes.length
      if (done % 5000 < outcome.codes.length)
        console.error(`${done} operations, ${found} unexplained`)
    },
  )
  console.log(JSON.stringify(summarise(outcomes), undefined, 2))
  process.exitCode = found > 0 ? 1 : 0
} finally {
  real.close()
  await plane.stop()
}
