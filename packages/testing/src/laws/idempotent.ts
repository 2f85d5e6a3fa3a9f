import { describeRequest } from "../rehearsal/Trace.ts"
import { differences } from "../rehearsal/comparison.ts"
import { INSTALL, type Law } from "./Law.ts"

export const idempotent: Law = {
  statement: "a second run writes nothing",
  numRuns: 25,
  cases: (situation) =>
    situation.map((target) => async (rehearse) => {
      const rehearsal = rehearse()
      await rehearsal.run(target, INSTALL)
      const before = rehearsal.state()
      const requests = await rehearsal.run(target, { title: "Run again with", repair: true })
      const writes = new Set(requests.filter(({ changed }) => changed).map(describeRequest))
      if (writes.size === 0) return
      rehearsal.require([
        ...differences(before, rehearsal.state()),
        `the second run wrote: ${[...writes].join(", ")}`,
      ])
    }),
}
