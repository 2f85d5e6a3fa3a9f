import * as Effect from "effect/Effect"
import { applyObjects } from "../apply/applyObjects.ts"
import { waitForObjects } from "../apply/waitForObjects.ts"
import { Cluster } from "../cluster/Cluster.ts"
import { type KubeplanError, messageOf } from "../errors/classify.ts"
import { InvalidPlan, TaskFailed } from "../errors/engine.ts"
import { stringAt, valueAt } from "../object/json.ts"
import type { PlacedTask } from "../plan/model.ts"
import { taskProblem, timeoutProblem } from "../plan/validate.ts"
import { deleteObjects, prune, teardown, toggleOff } from "../remove/tasks.ts"
import { secretValues } from "../secret/values.ts"
import { releaseUnwanted } from "../set/claims.ts"
import type { TaskProgress } from "../status/model.ts"
import { type BuiltInTask, type CustomTask, namedBy, type TaskContext } from "../task/model.ts"
import { done, type Outcome, type Waiting } from "../task/Outcome.ts"
import * as Task from "../task/Task.ts"
import type { Session, TaskRun } from "./Session.ts"
import { withoutSecrets } from "./withoutSecrets.ts"

export function startTask(
  session: Session,
  { task, path }: PlacedTask,
  progress: TaskProgress,
): TaskRun {
  const plan = session.plan.name
  return {
    session,
    path,
    claim: task._tag === "Custom" ? { plan, task: path } : { plan },
    wanted: new Set(),
    jobs: new Map(progress.jobs?.map(({ object, complete }) => [object, { complete }])),
    deleting: new Map(progress.deleting?.map(({ object, uid }) => [object, uid])),
    applied: progress.applied ?? false,
  }
}

export const progressOfRun = ({ applied, jobs, deleting }: TaskRun): TaskProgress => ({
  ...(applied ? { applied } : {}),
  jobs: Array.from(jobs, ([object, { complete }]) => ({ object, complete })),
  deleting: Array.from(deleting, ([object, uid]) => ({ object, uid })),
})

/** One pass of one task. A custom task's requirements come from the caller's context. */
export const execute = (run: TaskRun, { task }: PlacedTask): Effect.Effect<Outcome, unknown> =>
  Effect.suspend(() =>
    task._tag === "Custom"
      ? executeCustom(run, task as CustomTask<unknown, never>)
      : executeBuiltIn(run, task),
  ).pipe(Effect.catchDefect((cause) => Effect.fail(thrownIn(run, cause))))

const thrownIn = ({ session, path }: TaskRun, cause: unknown): TaskFailed =>
  new TaskFailed({
    task: path,
    detail: withoutSecrets(session, messageOf(cause)),
    cause,
    ...(valueAt(cause, "transient") === true ? { transient: true } : {}),
  })

function executeBuiltIn(run: TaskRun, task: BuiltInTask): Effect.Effect<Outcome, KubeplanError> {
  const { store } = run.session
  switch (task._tag) {
    case "Apply":
      return applyObjects(run, task.objects, task.options)
    case "Delete":
      return deleteObjects(run, task.objects, task.options)
    case "Toggle":
      return (task.enabled ? applyObjects : toggleOff)(run, task.objects, task.options)
    case "Wait":
      return waitForObjects(run, task)
    case "Prune":
    case "Teardown":
      if (!store) return Effect.die("validation lets no plan prune without a set")
      return (task._tag === "Prune" ? prune : teardown)(run, store, task.options)
  }
}

const executeCustom = Effect.fnUntraced(function* (
  run: TaskRun,
  task: CustomTask<unknown, never>,
): Effect.fn.Return<Outcome, unknown> {
  const { preview, store, cluster } = run.session
  if (preview && !task.options.preview) {
    preview.uncheckedTasks.push(run.path)
    return done
  }
  const result = yield* Effect.provideService(task.run(contextOf(run)), Cluster, cluster)
  if (stringAt(result, "_tag") === "Waiting") {
    const problem = timeoutProblem((result as Waiting).after)
    return problem ? yield* invalid(run, problem) : (result as Waiting)
  }
  const mayPrune = run.session.tasks.some((placed) => placed.task._tag === "Prune")
  if (store && mayPrune) yield* releaseUnwanted(run, store)
  return done
})

const invalid = ({ path }: TaskRun, problem: string): InvalidPlan =>
  new InvalidPlan({ message: `task "${path}": ${problem}` })

function contextOf(run: TaskRun): TaskContext {
  const { session, path } = run
  const perform = (task: BuiltInTask): Effect.Effect<Outcome, KubeplanError> =>
    Effect.suspend(() => {
      const problem = taskProblem(task, session.namespace)
      if (problem) return Effect.fail(invalid(run, problem))
      for (const value of namedBy(task).flatMap(secretValues)) session.secrets.add(value)
      // The objects may differ from pass to pass, so none of them counts as already sent.
      return executeBuiltIn({ ...run, applied: false }, task)
    })
  return {
    namespace: session.namespace,
    preview: session.preview !== undefined,
    apply: (objects, options) => perform(Task.apply(path, objects, options)),
    delete: (objects, options) => perform(Task.delete(path, objects, options)),
    toggle: (enabled, objects, options) => perform(Task.toggle(path, enabled, objects, options)),
  }
}
