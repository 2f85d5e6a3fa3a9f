import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { type Controller, type Definition, definitionsOf } from "#controller"
import { startLoop } from "../simulation/subjects/loop.ts"
import { type ControllerCheckOptions, controllerOptionsProblem } from "./controllerOptions.ts"
import { crdFor, refuse } from "./setup.ts"
import { type ControllerReport, simulate } from "./simulate.ts"

export type { ControllerReport }

type Controllers = Controller<unknown> | ReadonlyArray<Controller<unknown>>

/**
 * Runs a controller on fake clusters through histories of its owners, first calmly and then with
 * disturbances. It rejects with a `LawViolation` that describes the smallest failing case.
 *
 * Given several controllers, it creates owners of the first one's kind. Given a function, it calls
 * that for every replica, so that a crash loses what the controllers keep in memory.
 */
export async function checkController<Spec = unknown>(
  controllers: Controllers | (() => Controllers),
  options: ControllerCheckOptions<Spec> = {},
): Promise<ControllerReport> {
  options ??= {}
  const problem = controllerOptionsProblem(options)
  if (problem) refuse(problem)
  const make = (): ReadonlyArray<Controller<unknown>> =>
    [typeof controllers === "function" ? controllers() : controllers].flat()
  const found = Effect.runSync(Effect.result(definitionsOf(make(), {}, {})))
  if (Result.isFailure(found)) refuse(found.failure.message)
  const definitions = found.success
  const { kind, crd = crdFor(kind, options), form } = definitions[0] as Definition
  const crds = [...definitions.flatMap((it) => it.crd ?? []), ...(options.crds ?? [])]
  return simulate(
    {
      kind,
      crd,
      resyncMs: Math.max(...definitions.map(({ resyncMs }) => resyncMs)),
      isPlan: form._tag === "Plan",
      start: (client) => startLoop({ controllers: make, layer: options.layer }, client),
    },
    { ...options, crds },
  )
}
