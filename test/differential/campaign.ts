import { nameOf } from "./knownDifferences.ts"
import { Pair } from "./Pair.ts"
import type { RealServer } from "./realServer.ts"
import { type Difference, type Outcome, runSequence } from "./sequence.ts"

/** The real server holds each POST to a new CRD for two seconds, which other lanes can use. */
const LANES = 12

/** Runs the sequences of consecutive seeds, for as long as `more` says so. */
export async function runCampaign(
  real: RealServer,
  firstSeed: number,
  more: (progress: { readonly started: number; readonly compared: number }) => boolean,
  onOutcome: (outcome: Outcome) => void = () => {},
): Promise<Array<Outcome>> {
  const outcomes: Array<Outcome> = []
  const progress = { started: 0, compared: 0 }
  const runLane = async (lane: number) => {
    while (more(progress)) {
      const outcome = await runSequence(new Pair(real), firstSeed + progress.started++, lane)
      progress.compared += outcome.codes.length
      outcomes.push(outcome)
      onOutcome(outcome)
    }
  }
  await Promise.all(Array.from({ length: LANES }, (_, lane) => runLane(lane)))
  return outcomes
}

export const unexplained = ({ differences }: Pick<Outcome, "differences">): Array<Difference> =>
  differences.filter((difference) => !nameOf(difference))

export function tally(keys: ReadonlyArray<string | number>): Record<string, number> {
  const counts: Record<string, number> = {}
  for (const key of keys) counts[key] = (counts[key] ?? 0) + 1
  return counts
}

export function summarise(outcomes: ReadonlyArray<Outcome>) {
  const codes = outcomes.flatMap((outcome) => outcome.codes)
  const kinds = outcomes.map(({ kind }) => kind)
  return {
    operations: codes.length,
    sequences: outcomes.length,
    builtInKinds: new Set(kinds.filter((kind) => kind !== "Thing")).size,
    customKinds: kinds.filter((kind) => kind === "Thing").length,
    watchEvents: outcomes.reduce((sum, { events }) => sum + events, 0),
    codes: tally(codes),
    differences: tally(
      outcomes.flatMap(({ differences }) => differences).map((one) => nameOf(one) ?? "unexplained"),
    ),
  }
}
