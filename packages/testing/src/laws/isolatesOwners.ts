import fc from "fast-check"
import type { Rehearsal } from "../rehearsal/Rehearsal.ts"
import type { Situation } from "../rehearsal/Subject.ts"
import { differences, isSpared, nameOf } from "../state/comparison.ts"
import { collisions } from "../state/findings.ts"
import { ELSEWHERE } from "../state/fixtures.ts"
import { type Case, INSTALL, type Law, withNext } from "./Law.ts"

const SECOND = { title: `Install, for an owner of the same name in "${ELSEWHERE}",` }

const caseOf =
  <Input>([one, other]: readonly [Situation<Input>, Situation<Input>]): Case<Input> =>
  async (rehearse) => {
    const prepared = async (): Promise<Rehearsal<Input>> => {
      const rehearsal = rehearse()
      await rehearsal.prepareSecondOwner(one, other)
      return rehearsal
    }
    const together = await prepared()
    if (!together.hasSecondOwner) return
    const { installed } = together
    const [first, second] = [
      { ...one, installed },
      { ...other, installed },
    ]
    const alone = await prepared()
    alone.actForSecondOwner()
    await alone.run(second, SECOND)

    await together.run(first, INSTALL)
    const [before, firstOwner] = [together.state(), together.owner]
    together.actForSecondOwner()
    await together.run(second, SECOND)
    const both = together.state()
    together.require([
      ...collisions(firstOwner ? nameOf(firstOwner) : "", before, both),
      ...collisions(alone.owner ? nameOf(alone.owner) : "", alone.state(), both),
    ])
    await together.tearDown(second)
    // What the second owner leaves in its own name is for `tearsDown` to judge.
    const mayRemain = (): boolean => true
    together.require(differences(before, together.state(), { mayRemain, mayDiffer: isSpared }))
  }

export const isolatesOwners: Law = {
  numRuns: 8,
  cases: (situation) => fc.tuple(situation, situation).map(caseOf),
  examples: (all) => withNext(all).map(caseOf),
}
