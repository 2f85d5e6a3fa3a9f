// Runs the example operator under faults, on a throw-away control plane.
import { parseArgs } from "node:util"
import { runFaults } from "../test/faults/runFaults.ts"
import { startControlPlane } from "../test/support/controlPlane.ts"

const { values } = parseArgs({
  options: {
    resources: { type: "string", default: "200" },
    rounds: { type: "string", default: "4" },
    seed: { type: "string", default: "1" },
  },
})

function wholeNumber(name: keyof typeof values): number {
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

const plane = await startControlPlane()
try {
  const { samples, leftToCollector, problems } = await runFaults(plane, { ...options, log })
  console.table(
    samples.map((sample) =>
      Object.fromEntries(Object.entries(sample).map(([name, value]) => [name, rounded(value)])),
    ),
  )
  console.log(`Left to the garbage collector: ${leftToCollector.join(", ") || "nothing"}`)
  console.log(problems.length === 0 ? "Every check has passed." : problems.join("\n"))
  process.exitCode = problems.length === 0 ? 0 : 1
} finally {
  await plane.stop()
}
