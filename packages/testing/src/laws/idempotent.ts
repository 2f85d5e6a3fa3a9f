import fc from "fast-check"
import type { Fault, LoggedRequest } from "kubeplan/fake"
import { faults } from "../arbitraries.ts"
import type { Situation } from "../rehearsal/Subject.ts"
import { describeRequest, isAboutRecord } from "../report/Trace.ts"
import { differences } from "../state/comparison.ts"
import { withEachFault } from "./aimedFaults.ts"
import {
  type Case,
  CHANGE,
  INSTALL,
  type Law,
  startingFrom,
  unlessChangeFails,
  withNext,
} from "./Law.ts"

const isChange = ({ changed }: LoggedRequest): boolean => changed

const caseOf =
  <Input>(
    target: Situation<Input>,
    drawn: ReadonlyArray<Fault>,
    from?: Situation<Input> | null,
  ): Case<Input> =>
  async (rehearse, withstood) => {
    const rehearsal = await startingFrom(rehearse, from)
    await rehearsal.diff(target)
    if (!(await unlessChangeFails(!!from, rehearsal.run(target, from ? CHANGE : INSTALL)))) return
    await rehearsal.diff(target)
    const before = rehearsal.state()
    const again = (faults: ReadonlyArray<Fault> = []): Promise<LoggedRequest[]> =>
      rehearsal.run(target, { title: "Run again with", repair: true, faults })
    // The request log is checked, because it shows even a change that `normalize` would hide.
    const requireNone = (changes: ReadonlyArray<LoggedRequest>): void => {
      const writes = new Set(changes.map(describeRequest))
      if (writes.size === 0) return
      rehearsal.require([
        ...differences(before, rehearsal.state()),
        `the second run wrote: ${[...writes].join(", ")}`,
      ])
    }

    let requests = await again()
    const second = requests.filter(isChange)
    // The set's record may change once more, to note what an object's own controller has written.
    if (second.length > 0 && second.every(isAboutRecord)) requests = await again()
    requireNone(requests.filter(isChange))

    const underFaults = async (faults: ReadonlyArray<Fault>): Promise<void> => {
      requireNone((await again(faults)).filter((it) => isChange(it) && !isAboutRecord(it)))
      rehearsal.trace.forgetStep()
    }
    await withEachFault({ phase: "again", requests }, withstood, (fault) => underFaults([fault]))
    const within = (fault: Fault): Fault => ({
      ...fault,
      after: (fault.after ?? 0) % Math.max(requests.length, 1),
    })
    if (drawn.length > 0) await underFaults(drawn.map(within))
  }

export const idempotent: Law = {
  numRuns: 25,
  cases: (situation) =>
    fc
      .tuple(situation, faults(), fc.option(situation, { freq: 2 }))
      .map(([target, drawn, from]) => caseOf(target, drawn, from)),
  examples: (all) =>
    withNext(all).flatMap(([a, b]) => [caseOf(a, []), ...(a === b ? [] : [caseOf(b, [], a)])]),
}
