import fc from "fast-check"
import type { Situation } from "../rehearsal/Subject.ts"
import { harmTo } from "../state/findings.ts"
import { LOOKALIKES_TITLE, plantLookalikes } from "../state/fixtures.ts"
import { type Case, CHANGE, INSTALL, type Law, withNext } from "./Law.ts"

const caseOf =
  <Input>([from, { input }]: readonly [Situation<Input>, Situation<Input>]): Case<Input> =>
  async (rehearse) => {
    const rehearsal = rehearse()
    const { cluster } = rehearsal
    const bystanders = rehearsal.bystanders()
    const known = new Set(cluster.objects().map(({ metadata }) => metadata.uid))
    await rehearsal.run(from, INSTALL)
    rehearsal.require(harmTo(cluster, bystanders))

    known.add(rehearsal.owner?.metadata.uid)
    const made = cluster.objects().filter(({ metadata }) => !known.has(metadata.uid))
    bystanders.push(...plantLookalikes(cluster, made, { copiesLabels: true }))
    rehearsal.trace.step(LOOKALIKES_TITLE)

    // Removing a CRD would take the lookalikes with it.
    const to = { input, installed: rehearsal.installed }
    await rehearsal.run(to, { ...CHANGE, repair: true })
    rehearsal.require(harmTo(cluster, bystanders))
    await rehearsal.tearDown({ input, installed: rehearsal.installed })
    rehearsal.require(harmTo(cluster, bystanders))
  }

export const sparesBystanders: Law = {
  numRuns: 25,
  cases: (situation) => fc.tuple(situation, situation).map(caseOf),
  examples: (all) => withNext(all).map(caseOf),
}
