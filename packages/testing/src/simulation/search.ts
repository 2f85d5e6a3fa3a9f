import { seededRandom } from "#fake"
import { aimedCases, SHARES } from "./cases/aimed.ts"
import type { Case, DisturbanceName, History } from "./cases/Case.ts"
import { type HistoryInputs, plannedHistories, randomHistory } from "./cases/histories.ts"
import { outlineOf, type StepOutline } from "./cases/outline.ts"
import { Queue } from "./cases/Queue.ts"
import { randomDisturbances } from "./cases/random.ts"
import type { Judge } from "./judge/Judge.ts"
import { CaseFailure } from "./judge/Player.ts"
import { OutOfTime } from "./play/Run.ts"

/** The shares of calm histories and of random schedules, beside those of the aimed families. */
const CALM_SHARE = 12
const RANDOM_SHARE = 4
/** A family whose remaining cases have no new target keeps this much of its share. */
const WITHOUT_NEW_TARGETS = 0.2
/** One calm history of each sort comes first, unless these take more than half of the allowance. */
const FIRST_HISTORIES = 7
/**
 * The calm run costs more than a disturbed one, so each random history is used for several
 * schedules.
 */
const SCHEDULES_PER_HISTORY = 8
/** Once every aimed case has been tried, the search ends after this many random ones. */
const ENOUGH_RANDOM_CASES = 100

export interface Limits {
  /** How much of its allowance the check has spent, from 0 to 1, after so many disturbed runs. */
  readonly spent: (runs: number) => number
  /** A disturbed run that is under way is given up once this holds. */
  readonly isTimeUp: () => boolean
  readonly disturbances: ReadonlyArray<DisturbanceName>
  /** The check goes on with random cases until all is spent. */
  readonly spendsAll: boolean
}

export interface Tally {
  calm: number
  aimed: number
  random: number
  untried: number
  /** The disturbances that were asked for, and that no finished run has had. */
  unused: ReadonlyArray<DisturbanceName>
}

/** One way of finding cases. The one that is furthest behind its share of the effort goes next. */
interface Source {
  /** Its share of the effort, which is 0 while it has no case to try. */
  readonly share: () => number
  readonly tryNext: () => Promise<void>
  used: number
}

const usesOnly = (names: ReadonlyArray<DisturbanceName>, { disturbances }: Case): boolean =>
  disturbances.length > 0 &&
  disturbances.every(
    (it) => names.includes(it.is) && (it.is !== "slow" || !it.rival || names.includes("replicas")),
  )

/**
 * Checks a pooled case. If it fails, it is halved until one disturbance is left. A failure that
 * needs several is ignored, since a controller may rightly give up after many errors in a row.
 */
async function checkPooled(judge: Judge, pool: Case, isTimeUp?: () => boolean): Promise<void> {
  try {
    await judge.check(pool, isTimeUp)
  } catch (error) {
    if (!(error instanceof CaseFailure) || error.case.disturbances.length < 2) throw error
    const { history, disturbances } = error.case
    const middle = disturbances.length >> 1
    for (const half of [disturbances.slice(middle), disturbances.slice(0, middle)])
      await checkPooled(judge, { history, disturbances: half })
  }
}

/**
 * Tries calm histories, aimed disturbances and random ones by turns, until all aimed ones have been
 * tried or the allowance is spent.
 *
 * @throws `CaseFailure`
 */
export async function search(judge: Judge, inputs: HistoryInputs, limits: Limits): Promise<Tally> {
  const { player } = judge
  const { disturbances: names } = limits
  const random = seededRandom(String(player.setup.seed), "schedules")
  const tally = { calm: 0, aimed: 0, random: 0 }
  const histories = plannedHistories(inputs)
  const queues = new Map(Object.keys(SHARES).map((family) => [family, new Queue()]))
  const untried = (): number => [...queues.values()].reduce((sum, { size }) => sum + size, 0)
  async function outlined(history: History): Promise<StepOutline[]> {
    tally.calm++
    return outlineOf(await judge.calm(history))
  }

  const unused = new Set(names)
  // One disturbed run is always finished, even if the calm ones have spent the allowance.
  const isEmptySoFar = (): boolean => names.length > 0 && tally.aimed + tally.random === 0
  async function disturb(sort: "aimed" | "random", played: Case, isPooled = false): Promise<void> {
    const isTimeUp = isEmptySoFar() ? undefined : limits.isTimeUp
    try {
      await (isPooled ? checkPooled(judge, played, isTimeUp) : judge.check(played, isTimeUp))
    } catch (error) {
      if (error instanceof OutOfTime) return
      throw error
    }
    tally[sort]++
    for (const { is } of played.disturbances) unused.delete(is)
  }

  const calm: Source = {
    used: 0,
    share: () => (histories.length > 0 ? CALM_SHARE : 0),
    async tryNext() {
      const history = histories.shift() ?? []
      const outline = await outlined(history)
      // Lookalikes copy the objects that exist by then, so a disturbed run would get other ones,
      // and could not be compared.
      if (history.some((step) => step.do === "plantLookalikes")) return
      for (const aimed of aimedCases(history, outline))
        if (usesOnly(names, aimed.case)) queues.get(aimed.family)?.add(aimed)
    },
  }
  const aimed = Object.entries(SHARES).map(([family, share]): Source => {
    const queue = queues.get(family) as Queue
    return {
      used: 0,
      share: () => (queue.hasNewTarget ? share : queue.size > 0 ? share * WITHOUT_NEW_TARGETS : 0),
      async tryNext() {
        const next = queue.take()
        if (next) await disturb("aimed", next.case, next.isPooled)
      },
    }
  })
  let current: { readonly history: History; readonly outline: StepOutline[] } | undefined
  const isRandomWanted = (): boolean =>
    limits.spendsAll || tally.random < ENOUGH_RANDOM_CASES || untried() > 0
  const randomSource: Source = {
    used: 0,
    share: () => (names.length > 0 && isRandomWanted() ? RANDOM_SHARE : 0),
    async tryNext() {
      if (!current || tally.random % SCHEDULES_PER_HISTORY === 0) {
        const history = randomHistory(inputs, random)
        current = { history, outline: await outlined(history) }
      }
      const { history, outline } = current
      await disturb("random", { history, disturbances: randomDisturbances(outline, names, random) })
    },
  }

  for (
    let spent = 0;
    spent < 1 || isEmptySoFar();
    spent = limits.spent(tally.aimed + tally.random)
  ) {
    const isOpening = tally.calm < FIRST_HISTORIES && histories.length > 0 && spent < 0.5
    const [next] = (isOpening ? [calm] : [calm, ...aimed, randomSource])
      .map((source) => ({ source, share: source.share() }))
      .filter(({ share }) => share > 0)
      .sort((left, right) => left.source.used - right.source.used)
    if (!next) break
    const before = player.effort
    await next.source.tryNext()
    next.source.used += (player.effort - before) / next.share
  }
  return { ...tally, untried: untried(), unused: [...unused] }
}
