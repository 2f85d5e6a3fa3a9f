import * as Effect from "effect/Effect"
import { Cluster } from "../cluster/Cluster.ts"
import { withOptions } from "../engine/warnings.ts"
import type { RunOptions } from "../model/options.ts"
import { run as runPlan, type RunResult } from "../engine/run.ts"
import type { KubeplanError } from "../model/errors/classify.ts"
import { ChecksNotPassed, InvalidPlan } from "../model/errors/engine.ts"
import { knownOptions } from "../model/options/rules.ts"
import { RUN } from "../model/options/table.ts"
import type { ReadinessChecks } from "../model/readiness/Readiness.ts"
import { plan, type PlanOptions } from "./compile.ts"
import { examine, reportOf } from "./examine.ts"
import type { CheckReport, CheckTime, StepFindings } from "../model/Findings.ts"
import type { AnyStep, ErrorOf, RequirementsOf, Step } from "./model.ts"
import { INSTALL, VERIFY } from "./options.ts"
import { stepsProblem } from "./step.ts"

export interface InstallOptions<E = never, R = never> extends PlanOptions, RunOptions<E, R> {}

export interface InstallResult extends RunResult {
  /** The findings of the checks before and after. They include errors only with `ignoreErrors`. */
  readonly findings: CheckReport
}

export interface VerifyOptions {
  /** Which checks to run. Default: `after`. */
  readonly when?: CheckTime | undefined
  /** For objects that name none. Default: the cluster's. */
  readonly namespace?: string | undefined
  readonly readiness?: ReadinessChecks | undefined
}

/** Runs the steps' plan. Error findings make it fail with `ChecksNotPassed`. */
export const run = <const S extends AnyStep = never, E = never, R = never>(
  name: string,
  steps: ReadonlyArray<S>,
  options: InstallOptions<E, R> = {},
): Effect.Effect<InstallResult, ErrorOf<S> | E | KubeplanError, Cluster | RequirementsOf<S> | R> =>
  withOptions(options, INSTALL, (options) => {
    // A round of checks that is repeated replaces its earlier findings.
    const latest = new Map<string, StepFindings>()
    const onFindings = (findings: CheckReport): unknown => {
      for (const found of findings.steps) latest.set(`${found.when} ${found.step}`, found)
      return options.onFindings?.(findings)
    }
    const all = (): CheckReport => reportOf([...latest.values()])
    const verify = options.verify ?? options.wait !== false
    return runPlan(
      plan(name, steps, { ...options, verify, onFindings }),
      knownOptions(options, RUN),
    ).pipe(
      Effect.map((result) => ({ ...result, findings: all() })),
      Effect.mapError((error) =>
        error instanceof ChecksNotPassed && all().errors.length > 0
          ? new ChecksNotPassed({ findings: all() })
          : error,
      ),
    )
  })

/** Runs one round of checks and changes nothing. Error findings are part of its result. */
export const verify = <const S extends AnyStep = never>(
  steps: ReadonlyArray<S>,
  options: VerifyOptions = {},
): Effect.Effect<CheckReport, ErrorOf<S> | KubeplanError, Cluster | RequirementsOf<S>> =>
  Effect.gen(function* () {
    const {
      when = "after",
      namespace,
      readiness,
    } = yield* withOptions(options, VERIFY, Effect.succeed)
    const problem = stepsProblem(steps)
    if (problem) return yield* new InvalidPlan({ message: problem })
    const context = { namespace: namespace || (yield* Cluster).defaultNamespace, readiness }
    const typed = steps as ReadonlyArray<Step<ErrorOf<S>, RequirementsOf<S>>>
    return yield* examine(typed, when, context)
  }).pipe(Effect.withSpan("kubeplan.verify", {}, { captureStackTrace: false }))
