import { Pair } from "./Pair.ts"
import type { RealServer } from "./realServer.ts"
import { type Outcome, runSequence } from "./sequence.ts"

/** The real server holds each POST to a new CRD for two seconds, which other lanes can use. */
const LANES = 12

/** Runs the sequences of consecutive seeds until enough operations have been compared. */
export async function runCampaign(
  real: RealServer,
  { firstSeed, operations }: { readonly firstSeed: number; readonly operations: number },
  onOutcome: (outcome: Outcome) => void = () => {},
): Promise<Array<Outcome>> {
  const outcomes: Array<Outcome> = []
  let [seed, compared] = [firstSeed, 0]
  const runLane = async (lane: number) => {
    while (compared < operations) {
      const outcome = await runSequence(new Pair(real), seed++, lane)
      compared += outcome.codes.length
      outcomes.push(outcome)
      onOutcome(outcome)
    }
  }
  await Promise.all(Array.from({ length: Math.min(LANES, operations) }, (_, lane) => runLane(lane)))
  return outcomes
}

export function summarise(outcomes: ReadonlyArray<Outcome>) {
  const codes: Record<number, number> = {}
  for (const code of outcomes.flatMap((outcome) => outcome.codes))
    codes[code] = (codes[code] ?? 0) + 1
  return {
    operations: Object.values(codes).reduce((sum, count) => sum + count, 0),
    sequences: outcomes.length,
    builtInKinds: new Set(outcomes.map(({ kind }) => kind).filter((kind) => kind !== "Thing")).size,
    definitions: outcomes.filter(({ kind }) => kind === "Thing").length,
    watchEvents: outcomes.reduce((sum, { events }) => sum + events, 0),
    codes,
    differences: outcomes.flatMap(({ differences }) => differences).length,
  }
}
