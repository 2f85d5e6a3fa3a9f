import { describeRef } from "#core"
import { realNow, realTimeout } from "../realTime.ts"
import type { Pass } from "./Journal.ts"
import { LawBroken } from "./LawBroken.ts"
import type { Testbed } from "./Testbed.ts"

/** How long nothing must change, before the cluster counts as being at rest. */
export interface Patience {
  /** Time passes for this long, so that a resync or a discovery check comes. */
  readonly spanMs: number
  /** In one round, every pending timer of the controller fires. This many rounds are waited for. */
  readonly rounds: number
  /** The wait ends early after this many timers, since a controller may poll for ever. */
  readonly wakes: number
}

export const BRIEF: Patience = { spanMs: 0, rounds: 2, wakes: 30 }

/** A timer that is further off than this is not waited for. */
const HORIZON_MS = 3_600_000
/** The cluster's own work, such as a rollout, is waited for through so many of the controller's polls. */
const CLUSTER_WAKES = 2000
const REAL_POLL_MS = 2
const LONG_WAIT_MS = 600_000

const passesOf = ({ running }: Testbed): Pass[] => running.flatMap((it) => [...it.passes.values()])

/**
 * Waits in real time for passes that work outside the cluster, and says whether one made progress.
 */
async function makesProgress(
  testbed: Testbed,
  passes: ReadonlyArray<Pass>,
  isDisturbed: () => boolean,
): Promise<boolean> {
  const { activity } = testbed.journal
  const sleeps = testbed.parts.timeline.dues("sleep").length
  for (const end = realNow() + testbed.setup.hangsAfterMs; realNow() < end;) {
    await new Promise<void>((resolve) => realTimeout(resolve, REAL_POLL_MS))
    const now = passesOf(testbed)
    if (testbed.journal.activity !== activity || passes.some((it) => !now.includes(it))) return true
    if (testbed.parts.timeline.dues("sleep").length > sleeps || isDisturbed()) return true
  }
  return false
}

/**
 * Lets time pass until nothing changes any more, or until the controller has proved restless.
 * While a disturbance lasts, it may be what the controller is waiting for, so the wait is brief.
 */
export async function rest(
  testbed: Testbed,
  usual: Patience,
  isDisturbed: () => boolean,
): Promise<void> {
  const { journal, parts } = testbed
  const { timeline } = parts
  let quiet = { activity: -1, since: 0, wakes: 0, rounds: 0, roundEnd: -Infinity }
  let longWaits = 0
  await testbed.advance(0)
  while (!journal.restless) {
    const now = timeline.now()
    const patience = isDisturbed() ? BRIEF : usual
    if (quiet.activity !== journal.activity)
      quiet = { activity: journal.activity, since: now, wakes: 0, rounds: 0, roundEnd: -Infinity }
    const isNear = (due: number): boolean => due <= quiet.since + HORIZON_MS
    const sleeps = timeline.dues("sleep").filter(isNear)
    const own = timeline.dues("background").filter(isNear)
    if (now >= quiet.roundEnd) {
      quiet.rounds++
      quiet.roundEnd = Math.max(now, ...sleeps)
    }
    const isPatient = quiet.wakes < patience.wakes
    // One owner's polls must not use up the wait for another's longer timer.
    const isFirstRound = quiet.rounds === 1 && quiet.wakes < CLUSTER_WAKES && !isDisturbed()
    const awaitsController =
      sleeps.length > 0 && (isFirstRound || (isPatient && quiet.rounds <= patience.rounds))
    const awaitsCluster =
      own.length > 0 && (journal.isCrashLooping ? isPatient : quiet.wakes < CLUSTER_WAKES)
    const spanEnd =
      isPatient && now < quiet.since + patience.spanMs && quiet.since + patience.spanMs
    const passes = isDisturbed() ? [] : passesOf(testbed)

    if (passes.length > 0 && !awaitsController && !awaitsCluster) {
      if (await makesProgress(testbed, passes, isDisturbed)) {
        await testbed.advance(0)
        continue
      }
      // It may be waiting for a deadline, and its next attempt may go better.
      await testbed.advance(LONG_WAIT_MS)
      const stuck = passesOf(testbed).filter((it) => passes.includes(it) || longWaits > 0)
      longWaits++
      if (stuck.length === 0) continue
      const findings = stuck.map(
        ({ owner, controller }) =>
          `the pass of ${controller} over ${describeRef(owner)} hangs: it has not ended within ` +
          `${testbed.setup.hangsAfterMs / 1000} s of real time and 10 minutes of the cluster's`,
      )
      throw new LawBroken({ law: "responds", findings })
    }
    if (!awaitsController && !awaitsCluster && !spanEnd) return
    quiet.wakes++
    await testbed.advance(Math.max(Math.min(...sleeps, ...own, spanEnd || Infinity) - now, 0))
  }
}
