import fc from "fast-check"
import type { LoggedRequest } from "kubeplan/fake"
import { differences } from "../rehearsal/comparison.ts"
import { CHANGE, INSTALL, type Law } from "./Law.ts"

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

export const recovers: Law = {
  statement: "after a crash at any request, the next run ends as if there had been none",
  numRuns: 8,
  cases: (situation) =>
    fc
      .tuple(fc.option(situation, { freq: 2 }), situation, fc.nat(9999))
      .map(([from, to, chance]) => async (rehearse) => {
        const attempt = from ? CHANGE : INSTALL
        const prepared = async (): Promise<ReturnType<typeof rehearse>> => {
          const rehearsal = rehearse()
          if (from) await rehearsal.run(from, INSTALL)
          return rehearsal
        }
        const unbroken = await prepared()
        const requests = await unbroken.run(to, attempt)
        const expected = unbroken.state()
        for (const crashAfter of crashPoints(requests, chance)) {
          const crashed = await prepared()
          await crashed.run(to, { ...attempt, crashAfter })
          await crashed.run(to, { title: "Restart with" })
          crashed.require(differences(expected, crashed.state()))
        }
      }),
}
