import * as Effect from "effect/Effect"
import {
  type Cluster,
  type KubeplanError,
  type Outcome,
  Plan,
  Task,
  type TaskContext,
} from "kubeplan"
import { speakingForSet } from "#core"
import { type KudoError, PackageTaskError } from "../errors.ts"
import type { DummyTask } from "../package/model.ts"
import type { RenderedChild, RenderedPlan, RenderedTask } from "../render/renderPlan.ts"
import { type ObjectOptions, objectsTask } from "./objectTasks.ts"
import { pipeTask } from "./pipeTask.ts"

export type PackageFailure = KudoError | KubeplanError

export interface CompileOptions extends ObjectOptions {
  readonly hashKey: Uint8Array
  /** One pass of a child instance. */
  readonly advanceChild: (
    child: RenderedChild,
    context: TaskContext,
  ) => Effect.Effect<Outcome, PackageFailure, Cluster>
}

function dummy({
  name,
  done,
  wantErr,
  fatal,
}: DummyTask): Effect.Effect<Outcome, PackageTaskError> {
  if (!wantErr)
    return Effect.succeed(done ? Task.done : Task.waiting("a Dummy task that never finishes"))
  return Effect.fail(
    new PackageTaskError({ task: name, detail: "a Dummy task that fails", transient: !fatal }),
  )
}

/** KUDO lets siblings share a name. A status is keyed by name, so later ones get a number. */
function withUniqueNames<Item, Result>(
  items: ReadonlyArray<Item>,
  nameOf: (item: Item) => string,
  build: (name: string, item: Item) => Result,
): Result[] {
  const counts = new Map<string, number>()
  return items.map((item) => {
    const name = nameOf(item)
    const count = (counts.get(name) ?? 0) + 1
    counts.set(name, count)
    return build(count === 1 ? name : `${name} (${count})`, item)
  })
}

/** A rendered plan as a plan of the engine: phases and steps become groups. */
export function compilePlan(
  rendered: RenderedPlan,
  options: CompileOptions,
): Plan.Plan<PackageFailure> {
  function compile(name: string, task: RenderedTask): Task.Task<PackageFailure> {
    switch (task.kind) {
      case "Dummy":
        return Task.custom(name, dummy(task), { preview: true })
      case "Pipe":
        return pipeTask(name, rendered, task)
      case "KudoOperator":
        return Task.custom(name, (context) => options.advanceChild(task, context), {
          preview: true,
        })
      default:
        return objectsTask(name, rendered, task, options)
    }
  }

  const { strategy, phases = [] } = rendered.operator.plans.get(rendered.name) ?? {}
  const remaining = [...rendered.tasks]
  const nameOf = ({ name }: { readonly name: string }): string => name
  const groups = withUniqueNames(phases, nameOf, (name, phase) => {
    const steps = withUniqueNames(phase.steps, nameOf, (step, { tasks }) =>
      Plan.parallel(
        step,
        withUniqueNames(remaining.splice(0, tasks.length), ({ place }) => place.task, compile),
      ),
    )
    return phase.strategy === "serial" ? Plan.serial(name, steps) : Plan.parallel(name, steps)
  })
  // An instance runs one plan at a time, so an object is not kept just because an earlier plan
  // applied it.
  return speakingForSet(
    Plan.make(rendered.name, groups, {
      strategy: strategy === "serial" ? "serial" : "parallel",
    }),
  )
}
