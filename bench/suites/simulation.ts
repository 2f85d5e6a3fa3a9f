import { bugs } from "../../test/simulation/bugs/index.ts"
import type { Arena } from "../Arena.ts"
import { type Row, seconds } from "../measure.ts"
import type { CheckResult } from "../workers/simulation.ts"

const MOST_CPU_MS = 10_000

/** Checks each published bug and its twin with the default allowance, in a new process for each seed. */
export async function simulation(arena: Arena): Promise<Array<Row>> {
  const rows: Array<Row> = []
  for (const [name, { report }] of Object.entries(bugs)) {
    for (const isMended of [false, true]) {
      const results: Array<CheckResult> = []
      for (let seed = 1; seed <= arena.rounds; seed++)
        results.push(await arena.runWorker("simulation", { name, isMended, seed }))
      const verdicts = new Set(results.map(({ law }) => law ?? "passes"))
      const slowest = Math.max(...results.map(({ cpuMs }) => cpuMs))
      rows.push({
        work: isMended ? `${report}, mended` : report,
        goal: `${isMended ? "passes" : "is caught"} in < 10 s of CPU`,
        measured: `${[...verdicts].join(", ")}; at most ${seconds(slowest)}`,
        isMet: slowest < MOST_CPU_MS && results.every(({ law }) => !law === isMended),
      })
    }
  }
  return rows
}
