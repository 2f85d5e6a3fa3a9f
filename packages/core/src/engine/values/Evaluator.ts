import * as Effect from "effect/Effect"
import { FAN_OUT } from "../../live/read.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import { InvalidPlan } from "../../model/errors/engine.ts"
import { thrownBy } from "../../model/errors/thrownBy.ts"
import type { Placed } from "../../model/task/model.ts"
import { waiting, type Waiting } from "../../model/task/Outcome.ts"
import type { Settings } from "../../model/task/Settings.ts"
import {
  compute,
  isInternal,
  type Source,
  sourcesIn,
  type ValueNode,
} from "../../model/value/nodes.ts"
import { likelyObjects } from "../../model/value/standIns.ts"
import {
  type Dependencies,
  describeSource,
  orderProblem,
  producersIn,
} from "../../plan/dependencies.ts"
import { type AnyTask, kindOf } from "../../tasks/table.ts"
import type { Known } from "../../tasks/TaskValues.ts"
import type { ChangeLog } from "../ChangeLog.ts"
import type { Answers } from "./Answers.ts"
import type { AttemptReads } from "./AttemptReads.ts"
import type { Turns } from "./Turns.ts"

export interface EvaluatorParts {
  readonly tasks: ReadonlyArray<Placed<AnyTask>>
  readonly settings: Settings
  readonly dependencies: Dependencies
  readonly log: ChangeLog
}

/** Works out a value from the answers of its sources, and notes each answer in the task's attempt. */
export class Evaluator {
  readonly #parts: EvaluatorParts
  readonly #answers: Answers
  readonly #turns: () => Turns | undefined
  readonly #likelyProducerOf: Dependencies["producerOf"]

  constructor(parts: EvaluatorParts, answers: Answers, turns: () => Turns | undefined) {
    this.#parts = parts
    this.#answers = answers
    this.#turns = turns
    this.#likelyProducerOf = producersIn(parts.tasks, parts.settings.namespace, (task) => {
      const { objects } = kindOf(task).reads(task)
      return objects ? likelyObjects(objects) : []
    })
  }

  /** Reads one of the task's own values, after the tasks that produce its sources. */
  read(attempt: AttemptReads, node: ValueNode): Effect.Effect<Known | Waiting, KubeplanError> {
    return Effect.gen({ self: this }, function* () {
      const { path } = attempt
      for (const source of sourcesIn([node])) {
        const wait = yield* this.waitForProducer(path, source)
        attempt.isPartial ||= wait !== undefined
        if (wait) return wait
      }
      return yield* this.#evaluate(attempt, node, (source) =>
        this.#refuseLaterProducer(path, source),
      )
    })
  }

  /** Reads another task's value as it is now, without waiting for the producers of its sources. */
  readAhead(attempt: AttemptReads, node: ValueNode): Effect.Effect<Known | Waiting, KubeplanError> {
    return this.#evaluate(attempt, node, () => Effect.void)
  }

  /** In a parallel group, a source is read only after the task that produces it has had its turn. */
  waitForProducer(path: string, source: Source): Effect.Effect<Waiting | undefined> {
    const { dependencies } = this.#parts
    const turns = this.#turns()
    const producer = dependencies.producerOf(source)
    const isDeclared =
      producer !== undefined && producer !== path && dependencies.needs(path, producer)
    if (!turns || !isDeclared) return Effect.undefined
    return Effect.map(turns.hasApplied(producer), (hasApplied) =>
      hasApplied
        ? undefined
        : waiting(`${describeSource(source)}: the task "${producer}" has to bring it first`),
    )
  }

  #evaluate(
    attempt: AttemptReads,
    node: ValueNode,
    onMissing: (source: Source) => Effect.Effect<void, InvalidPlan>,
  ): Effect.Effect<Known | Waiting, KubeplanError> {
    const { log, settings } = this.#parts
    const { path } = attempt
    // A run-once task cannot run again to correct what it made from a stale cache.
    const fresh = !!settings.index.task(path)?.options.once && !settings.preview
    return Effect.gen({ self: this }, function* () {
      const answers = yield* Effect.forEach(
        sourcesIn([node]),
        (it) => this.#answers.ask(path, it, { fresh }),
        { concurrency: FAN_OUT },
      )
      const known = new Map<Source, unknown>()
      const waits: Array<Waiting> = []
      let isSecret = false
      for (const answer of answers) {
        const { source, object, result } = answer
        attempt.add(answer)
        if (object?.kind === "Secret") log.hideSecret(object)
        if (result._tag === "Waiting") {
          if (!object) yield* onMissing(source)
          waits.push(result)
          continue
        }
        known.set(source, result.value)
        isSecret ||= result.isSecret
        if (result.isSecret && !isInternal(source)) log.hideValue(path, result.value)
      }
      if (waits.length > 0) {
        const reasons = new Set(waits.map(({ reason }) => reason))
        return waiting([...reasons].join("; "), { watch: waits.flatMap(({ watch }) => watch) })
      }
      const value = yield* Effect.try({
        try: () => compute(node, (source) => known.get(source)),
        catch: (cause) => thrownBy(path, "the function of a Value.map", cause, isSecret),
      })
      if (isSecret && typeof value === "string") log.hideValue(path, value)
      return { _tag: "Known", value, isSecret } as const
    })
  }

  /**
   * Fails if a missing source would be applied only by a later task. The check of the plan cannot
   * see that when the later task makes its objects from values.
   */
  #refuseLaterProducer(path: string, source: Source): Effect.Effect<void, InvalidPlan> {
    const { dependencies, settings } = this.#parts
    const isUnexplained = source.op === "from" && dependencies.producerOf(source) === undefined
    const producer = isUnexplained ? this.#likelyProducerOf(source) : undefined
    if (producer === undefined || source.op !== "from") return Effect.void
    const isLater = producer === path ? !source.isInternal : dependencies.follows(producer, path)
    const message = `plan "${settings.plan}", ${orderProblem(path, source, producer)}`
    return isLater ? Effect.fail(new InvalidPlan({ message })) : Effect.void
  }
}
