import * as Effect from "effect/Effect"
import { type KubeplanError, messageOf } from "../model/errors/classify.ts"
import { TaskFailed } from "../model/errors/engine.ts"
import { valueAt } from "../model/object/json.ts"
import { SecretSeen, Warnings } from "../model/runtime/references.ts"
import type { Placed } from "../model/task/model.ts"
import type { Outcome } from "../model/task/Outcome.ts"
import type { Progress } from "../model/task/Progress.ts"
import { kindOf, type Task } from "../tasks/table.ts"
import type { Execution } from "./Execution.ts"

/** One pass of one task. What a custom task throws becomes its failure, without Secret values. */
export function execute<E, R>(
  { scopeFor, log, values }: Execution<E, R>,
  { task, path }: Placed<Task<E, R>>,
  progress: Progress,
): Effect.Effect<Outcome, E | KubeplanError, R> {
  const thrown = (cause: unknown): TaskFailed =>
    new TaskFailed({
      task: path,
      detail: messageOf(cause),
      cause,
      ...(valueAt(cause, "transient") === true ? { transient: true } : {}),
    })
  const kind = kindOf(task)
  const attempt = Effect.suspend(() => kind.execute(task, scopeFor(path, progress)))
  // The server has corrected what a cache told the task, so a second attempt starts from the truth.
  const pass = Effect.catch(attempt, (error) => {
    if (!values.wasMisled(path)) return Effect.fail(error)
    progress.applied = false
    progress.wanted.clear()
    return attempt
  })
  const onSeen = (secret: unknown): void => log.hideSecret(secret)
  const discreet = Effect.flatMap(Warnings, (warn) =>
    pass.pipe(
      Effect.provideService(SecretSeen, onSeen),
      Effect.provideService(Warnings, (message) => warn(log.withoutDerived(path, message))),
    ),
  )
  return (kind.isDynamic ? discreet : pass).pipe(
    Effect.catchDefect((cause) => Effect.fail(thrown(cause))),
    Effect.mapError((error) => log.withoutSecrets(error, path)),
  )
}
