import fc from "fast-check"
import type { LoggedRequest } from "kubeplan/fake"
import type { Situation } from "../rehearsal/Subject.ts"
import { differences } from "../state/comparison.ts"
import { pairsOf } from "../state/pairs.ts"
import { type Case, CHANGE, INSTALL, type Law, startingFrom } from "./Law.ts"

const MOST_CRASHES = 50

/**
 * A crash after a read leaves the cluster as the write before it did. So every write is tried,
 * and one request of any sort; of a very long run, an even sample of the writes.
 */
function crashPoints(requests: ReadonlyArray<LoggedRequest>, chance: number): number[] {
  const writes = requests.flatMap(({ changed }, index) => (changed ? [index + 1] : []))
  const stride = Math.ceil(writes.length / MOST_CRASHES)
  const sample = writes.filter((_, index) => index % stride === chance % stride)
  return requests.length === 0 ? [] : [...new Set([...sample, (chance % requests.length) + 1])]
}

const caseOf =
  <Input>(from: Situation<Input> | null, to: Situation<Input>, chance: number): Case<Input> =>
  async (rehearse) => {
    const attempt = from ? CHANGE : INSTALL
    const unbroken = await startingFrom(rehearse, from)
    const requests = await unbroken.run(to, attempt)
    const expected = unbroken.state()
    for (const crashAfter of crashPoints(requests, chance)) {
      const crashed = await startingFrom(rehearse, from)
      await crashed.run(to, { ...attempt, crashAfter })
      await crashed.run(to, { title: "Restart with" })
      crashed.require(differences(expected, crashed.state()))
    }
  }

export const recovers: Law = {
  numRuns: 8,
  cases: (situation) =>
    fc
      .tuple(fc.option(situation, { freq: 2 }), situation, fc.nat(9999))
      .map(([from, to, chance]) => caseOf(from, to, chance)),
  examples: (all) => [
    ...all.map((to) => caseOf(null, to, 0)),
    ...pairsOf(all).map(([from, to]) => caseOf(from, to, 0)),
  ],
}
