import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import type { ApplyRequest } from "../../writer/Writer.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import { TaskFailed } from "../../model/errors/engine.ts"
import { thrownBy } from "../../model/errors/thrownBy.ts"
import { cloneJson } from "../../model/object/json.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { describeRef, isSecret, type ObjectRef, type Target } from "../../model/object/ref.ts"
import { waiting, type Waiting } from "../../model/task/Outcome.ts"
import { missingField } from "../../model/value/missingField.ts"
import type { FromNode, ResultNode, Source } from "../../model/value/nodes.ts"
import type { Dependencies } from "../../plan/dependencies.ts"
import type { Known } from "../../tasks/TaskValues.ts"
import type { Freshness, Sources } from "./Sources.ts"
import { sameText, textOf } from "./valueText.ts"

/** What one source gave one task. */
export interface Answer {
  readonly source: Source
  readonly result: Known | Waiting
  /** The object that was read, if one was. */
  readonly object?: KubeObject | undefined
  readonly subject?: ObjectRef | undefined
  readonly isCached: boolean
  /** The value as `textOf` writes it, taken before any `map` function could modify it. */
  readonly text: string | undefined
  /** The identity of the object, or the path of the task, that it was read from. */
  readonly key: string
  /** How often this run had written `key` at the time. */
  readonly writes: number
}

/** An unchanged object counts as the same answer, even if `select` depends on the time. */
export const sameAnswer = (left: Answer, right: Answer): boolean =>
  (left.result._tag === "Waiting"
    ? right.result._tag === "Waiting"
    : sameText(left.text, right.text)) ||
  (left.object !== undefined &&
    left.object.metadata.resourceVersion === right.object?.metadata.resourceVersion)

/** Turns what the sources hold into the answers that values get. */
export class Answers {
  /** The identities of objects that were made from a Secret's values. */
  readonly derivedFromSecrets = new Set<string>()
  /** Under `diff`, the writes that a run would make, by identity. */
  readonly previewed = new Map<string, ApplyRequest>()
  /**
   * Under `diff`, the paths of the tasks that were not run, and the identities of the objects that
   * a task with an unknown value is likely to write.
   */
  readonly unknown = new Set<string>()
  readonly #sources: Sources
  readonly #dependencies: Dependencies
  readonly #isPreview: boolean

  constructor(
    sources: Sources,
    dependencies: Dependencies,
    { preview }: { readonly preview: boolean },
  ) {
    this.#sources = sources
    this.#dependencies = dependencies
    this.#isPreview = preview
  }

  ask(task: string, source: Source, freshness: Freshness): Effect.Effect<Answer, KubeplanError> {
    if (source.op === "result") return this.#result(task, source, freshness)
    if (source.op === "from")
      return Effect.flatMap(this.#sources.locate(source.ref), (it) =>
        this.#selected(task, source, it, freshness),
      )
    return Effect.map(this.#sources.isServed(source.kind, freshness), (isServed) =>
      this.#answer(source, "", known(isServed, false), { isCached: false }),
    )
  }

  #answer(
    source: Source,
    key: string,
    result: Known | Waiting,
    facts: Pick<Answer, "isCached" | "object" | "subject">,
  ): Answer {
    const text = result._tag === "Known" ? textOf(result.value) : undefined
    return { source, result, text, key, writes: this.#sources.writesTo(key), ...facts }
  }

  #result(
    task: string,
    source: ResultNode,
    freshness: Freshness,
  ): Effect.Effect<Answer, KubeplanError> {
    const path = this.#dependencies.producerOf(source) ?? ""
    return Effect.flatMap(this.#sources.result(path, freshness), ({ result, isCached }) => {
      if (this.#isPreview && (!result || this.unknown.has(path)))
        return Effect.succeed(
          this.#answer(source, path, waiting(`the task "${path}" has to run first`), { isCached }),
        )
      if (result)
        return Effect.succeed(
          this.#answer(source, path, known(JSON.parse(result.json), !!result.secret), { isCached }),
        )
      const detail = `the set's record has lost the result of "${path}", which runs only once; change its key to run it again`
      return Effect.fail(new TaskFailed({ task, detail }))
    })
  }

  #selected(
    task: string,
    source: FromNode,
    target: Target,
    freshness: Freshness,
  ): Effect.Effect<Answer, KubeplanError> {
    const { ref, identity } = target
    return Effect.flatMap(this.#sources.object(target, freshness), ({ object, isCached }) => {
      const answer = (result: Known | Waiting): Effect.Effect<Answer> =>
        Effect.succeed(this.#answer(source, identity, result, { object, subject: ref, isCached }))
      const wait = (reason: string): Effect.Effect<Answer> =>
        answer(waiting(`${describeRef(ref)}: ${reason}`, { watch: [ref] }))
      if (this.unknown.has(identity)) return wait("it is made from a value that is not yet known")
      if (!object) return wait("does not exist yet")
      const hidden = isSecret(ref) || this.derivedFromSecrets.has(identity)
      const selected = select(source, object)
      const preview = source.isInternal ? undefined : this.previewed.get(identity)
      if (preview && !isPredictable(source, selected, preview))
        return wait("the server fills it in once the plan has run")
      if (Result.isSuccess(selected) && selected.success !== undefined)
        return answer(known(selected.success, hidden))
      // The function may have made a field's name from a Secret's value.
      const field = hidden ? undefined : missingField(source.select, object)
      if (Result.isSuccess(selected))
        return wait(source.missing ?? `has no ${field ?? "selected value"} yet`)
      const hint =
        field && selected.failure instanceof TypeError
          ? `, which has no ${field} (write ?. to wait for it),`
          : ""
      const what = `the function that selects from ${describeRef(ref)}${hint}`
      return Effect.fail(thrownBy(task, what, selected.failure, hidden))
    })
  }
}

const known = (value: unknown, isSecret: boolean): Known => ({ _tag: "Known", value, isSecret })

/** The function gets a copy, since the object may be the cache's own. */
const select = (source: FromNode, object: KubeObject): Result.Result<unknown, unknown> =>
  Result.try(() => source.select(cloneJson(object)))

/** A dry run makes up an address or a UID. Only what we send, or what is there already, is certain. */
const isPredictable = (
  source: FromNode,
  selected: Result.Result<unknown, unknown>,
  { body, seen }: ApplyRequest,
): boolean =>
  Result.isSuccess(selected) &&
  [body, seen].some((object) => {
    const other = object && select(source, object)
    return (
      other && Result.isSuccess(other) && sameText(textOf(other.success), textOf(selected.success))
    )
  })
