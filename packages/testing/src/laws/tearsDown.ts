import fc from "fast-check"
import type { KubeObject } from "kubeplan"
import { identityOf, refOf } from "#core"
import { isSetRecord, isSpared, nameOf } from "../rehearsal/comparison.ts"
import { CHANGE, INSTALL, type Law } from "./Law.ts"

export const tearsDown: Law = {
  statement: "a teardown leaves nothing but what it spares on purpose",
  numRuns: 25,
  cases: (situation) =>
    fc
      .tuple(fc.option(situation, { freq: 2 }), situation, situation)
      .map(([from, to, { installed }]) => async (rehearse) => {
        const rehearsal = rehearse()
        const before = rehearsal.state()
        const earlier = new Set(rehearsal.cluster.objects().map(({ metadata }) => metadata.uid))
        if (from) await rehearsal.run(from, INSTALL)
        await rehearsal.run(to, from ? CHANGE : INSTALL)
        await rehearsal.tearDown({ input: to.input, installed })
        const isNew = (object: KubeObject): boolean => !before.has(identityOf(refOf(object)))
        const left = [...rehearsal.state().values()].flat().filter(isNew)
        // The record stays for as long as it lists something that was spared.
        const records = rehearsal.cluster
          .objects()
          .filter(isSetRecord)
          .filter((record) => !earlier.has(record.metadata.uid))
        const leaks = left.length > 0 ? left.filter((object) => !isSpared(object)) : records
        rehearsal.require(leaks.map((object) => `${nameOf(object)} is left over`))
      }),
}
