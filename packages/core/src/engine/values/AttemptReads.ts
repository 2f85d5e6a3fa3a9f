import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import * as Semaphore from "effect/Semaphore"
import type { KubeplanError } from "../../model/errors/classify.ts"
import { type ClusterError, Conflict } from "../../model/errors/cluster.ts"
import { isInternal, type Source } from "../../model/value/nodes.ts"
import { describeSource } from "../../plan/dependencies.ts"
import type { Wishes } from "../../tasks/TaskValues.ts"
import { type Answer, type Answers, sameAnswer } from "./Answers.ts"
import type { Round } from "./Round.ts"

/** What one attempt of a task has read, and the wishes that it has declared as a result. */
export class AttemptReads {
  readonly path: string
  wishes: Wishes | undefined
  /** It is set once the server has contradicted one of the answers. */
  outdated: Conflict | undefined
  /** The task has waited for another, or a read has failed, so some answers are missing. */
  isPartial = false
  /** The tasks whose wishes this one had to guess, because they had not declared them yet. */
  readonly guessed = new Set<string>()
  readonly #current: Answers
  /** An internal source is a new object on each read, so its key is the identity that it names. */
  readonly #answers = new Map<Source | string, Answer>()
  /** Parallel writes confirm one at a time, so that only the first has to ask the server. */
  readonly #confirming = Semaphore.makeUnsafe(1)

  constructor(path: string, current: Answers) {
    this.path = path
    this.#current = current
  }

  get answers(): ReadonlyArray<Answer> {
    return [...this.#answers.values()]
  }

  add(answer: Answer): void {
    const { source, key } = answer
    this.#answers.set(isInternal(source) ? key : source, answer)
  }

  /** Compares with what the pass knows now. A read that fails counts as a change, so the task runs and reports it. */
  stillHolds(needsCheck: (answer: Answer) => boolean): Effect.Effect<boolean> {
    if (this.#answers.size === 0) return Effect.succeed(true)
    return Effect.gen({ self: this }, function* () {
      for (const answer of this.answers.filter(needsCheck)) {
        const now = yield* Effect.result(
          this.#current.ask(this.path, answer.source, { fresh: false }),
        )
        if (Result.isFailure(now) || !sameAnswer(answer, now.success)) return false
        this.add(now.success)
      }
      return true
    })
  }

  /** Compares with the server, and fails with `Conflict` from the first difference on. */
  confirm(
    needsCheck: (answer: Answer) => boolean,
    round?: Round,
  ): Effect.Effect<void, ClusterError> {
    if (this.#answers.size === 0) return Effect.void
    const confirm = Effect.gen({ self: this }, function* () {
      for (const answer of this.answers.filter(needsCheck)) {
        if (this.outdated) break
        const ask = this.#current.ask(this.path, answer.source, { fresh: true, round })
        const now = yield* Effect.catchIf(ask, isChangedAnswer, () => Effect.undefined)
        if (now && sameAnswer(answer, now)) this.add(now)
        else this.outdated = outdated(this.path, answer)
      }
      if (this.outdated) return yield* this.outdated
    })
    return this.#confirming.withPermit(confirm)
  }
}

/** These errors mean that the answer has changed. Any other means that we could not find out. */
const isChangedAnswer = (error: KubeplanError): error is Exclude<KubeplanError, ClusterError> =>
  error._tag === "TaskFailed" || error._tag === "InvalidRecord"

function outdated(path: string, { source, subject }: Answer): Conflict {
  const kind = source.op === "served" ? source.kind : { apiVersion: "v1", kind: "Secret" }
  const detail = `${subject ? "it" : describeSource(source)} has changed since the task "${path}" read it`
  return new Conflict({ subject: subject ?? kind, detail })
}
