import * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import { guarded } from "../engine/warnings.ts"
import { ChecksNotPassed } from "../model/errors/engine.ts"
import type { CheckReport, CheckTime } from "../model/Findings.ts"
import { checkOptions } from "../model/options/rules.ts"
import type { ReadinessChecks } from "../model/readiness/Readiness.ts"
import type { Timeout } from "../model/runtime/duration.ts"
import { Warnings } from "../model/runtime/references.ts"
import type { PruneOptions } from "../model/task/options.ts"
import { make, serial } from "../plan/build.ts"
import type { AnyItem, Plan } from "../plan/model.ts"
import { apply } from "../tasks/apply/kind.ts"
import type { TaskContext } from "../tasks/custom/context.ts"
import { prune } from "../tasks/prune/kind.ts"
import { checkingTask, custom } from "../tasks/custom/kind.ts"
import type { AnyTask } from "../tasks/table.ts"
import { reliedOnBy } from "./check.ts"
import { examine } from "./examine.ts"
import type { AnyStep, ErrorOf, RequirementsOf } from "./model.ts"
import { INSTALL } from "./options.ts"
import { stepsProblem } from "./step.ts"

export interface PlanOptions {
  /** Chooses the checks that come first. Default: `install`. */
  readonly mode?: "install" | "upgrade" | undefined
  /** Goes on despite error findings. The checks still run, and one that cannot find out still fails. */
  readonly ignoreErrors?: boolean | undefined
  /** `false` leaves out the checks after the install. */
  readonly verify?: boolean | undefined
  /** Repeats the checks after the install for this long, until they find no error. */
  readonly verifyTimeout?: Timeout | undefined
  /** Ends by deleting what an earlier install of this name applied and this one does not. */
  readonly prune?: boolean | PruneOptions | undefined
  /** Readiness rules by kind, for the checks. */
  readonly readiness?: ReadinessChecks | undefined
  /** Called after each round of checks. Without it, findings that stop nothing become warnings. */
  readonly onFindings?: ((findings: CheckReport) => void) | undefined
}

/** An ordinary plan: all checks, then the steps one after another, then all checks again. */
export function plan<const S extends AnyStep = never>(
  name: string,
  steps: ReadonlyArray<S>,
  options: PlanOptions = {},
): Plan<ErrorOf<S>, RequirementsOf<S>> {
  const found = checkOptions(options, INSTALL)
  const problem = found.problem ?? stepsProblem(steps) ?? pruneProblem(steps, options)
  const items = problem ? [{ ...apply("steps", []), problem }] : itemsOf([...steps], options)
  return { ...make(name, items), ...(found.warnings && { warnings: found.warnings }) } as Plan<
    ErrorOf<S>,
    RequirementsOf<S>
  >
}

/**
 * Refuses to prune when no step has objects. The engine's own guard does not apply, because the
 * checks are custom tasks, which might apply objects.
 */
function pruneProblem(steps: ReadonlyArray<AnyStep>, { prune }: PlanOptions): string | undefined {
  if (!prune || (prune !== true && prune.allowEmpty)) return undefined
  return steps.some(({ objects }) => typeof objects === "function" || objects.length > 0)
    ? undefined
    : "no step has objects, so pruning would delete all; if that is meant, pass prune: { allowEmpty: true }"
}

function itemsOf(steps: ReadonlyArray<AnyStep>, options: PlanOptions): ReadonlyArray<AnyItem> {
  const { mode = "install", verify = true, verifyTimeout, prune: pruning } = options
  const before = mode === "install" ? "beforeInstall" : "beforeUpgrade"
  const items: Array<AnyItem> = [
    checkingTask(
      custom(`before-${mode}`, checking(steps, before, options), { preview: true }),
      steps.flatMap(({ after }) => after.flatMap(reliedOnBy)),
    ),
    serial("steps", steps.flatMap(tasksOf)),
  ]
  if (verify)
    items.push(
      checkingTask(
        custom("verify", checking(steps, "after", options), { timeout: verifyTimeout }),
        [],
      ),
    )
  if (pruning) items.push(prune("prune", pruning === true ? {} : pruning))
  return items
}

function tasksOf({ name, objects, options }: AnyStep): ReadonlyArray<AnyTask> {
  if (typeof objects !== "function")
    return objects.length === 0 ? [] : [apply(name, objects, options)]
  const { timeout, ...ofApply } = options
  const buildAndApply = (context: TaskContext) =>
    Effect.flatMap(objects({ namespace: context.namespace }), (built) =>
      context.apply(built, ofApply),
    )
  return [custom(name, buildAndApply, { preview: true, timeout })]
}

const checking = (steps: ReadonlyArray<AnyStep>, when: CheckTime, options: PlanOptions) =>
  Effect.fnUntraced(function* ({
    namespace,
  }: TaskContext): Effect.fn.Return<void, unknown, unknown> {
    const findings = yield* examine(steps, when, { namespace, readiness: options.readiness })
    if (options.onFindings) (yield* guarded("onFindings", options.onFindings))(findings)
    else yield* warnOf(findings, options)
    if (findings.errors.length === 0 || options.ignoreErrors) return
    const hasTime = when === "after" && options.verifyTimeout !== undefined
    return yield* new ChecksNotPassed({ findings, ...(hasTime && { transient: true }) })
  })

const warnOf = Effect.fnUntraced(function* (
  { errors, warnings }: CheckReport,
  { ignoreErrors }: PlanOptions,
): Effect.fn.Return<void, never, Cluster> {
  const warn = yield* Warnings
  for (const message of warnings) yield* warn(message)
  if (ignoreErrors) for (const message of errors) yield* warn(`ignored error: ${message}`)
})
