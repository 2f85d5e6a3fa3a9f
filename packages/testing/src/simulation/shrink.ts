import { encode } from "./cases/Case.ts"
import { simplerCases } from "./cases/simpler.ts"
import type { Judge } from "./judge/Judge.ts"
import { CaseFailure } from "./judge/Player.ts"

/** The simplest failure that is found before the time is up. It may be one of another law. */
export async function shrink(
  judge: Judge,
  failure: CaseFailure,
  isTimeUp: () => boolean,
): Promise<CaseFailure> {
  const tried = new Set([encode(failure.case)])
  async function simpler({ case: original }: CaseFailure): Promise<CaseFailure | undefined> {
    for (const candidate of simplerCases(original, judge.player.setup.specs)) {
      if (isTimeUp()) break
      if (tried.size === tried.add(encode(candidate)).size) continue
      try {
        await judge.check(candidate)
      } catch (error) {
        if (error instanceof CaseFailure) return error
        throw error
      }
    }
    return undefined
  }
  let simplest = failure
  for (let next = await simpler(simplest); next; next = await simpler(simplest)) simplest = next
  return simplest
}
