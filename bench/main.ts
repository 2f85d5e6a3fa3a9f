// Usage: pnpm bench [SUITE...] [--rounds 3]
import { availableParallelism, totalmem } from "node:os"
import { parseArgs } from "node:util"
import { type Arena, openArena } from "./Arena.ts"
import type { Row } from "./measure.ts"
import { commands, latency } from "./suites/commands.ts"
import { controller, fleet } from "./suites/controller.ts"
import { fake, library, nextStep, objects, owners } from "./suites/inProcess.ts"
import { simulation } from "./suites/simulation.ts"
import { tasks } from "./suites/tasks.ts"

const SUITES = new Map<string, (arena: Arena) => Promise<Array<Row>>>(
  Object.entries({
    commands,
    latency,
    library,
    "next-step": nextStep,
    fake,
    objects,
    owners,
    tasks,
    controller,
    fleet,
    simulation,
  }),
)

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: "string", default: "3" } },
})
const suites = (positionals.length > 0 ? positionals : [...SUITES.keys()]).map((name) => {
  const suite = SUITES.get(name)
  if (!suite) throw new Error(`"${name}" is none of the suites ${[...SUITES.keys()].join(", ")}`)
  return suite
})

console.log(
  `${availableParallelism()} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`,
)
const rows: Array<Row> = []
// Each suite gets a new server, so that none pays for what another left in it.
for (const suite of suites) {
  const arena = await openArena(Number(values.rounds))
  rows.push(...(await suite(arena).finally(arena.close)))
}
console.log("\n| Work | Goal | Measured | Met |\n|---|---|---|---|")
for (const { work, goal, measured, isMet } of rows) {
  const verdict = isMet === undefined ? "" : isMet ? "yes" : "**no**"
  console.log(`| ${work} | ${goal} | ${measured} | ${verdict} |`)
}
