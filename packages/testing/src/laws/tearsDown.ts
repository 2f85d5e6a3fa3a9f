import fc from "fast-check"
import type { Fault, LoggedRequest } from "kubeplan/fake"
import { PART_OF } from "#core"
import type { OptionalCrd } from "../rehearsal/OptionalCrds.ts"
import type { Situation } from "../rehearsal/Subject.ts"
import { isSetRecord, isSpared } from "../state/comparison.ts"
import { leftovers } from "../state/findings.ts"
import { withEachFault } from "./aimedFaults.ts"
import { type Case, CHANGE, INSTALL, type Law } from "./Law.ts"

const caseOf =
  <Input>(
    from: Situation<Input> | null,
    to: Situation<Input>,
    installed: ReadonlyArray<OptionalCrd>,
  ): Case<Input> =>
  async (rehearse, withstood) => {
    async function check(faults: ReadonlyArray<Fault>): Promise<LoggedRequest[]> {
      const rehearsal = rehearse()
      const before = rehearsal.state()
      const earlier = new Set(rehearsal.cluster.objects().map(({ metadata }) => metadata.uid))
      if (from) await rehearsal.run(from, INSTALL)
      await rehearsal.run(to, from ? CHANGE : INSTALL)
      const requests = await rehearsal.tearDown({ input: to.input, installed }, faults)
      const after = rehearsal.cluster.objects()
      const records = after.filter((it) => isSetRecord(it) && !earlier.has(it.metadata.uid))
      // The states cannot show a spared member that was there before, or that is not compared.
      const isRecordNeeded = after.some((it) => isSpared(it) && it.metadata.labels?.[PART_OF])
      rehearsal.require(leftovers(before, rehearsal.state(), isRecordNeeded ? [] : records))
      return requests
    }
    const requests = await check([])
    await withEachFault({ phase: "teardown", requests }, withstood, async (fault) => {
      await check([fault])
    })
  }

export const tearsDown: Law = {
  numRuns: 25,
  cases: (situation) =>
    fc
      .tuple(fc.option(situation, { freq: 2 }), situation, situation)
      .map(([from, to, { installed }]) => caseOf(from, to, installed)),
  examples: (all) => all.map((to) => caseOf(null, to, to.installed)),
}
