// Runs the example operator under faults, on a throw-away control plane.
import { parseArgs } from "node:util"
import { CONTROL_PLANE, runFaults } from "../test/faults/runFaults.ts"
import { startControlPlane } from "../test/support/controlPlane.ts"

const { values } = parseArgs({
  options: {
    resources: { type: "string", default: "200" },
    rounds: { type: "string", default: "4" },
    seed: { type: "string", default: "1" },
    election: { type: "string", default: "both" },
  },
})

function wholeNumber(name: "resources" | "rounds" | "seed"): number {
  if (/^[1-9]\d*$/.test(values[name])) return Number(values[name])
  console.error(`--${name} must be a whole number above 0, not "${values[name]}"`)
  process.exit(2)
}

const options = {
  resources: wholeNumber("resources"),
  rounds: wholeNumber("rounds"),
  seed: wholeNumber("seed"),
}
const log = (line: string): void =>
  console.error(`${process.uptime().toFixed(0).padStart(4)} s  ${line}`)
const rounded = (value: number): number => Math.round(value * 10) / 10

const ELECTIONS = { both: [false, true], off: [false], on: [true] }
if (!Object.hasOwn(ELECTIONS, values.election)) {
  console.error(`--election must be on, off or both, not "${values.election}"`)
  process.exit(2)
}

for (const elects of ELECTIONS[values.election]) {
  console.log(elects ? "With leader election" : "With both replicas active")
  const plane = await startControlPlane(CONTROL_PLANE)
  try {
    const { samples, leftToCollector, problems } = await runFaults(plane, {
      ...options,
      elects,
      log,
    })
    console.table(
      samples.map((sample) =>
        Object.fromEntries(Object.entries(sample).map(([name, value]) => [name, rounded(value)])),
      ),
    )
    console.log(`Left to the garbage collector: ${leftToCollector.join(", ") || "nothing"}`)
    console.log(problems.length === 0 ? "Every check has passed." : problems.join("\n"))
    if (problems.length > 0) process.exitCode = 1
  } finally {
    await plane.stop()
  }
}
