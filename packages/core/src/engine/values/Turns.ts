import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import type { TaskStatus } from "../../model/status/model.ts"

/** Lets a task wait, within one walk of the plan, until another has had its turn. */
export class Turns {
  readonly #turns = new Map<string, Deferred.Deferred<TaskStatus | undefined>>()

  /** Call it when the walk has visited the task, or will not reach it. */
  pass(path: string, status: TaskStatus | undefined): void {
    Deferred.doneUnsafe(this.#turnOf(path), Effect.succeed(status))
  }

  /** Whether the task has sent its objects, though they may not be ready yet. */
  hasApplied(path: string): Effect.Effect<boolean> {
    return Effect.map(
      Deferred.await(this.#turnOf(path)),
      (status) => status?.state === "Done" || (status?.state === "Waiting" && !!status.applied),
    )
  }

  #turnOf(path: string): Deferred.Deferred<TaskStatus | undefined> {
    const turn = this.#turns.get(path) ?? Deferred.makeUnsafe<TaskStatus | undefined>()
    this.#turns.set(path, turn)
    return turn
  }
}
