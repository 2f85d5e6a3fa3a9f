import * as Effect from "effect/Effect"
import type { Deletions, Inventory, InventorySource } from "../../inventory/Inventory.ts"
import { FAN_OUT } from "../../live/read.ts"
import type { Reader } from "../../live/Reader.ts"
import { identityOf, type ObjectRef, refOf } from "../../model/object/ref.ts"
import { isInternal, type ValueNode } from "../../model/value/nodes.ts"
import type { TaskValues, Wishes } from "../../tasks/TaskValues.ts"
import type { Writer } from "../../writer/Writer.ts"
import { Answers } from "./Answers.ts"
import { AttemptReads } from "./AttemptReads.ts"
import { currentSettings } from "./currentSettings.ts"
import { Evaluator, type EvaluatorParts } from "./Evaluator.ts"
import { guardedWriter } from "./guardedWriter.ts"
import { Round } from "./Round.ts"
import { Sources } from "./Sources.ts"
import type { Turns } from "./Turns.ts"

interface Parts extends EvaluatorParts {
  readonly reader: Reader
  readonly inventory: InventorySource
}

/** Tracks what each task has read in one `reconcile`, `run` or `diff`, and whether it still holds. */
export class Values {
  /** It is not set under `diff`, which runs the tasks one by one, each after those that it needs. */
  turns: Turns | undefined
  readonly #parts: Parts
  readonly #sources: Sources
  readonly #answers: Answers
  readonly #evaluator: Evaluator
  /** The latest attempt of each task in this pass, by task path. */
  #attempts = new Map<string, AttemptReads>()
  #earlierAttempts = new Map<string, AttemptReads>()
  readonly #rounds = new WeakMap<Deletions, Round>()

  constructor(parts: Parts) {
    const { reader, inventory, settings, dependencies } = parts
    this.#parts = parts
    this.#sources = new Sources(reader, inventory, settings.namespace)
    this.#answers = new Answers(this.#sources, dependencies, settings)
    this.#evaluator = new Evaluator(parts, this.#answers, () => this.turns)
  }

  /** The objects that this pass has read. */
  get watch(): ReadonlyArray<ObjectRef> {
    return [...this.#sources.watched.values()]
  }

  beginPass(): void {
    this.#sources.beginPass()
    for (const entry of this.#attempts) this.#earlierAttempts.set(...entry)
    this.#attempts = new Map()
  }

  /** Learns which members an earlier run has made from a Secret's values. */
  recall(inventory: Inventory): void {
    for (const { ref, isFromSecret } of inventory.members())
      if (isFromSecret) this.#answers.derivedFromSecrets.add(identityOf(ref))
  }

  /** Whether the object is made from a Secret's values, or was until this run. */
  isFromSecret(identity: string): boolean {
    return this.#answers.derivedFromSecrets.has(identity)
  }

  /** Notes that `diff` has not run this task, so that its result counts as unknown. */
  skip(path: string): void {
    this.#answers.unknown.add(path)
  }

  /** Whether the task's last attempt failed because a cache had given it an old answer. */
  wasMisled(path: string): boolean {
    return this.#attempts.get(path)?.outdated !== undefined
  }

  /** Whether all that a task has read in an earlier pass of this run is still the same. */
  isUnchanged(path: string): Effect.Effect<boolean> {
    return Effect.gen({ self: this }, function* () {
      const earlier = this.#earlierAttempts.get(path)
      if (!earlier || earlier.isPartial || earlier.outdated || earlier.guessed.size > 0)
        return false
      for (const answer of earlier.answers)
        if (yield* this.#evaluator.waitForProducer(path, answer.source)) return false
      if (!(yield* earlier.stillHolds(() => true))) return false
      this.#attempts.set(path, earlier)
      return true
    })
  }

  /** Whether the task has guessed the wishes of another task, which has declared them since. */
  hasGuessed(path: string): boolean {
    const guessed = this.#attempts.get(path)?.guessed ?? []
    return [...guessed].some((it) => this.#attempts.get(it)?.wishes)
  }

  /**
   * The tasks that must run again, because another task of this pass has since written what they
   * read, or declared what they guessed.
   */
  readonly outOfDate: Effect.Effect<ReadonlyArray<string>> = Effect.gen(
    { self: this },
    function* () {
      const paths: Array<string> = []
      for (const [path, attempt] of this.#attempts) {
        const holds = yield* attempt.stillHolds(
          ({ key, writes }) => this.#sources.writesTo(key) !== writes,
        )
        if (!holds || this.hasGuessed(path)) paths.push(path)
      }
      return paths
    },
  )

  /** Reads a value for a task that is not running, as it is now. */
  readAhead(path: string, node: ValueNode): ReturnType<Evaluator["readAhead"]> {
    return this.#evaluator.readAhead(new AttemptReads(path, this.#answers), node)
  }

  /** Begins an attempt. Before a write, its writer checks cached answers against the server. */
  forTask(path: string, writer: Writer): { readonly values: TaskValues; readonly writer: Writer } {
    const { settings, inventory } = this.#parts
    const wishesOf = (task: string): Wishes | undefined => this.#attempts.get(task)?.wishes
    const attempt = new AttemptReads(path, this.#answers)
    this.#attempts.set(path, attempt)
    const values: TaskValues = {
      read: (node) =>
        Effect.onError(this.#evaluator.read(attempt, node), () =>
          Effect.sync(() => (attempt.isPartial = true)),
        ),
      declare: (wishes) => this.#declare(attempt, wishes),
      publish: (result) => this.#sources.publish(path, result),
      currentSettings: Effect.suspend(() =>
        currentSettings({ settings, inventory, evaluator: this.#evaluator, wishesOf }, attempt),
      ),
      droppedAmong: (refs) =>
        Effect.map(values.currentSettings, ({ index }) =>
          refs.find((ref) => {
            const roles = new Set(index.mentions(ref).map(({ role }) => role))
            return roles.has("drops") && !roles.has("wants")
          }),
        ),
      confirmWishes: (mark) =>
        Effect.suspend(() => {
          const round = (mark && this.#rounds.get(mark)) ?? new Round()
          if (mark) this.#rounds.set(mark, round)
          return Effect.forEach(
            settings.preview
              ? []
              : [...this.#attempts.values()].filter((it) => it.wishes || it === attempt),
            (it) => it.confirm(({ source }) => !isInternal(source), round),
            { concurrency: FAN_OUT, discard: true },
          )
        }),
    }
    const guarded = guardedWriter(writer, {
      before: Effect.suspend(() =>
        settings.preview ? Effect.void : attempt.confirm(({ isCached }) => isCached),
      ),
      after: (ref) => this.#sources.wrote(ref),
      onChanged: (it) => settings.preview && this.#answers.previewed.set(it.target.identity, it),
    })
    return { values, writer: guarded }
  }

  #declare(attempt: AttemptReads, wishes: Wishes): void {
    attempt.wishes = wishes
    const { unknown, derivedFromSecrets } = this.#answers
    const { namespace } = this.#parts.settings
    for (const ref of wishes.objects.map(refOf)) {
      for (const identity of [
        identityOf({ namespace, ...ref }),
        identityOf({ ...ref, namespace: undefined }),
      ]) {
        if (wishes.role === "unknown") unknown.add(identity)
        if (wishes.isSecret) derivedFromSecrets.add(identity)
      }
    }
  }
}
