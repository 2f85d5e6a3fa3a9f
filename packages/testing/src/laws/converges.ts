import fc from "fast-check"
import type { Fault } from "kubeplan/fake"
import { faults } from "../arbitraries.ts"
import type { Situation } from "../rehearsal/Subject.ts"
import { LawFailure } from "../report/LawViolation.ts"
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

/**
 * A fault that is tried alone is also moved by these numbers of requests, since the retries after
 * the other faults had shifted its position.
 */
const SHIFTS = [0, 1, -1, 2, -2, -3]

/** The faults are injected while `to` is installed or, given `from`, during the change to it. */
const caseOf =
  <Input>(
    to: Situation<Input>,
    drawn: ReadonlyArray<Fault>,
    from?: Situation<Input> | null,
  ): Case<Input> =>
  async (rehearse, withstood) => {
    const calm = await startingFrom(rehearse, from)
    const requests = await unlessChangeFails(!!from, calm.run(to, from ? CHANGE : INSTALL))
    if (!requests) return
    const writes = calm.cluster.requests({ verb: "write" }).length
    const expected = calm.state()

    const check = async (faults: ReadonlyArray<Fault>): Promise<void> => {
      const troubled = await startingFrom(rehearse, from)
      const title = from ? "Change, in a second cluster, to" : "Install, in a second cluster,"
      await troubled.run(to, { title, faults })
      troubled.require(differences(expected, troubled.state()))
    }
    // Wherever it was drawn, a fault must fall within the run.
    const placed = drawn.map((fault) => ({
      ...fault,
      after: (fault.after ?? 0) % Math.max(fault.verb === "write" ? writes : requests.length, 1),
    }))
    try {
      await check(placed)
    } catch (error) {
      // If one of the faults breaks the law by itself, report that, since its trace is shorter.
      for (const fault of error instanceof LawFailure && placed.length > 1 ? placed : []) {
        for (const shift of SHIFTS.filter((it) => fault.after + it >= 0))
          await check([{ ...fault, after: fault.after + shift }])
      }
      throw error
    }
    const phase = from ? "change" : "install"
    await withEachFault({ phase, requests }, withstood, (fault) => check([fault]))
  }

export const converges: Law = {
  numRuns: 25,
  cases: (situation) =>
    fc
      .tuple(situation, faults(), fc.option(situation, { freq: 2 }))
      .map(([to, drawn, from]) => caseOf(to, drawn, from)),
  examples: (all) =>
    withNext(all).flatMap(([a, b]) => [caseOf(a, []), ...(a === b ? [] : [caseOf(b, [], a)])]),
}
