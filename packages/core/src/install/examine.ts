import * as Effect from "effect/Effect"
import * as Findings from "../model/Findings.ts"
import type { Cluster } from "../cluster/Cluster.ts"
import { type ClusterError, UnknownKind } from "../model/errors/cluster.ts"
import { InvalidPlan } from "../model/errors/engine.ts"
import { valueAt } from "../model/object/json.ts"
import { removesItself } from "../model/object/kinds.ts"
import { apply } from "../tasks/apply/kind.ts"
import { exists, ready } from "./checks/objects.ts"
import type { CheckContext, Step } from "./model.ts"

/** Runs every step's checks. It goes on after an error finding, and stops when a check fails. */
export const examine = Effect.fnUntraced(function* <E, R>(
  steps: ReadonlyArray<Step<E, R>>,
  when: Findings.CheckTime,
  context: CheckContext,
): Effect.fn.Return<Findings.CheckReport, E | ClusterError | InvalidPlan, R | Cluster> {
  const found: Array<Findings.StepFindings> = []
  for (const step of steps) {
    const results = when === "after" ? [yield* objectsInPlace(step, context)] : []
    for (const { run } of step[when]) results.push(yield* run(context))
    if (!results.every(isResult)) {
      const message = `step "${step.name}": a check must return Findings or nothing`
      return yield* new InvalidPlan({ message })
    }
    // Two checks of one step may well miss the same object.
    const { errors, warnings } = Findings.merge(results.map((result) => result ?? Findings.none))
    found.push({ step: step.name, when, errors: distinct(errors), warnings: distinct(warnings) })
  }
  return reportOf(found)
})

export const reportOf = (steps: ReadonlyArray<Findings.StepFindings>): Findings.CheckReport => ({
  errors: distinct(steps.flatMap(({ step, errors }) => errors.map((it) => `${step}: ${it}`))),
  warnings: distinct(steps.flatMap(({ step, warnings }) => warnings.map((it) => `${step}: ${it}`))),
  steps,
})

const distinct = (messages: ReadonlyArray<string>): ReadonlyArray<string> => [...new Set(messages)]

const isMessages = (value: unknown): boolean =>
  Array.isArray(value) && value.every((item) => typeof item === "string")

/** `false` or a message, returned by mistake, must not pass for a clean result. */
const isResult = (value: unknown): boolean =>
  value === undefined ||
  (isMessages(valueAt(value, "errors")) && isMessages(valueAt(value, "warnings")))

const objectsInPlace = Effect.fnUntraced(function* <E, R>(
  { name, objects, options }: Step<E, R>,
  context: CheckContext,
): Effect.fn.Return<Findings.Findings | void, E | ClusterError | InvalidPlan, R | Cluster> {
  const built = yield* Effect.result(
    typeof objects === "function" ? objects(context) : Effect.succeed(objects),
  )
  if (built._tag === "Failure") {
    if (!(built.failure instanceof UnknownKind)) return yield* Effect.fail(built.failure)
    return Findings.error(built.failure.message)
  }
  const { objects: copies, problem } = apply(name, built.success)
  if (problem) return yield* new InvalidPlan({ message: `step "${name}": ${problem}` })
  const lasting = copies.filter((object) => !removesItself(object))
  return yield* (options.wait === false ? exists(lasting) : ready(lasting, options)).run(context)
})
