// The long comparisons. They go on past differences, and write those that are not known to a file,
// one JSON line each.
import { appendFileSync, mkdtempSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { startControlPlane } from "../support/controlPlane.ts"
import { runCampaign, summarise, tally, unexplained } from "./campaign.ts"
import { compareExamples, objectsIn } from "./examples.ts"
import { compareMistakes, summariseTrials, validAmong } from "./mistakes/compareMistakes.ts"
import { SPECIMENS, specimensFrom } from "./mistakes/mistakes.ts"
import { Pair } from "./Pair.ts"
import { COMPARED_SERVER, connect, type RealServer } from "./realServer.ts"
import type { Difference } from "./sequence.ts"

const USAGE = `Usage: pnpm differential [OPERATIONS] [FIRST_SEED]
       pnpm differential mistakes [SEED] [FOLDER]
       pnpm differential examples DEFINITIONS FOLDER...`
/** How many mistakes a seed draws for each object. */
const DRAWN = 60
const file = join(mkdtempSync(join(tmpdir(), "kubeplan-differences-")), "unexplained.jsonl")
let found = 0

function note(differences: Array<Difference>): void {
  for (const difference of unexplained({ differences })) {
    appendFileSync(file, `${JSON.stringify(difference)}\n`)
    found++
  }
}

function sequences(args: ReadonlyArray<string>) {
  const [operations = 100_000, firstSeed = 200_000] = args.map(Number)
  if (![operations, firstSeed].every((value) => Number.isSafeInteger(value) && value >= 0))
    throw new Error(USAGE)
  return async (real: RealServer) => {
    let done = 0
    const outcomes = await runCampaign(
      real,
      firstSeed,
      ({ compared }) => compared < operations,
      ({ differences, codes }) => {
        note(differences)
        done += codes.length
        if (done % 5000 < codes.length) console.error(`${done} operations, ${found} unexplained`)
      },
    )
    return summarise(outcomes)
  }
}

/** A seed draws the mistakes at random. With a folder, they are made in its manifests. */
async function mistakes(args: Array<string>) {
  const draw = /^\d+$/.test(args[0] ?? "")
    ? { seed: Number(args.shift()), count: DRAWN }
    : undefined
  const given = args[0] && specimensFrom(await objectsIn(args[0]))
  return async (real: RealServer) => {
    const specimens = given ? await validAmong(real, given) : SPECIMENS
    const trials = await compareMistakes(real, { specimens, draw })
    note(trials.filter(({ differences }) => differences.length > 0))
    return { objects: specimens.length, ...summariseTrials(trials) }
  }
}

function examples([definitions, ...folders]: Array<string>) {
  if (!definitions || folders.length === 0) throw new Error(USAGE)
  return async (real: RealServer) => {
    const groups = Object.entries(await compareExamples(new Pair(real), definitions, folders))
    return groups.map(([folder, exchanges]) => {
      const differing = exchanges.filter(({ differences }) => differences.length > 0)
      note(differing.map((exchange) => ({ ...exchange, seed: 0, kind: folder, history: [] })))
      const codes = tally(exchanges.map(({ real: { status } }) => status))
      return { folder, codes, differed: differing.length }
    })
  }
}

const args = process.argv.slice(2)
const mode = { mistakes, examples }[args[0] ?? ""]
const compare = mode ? await mode(args.slice(1)) : sequences(args)
// Less garbage collection: the real server's time is most of the run's.
process.env.GOGC ??= "400"
const plane = await startControlPlane(COMPARED_SERVER)
const real = connect(plane)
try {
  console.error(`Unexplained differences go to ${file}`)
  console.log(JSON.stringify(await compare(real), undefined, 2))
  process.exitCode = found > 0 ? 1 : 0
} finally {
  real.close()
  await plane.stop()
}
