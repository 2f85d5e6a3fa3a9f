import type { KubeObject } from "kubeplan"
import type { ControllerLawName } from "../../report/lawNames.ts"
import { LawFailure } from "../../report/LawViolation.ts"
import { Trace } from "../../report/Trace.ts"
import { isSetRecord } from "../../state/comparison.ts"
import { harmTo } from "../../state/findings.ts"
import type { Case } from "../cases/Case.ts"
import { LawBroken, type BrokenLaw } from "../play/LawBroken.ts"
import { Run, type RunOptions } from "../play/Run.ts"
import type { Setup } from "../Setup.ts"
import { traceOf } from "./traceOf.ts"
import { describeThrow, failingPasses, isMistake, lostInReplacing } from "./trouble.ts"

/** The cost of making a cluster and starting a replica, in the units of `effort`. */
const EFFORT_OF_A_RUN = 40

/** A law was broken in this case. */
export class CaseFailure extends LawFailure {
  readonly law: ControllerLawName
  readonly case: Case

  constructor({ law, findings }: BrokenLaw, played: Case, trace: Trace) {
    super(findings, trace)
    this.law = law
    this.case = played
  }
}

/** Plays cases, and checks the laws that need no other run to compare with. */
export class Player {
  readonly setup: Setup
  /** The requests, passes and changes so far. It stands for the time spent, and is the same on every machine. */
  effort = 0
  readonly #secrets = new Set<string>()

  constructor(setup: Setup) {
    this.setup = setup
  }

  /** `atRest` is called after each step that has come to rest, and may call `require`. */
  async play(
    played: Case,
    atRest: (run: Run) => Promise<void>,
    options?: RunOptions,
  ): Promise<Run> {
    const run = new Run(this.setup, played, options)
    const { testbed } = run
    // A bad spec may rightly cause a TypeError or SyntaxError, as from `new URL` or `JSON.parse`.
    const hasBadSpec = (): boolean =>
      run.person.situation.owners.some(([, spec]) => this.setup.specs.isDeclaredBad(spec))
    const mistakes = (): string[] =>
      hasBadSpec() ? [] : failingPasses(testbed).filter(isMistake).map(describeThrow)
    try {
      await run.play(async () => {
        if (mistakes().length > 0) await run.restPatiently()
        this.require("responds", mistakes())
        this.require("sparesBystanders", harmTo(testbed.cluster, testbed.bystanders))
        this.require("keepsData", [...new Set(lostInReplacing(testbed))])
        await atRest(run)
      })
      return run
    } catch (error) {
      if (!(error instanceof LawBroken)) throw error
      // Only a deletion that never ends can stop a run for a law that was not asked for.
      if (!this.setup.laws.has(error.brokenLaw.law)) return run
      throw this.failure(run, error.brokenLaw)
    } finally {
      this.effort += EFFORT_OF_A_RUN + testbed.effort
      this.#hideSecretsOf(run)
    }
  }

  require(law: ControllerLawName, findings: ReadonlyArray<string>): void {
    if (findings.length > 0 && this.setup.laws.has(law)) throw new LawBroken({ law, findings })
  }

  failure(run: Run, brokenLaw: BrokenLaw): CaseFailure {
    const trace = traceOf(run.testbed.journal, brokenLaw.findings, new Trace(this.#secrets))
    // The steps and disturbances that were still to come played no part in the failure.
    const history = run.case.history.slice(0, run.step + 1)
    const disturbances = run.case.disturbances.filter(({ step }) => step <= run.step)
    return new CaseFailure(brokenLaw, { history, disturbances }, trace)
  }

  #hideSecretsOf({ testbed: { journal } }: Run): void {
    const all: KubeObject[] = [
      ...journal.live.values(),
      ...journal.changes().map((it) => it.event.object),
    ]
    new Trace(this.#secrets).hide(all.filter((object) => !isSetRecord(object)))
  }
}
