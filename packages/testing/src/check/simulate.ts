import { CONTROLLER_LAWS, OPTIONAL_LAWS } from "../report/lawNames.ts"
import { violationOf } from "../report/LawViolation.ts"
import { type Case, decode, DISTURBANCES, encode } from "../simulation/cases/Case.ts"
import { findHistoryInputs } from "../simulation/historyInputs.ts"
import { checkFieldEffects } from "../simulation/judge/fieldEffects.ts"
import { Judge } from "../simulation/judge/Judge.ts"
import { CaseFailure } from "../simulation/judge/Player.ts"
import { realNow } from "../simulation/realTime.ts"
import { search } from "../simulation/search.ts"
import type { Setup } from "../simulation/Setup.ts"
import { shrink } from "../simulation/shrink.ts"
import type { Subject } from "../simulation/Subject.ts"
import type { ControllerCheckOptions } from "./controllerOptions.ts"
import { seedOf } from "./options.ts"
import { refuse, setUp } from "./setup.ts"

/** The requests, passes and changes that a check may spend by default. It is the same on every machine. */
const EFFORT = 20_000
/** On a slow machine, the search ends after this much processor time even if effort is left. */
const MOST_CPU_MS = 7500
/** The part of the allowance that may go into first installations, however many specs there are. */
const SPECS_SHARE = 0.25
/**
 * Shrinking is limited in processor time, so that a busy machine reports the same case. The limit
 * in real time is for a controller that waits.
 */
const SHRINKING = { cpuMs: 2000, realMs: 8000 }

const REPLAY = new RegExp(`^(?:${[...CONTROLLER_LAWS, ...OPTIONAL_LAWS].join("|")}):(-?\\d+):(.+)$`)

export interface ControllerReport {
  readonly seed: number
  /** How many specs worked, and how many were bad. */
  readonly specs: { readonly good: number; readonly bad: number }
  /** How many calm runs there were, and how many disturbed ones of each sort. */
  readonly runs: { readonly calm: number; readonly aimed: number; readonly random: number }
  /** How many aimed disturbances there was no time for. */
  readonly untried: number
}

function cpuMs(): number {
  const { user, system } = process.cpuUsage()
  return (user + system) / 1000
}

function replayOf(text: string): { readonly seed: number; readonly case: Case } {
  const [, seed, encoded = ""] = REPLAY.exec(text) ?? []
  const decoded = decode(encoded) ?? refuse("replay must be the text that a failure gave")
  return { seed: Number(seed), case: decoded }
}

const fits = ({ history }: Case, { specs, owners, optionalCrds }: Setup): boolean =>
  history.every(
    (step) =>
      (!("spec" in step) || specs.has(String(step.spec))) &&
      (!("owner" in step) || step.owner in owners) &&
      (!("crd" in step) || step.crd in optionalCrds),
  )

/** Most tests throw the report away, and would take a thin check for a thorough one. */
const thinCheck = (
  { kind }: Subject,
  { calm, aimed, random }: ControllerReport["runs"],
  unused: ReadonlyArray<string>,
): string =>
  `kubeplan: the check of ${kind.kind} has passed, but its allowance ended after ${calm} calm and ` +
  `${aimed + random} disturbed runs, before any with ${unused.join(", ")}; pass numRuns for a longer search`

/** Checks a controller of either sort against the laws. The caller has validated the options. */
export async function simulate(
  subject: Subject,
  options: ControllerCheckOptions,
): Promise<ControllerReport> {
  const startedAt = cpuMs()
  const replay = options.replay === undefined ? undefined : replayOf(options.replay)
  const seed = replay?.seed ?? seedOf(options)
  const { setup, validate } = setUp(subject, options, seed)
  const judge = new Judge(setup)
  const { numRuns, disturbances = DISTURBANCES } = options
  const cpuSpent = (): number => (cpuMs() - startedAt) / MOST_CPU_MS
  const spent = (runs: number): number =>
    numRuns === undefined ? Math.max(judge.player.effort / EFFORT, cpuSpent()) : runs / numRuns
  try {
    const inputs = await findHistoryInputs(judge, () => spent(0) > SPECS_SHARE)
    const specs = { good: inputs.good.length, bad: inputs.bad.length }
    if (setup.laws.has("usesEveryField")) await checkFieldEffects(judge, inputs.good, validate)
    if (replay) {
      if (!fits(replay.case, setup)) refuse("replay needs the options with which the check failed")
      await judge.check(replay.case)
      const aimed = Math.min(replay.case.disturbances.length, 1)
      return { seed, specs, runs: { calm: 1, aimed, random: 0 }, untried: 0 }
    }
    const spendsAll = numRuns !== undefined
    const limits = { spent, isTimeUp: () => !spendsAll && cpuSpent() >= 1, disturbances, spendsAll }
    const { untried, unused, ...runs } = await search(judge, inputs, limits)
    if (!spendsAll && unused.length > 0) console.warn(thinCheck(subject, runs, unused))
    return { seed, specs, runs, untried }
  } catch (error) {
    if (!(error instanceof CaseFailure)) throw error
    const [cpuEnd, realEnd] = [cpuMs() + SHRINKING.cpuMs, realNow() + SHRINKING.realMs]
    const isTimeUp = (): boolean => cpuMs() > cpuEnd || realNow() > realEnd
    const isFinal = replay || error.law === "usesEveryField"
    const failure = isFinal ? error : await shrink(judge, error, isTimeUp)
    const { law } = failure
    throw violationOf(failure, {
      subject: "controller",
      law,
      replay: `${law}:${seed}:${encode(failure.case)}`,
    })
  }
}
