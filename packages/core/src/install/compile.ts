import * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import { ChecksNotPassed } from "../errors/engine.ts"
import { make, serial } from "../plan/build.ts"
import type { AnyItem, Plan } from "../plan/model.ts"
import type { ReadinessChecks } from "../readiness/Readiness.ts"
import type { Timeout } from "../runtime/duration.ts"
import { Warnings } from "../runtime/references.ts"
import type { AnyTask, TaskContext } from "../task/model.ts"
import type { PruneOptions } from "../task/options.ts"
import * as Task from "../task/Task.ts"
import { examine } from "./examine.ts"
import type { CheckReport, CheckTime } from "./Findings.ts"
import type { AnyStep, ErrorOf, RequirementsOf } from "./model.ts"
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
  const problem = optionsProblem(options) ?? stepsProblem(steps) ?? pruneProblem(steps, options)
  const items = problem ? [{ ...Task.apply("steps", []), problem }] : itemsOf([...steps], options)
  return make(name, items) as Plan<ErrorOf<S>, RequirementsOf<S>>
}

function optionsProblem(options: PlanOptions): string | undefined {
  const { mode = "install", ignoreErrors = false, verify = true, prune = false } = options
  if (mode !== "install" && mode !== "upgrade") return 'the mode must be "install" or "upgrade"'
  // The text "false" would switch these on.
  const switches = { ignoreErrors, verify, prune: typeof prune === "object" || prune }
  const [name] = Object.entries(switches).find(([, value]) => typeof value !== "boolean") ?? []
  return name && `${name} must be true or false`
}

/** The engine's own guard cannot tell, since any custom task may apply objects. */
function pruneProblem(steps: ReadonlyArray<AnyStep>, { prune }: PlanOptions): string | undefined {
  if (!prune || (prune !== true && prune.allowEmpty)) return undefined
  return steps.some(({ objects }) => typeof objects === "function" || objects.length > 0)
    ? undefined
    : "no step has objects, so pruning would delete all; if that is meant, pass prune: { allowEmpty: true }"
}

function itemsOf(steps: ReadonlyArray<AnyStep>, options: PlanOptions): ReadonlyArray<AnyItem> {
  const { mode = "install", verify = true, verifyTimeout, prune } = options
  const before = mode === "install" ? "beforeInstall" : "beforeUpgrade"
  const items: Array<AnyItem> = [
    Task.custom(`before-${mode}`, checking(steps, before, options), { preview: true }),
    serial("steps", steps.flatMap(tasksOf)),
  ]
  if (verify)
    items.push(Task.custom("verify", checking(steps, "after", options), { timeout: verifyTimeout }))
  if (prune) items.push(Task.prune("prune", prune === true ? {} : prune))
  return items
}

function tasksOf({ name, objects, options }: AnyStep): ReadonlyArray<AnyTask> {
  if (typeof objects !== "function")
    return objects.length === 0 ? [] : [Task.apply(name, objects, options)]
  const buildAndApply = ({ namespace, apply }: TaskContext) =>
    Effect.flatMap(objects({ namespace }), (built) => apply(built, options))
  return [Task.custom(name, buildAndApply, { preview: true, timeout: options.timeout })]
}

const checking = (steps: ReadonlyArray<AnyStep>, when: CheckTime, options: PlanOptions) =>
  Effect.fnUntraced(function* ({
    namespace,
  }: TaskContext): Effect.fn.Return<void, unknown, unknown> {
    const findings = yield* examine(steps, when, { namespace, readiness: options.readiness })
    if (options.onFindings) options.onFindings(findings)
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
