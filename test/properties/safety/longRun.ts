// Plays one history for each seed, and prints the count and the first seeds of each kind of fault.
// Usage: pnpm safety [CASES] [FIRST_SEED] [--shrink]
import { parseArgs } from "node:util"
import { historyOf } from "./histories.ts"
import { play } from "./play.ts"
import { explain, ruleOf } from "./shrink.ts"

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { shrink: { type: "boolean" } },
})
const [cases = 100_000, first = 1] = positionals.map(Number)

// Stack traces of the errors that the fake answers with would cost time, and tell nothing.
Error.stackTraceLimit = 0

const faults = new Map<string, number[]>()
const reached = new Map<string, number>()
const reach = (situation: string) => void reached.set(situation, (reached.get(situation) ?? 0) + 1)
const start = process.cpuUsage()
for (let seed = first; seed < first + cases; seed++) {
  if (seed % 10_000 === 0) console.log(`At seed ${seed}.`)
  const history = historyOf(seed)
  await play(history, reach).catch(async (error) => {
    const rule = ruleOf(error)
    if (!faults.has(rule)) {
      faults.set(rule, [])
      console.log(`Seed ${seed}: ${values.shrink ? `${await explain(history, error)}\n` : rule}`)
    }
    faults.get(rule)!.push(seed)
  })
}
const { user, system } = process.cpuUsage(start)

for (const [rule, seeds] of faults)
  console.log(`${seeds.length} × ${rule}: ${seeds.slice(0, 6).join(" ")}`)
console.log([...reached].map(([situation, count]) => `${situation}: ${count}`).join(", "))
const failed = [...faults.values()].flat().length
const cost = ((user + system) / 1000 / cases).toFixed(1)
console.log(`${failed} of ${cases} cases failed. A case took ${cost} ms of processor time.`)
process.exitCode = failed > 0 ? 1 : 0
