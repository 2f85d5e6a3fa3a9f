import * as Effect from "effect/Effect"
import type { Desired } from "../../model/apply/Desired.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import { InvalidPlan } from "../../model/errors/engine.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { identityOf, type ObjectRef, refOf } from "../../model/object/ref.ts"
import type { ApplyOptions } from "../../model/task/options.ts"
import type { Waiting } from "../../model/task/Outcome.ts"
import { NO_READS, type Reads } from "../../model/task/Settings.ts"
import {
  canRoll,
  contentNode,
  restartMark,
  restartRefs,
  withRestartMark,
} from "../../model/value/restart.ts"
import type { OpenScope, PlanContext, TaskScope } from "../TaskKind.ts"

export const restartReads = (options: ApplyOptions): Reads =>
  options.restartOn ? { values: restartRefs(options).map(contentNode) } : NO_READS

export const restartProblem = (options: ApplyOptions, { inSet }: PlanContext): string | undefined =>
  options.restartOn?.length && !inSet
    ? "restartOn needs a set or an owner, whose key keeps its mark from revealing a Secret"
    : undefined

const identityIn = (namespace: string, ref: ObjectRef): string =>
  identityOf({ ...ref, namespace: ref.namespace || namespace })

/** Waits for the sources that the task does not bring itself, before anything is written. */
export const awaitRestartSources = Effect.fnUntraced(function* (
  { values, settings, reporter }: TaskScope,
  objects: ReadonlyArray<KubeObject>,
  options: ApplyOptions,
): Effect.fn.Return<Waiting | undefined, KubeplanError> {
  if (!options.restartOn?.length || objects.length === 0) return undefined
  if (!objects.some(canRoll))
    reporter.warn(
      `task "${reporter.path}": restartOn has no effect, since no object has Pods to roll`,
    )
  const own = new Set(objects.map((it) => identityIn(settings.namespace, refOf(it))))
  for (const ref of settings.preview ? [] : restartRefs(options)) {
    if (own.has(identityIn(settings.namespace, ref))) continue
    const content = yield* values.read(contentNode(ref))
    if (content._tag === "Waiting") return content
  }
  return undefined
})

/**
 * Marks the workloads of one stage. By now the record and its key are stored, and the task's own
 * ConfigMaps and Secrets are written, so a crash at any point leads to this same mark.
 */
export const withRestartMarks = Effect.fnUntraced(function* (
  { values, settings, inventory, reporter }: OpenScope,
  stage: ReadonlyArray<Desired>,
): Effect.fn.Return<ReadonlyArray<Desired> | Waiting, KubeplanError> {
  const first = stage.find(({ options, written }) => options.restartOn?.length && canRoll(written))
  if (!first) return stage
  const { sign } = inventory.viewpoint(first.identity, reporter.path)
  if (!sign)
    return yield* new InvalidPlan({ message: `task "${reporter.path}": restartOn needs a set` })
  const contents: Array<readonly [string, unknown]> = []
  let isKnown = true
  for (const ref of restartRefs(first.options)) {
    const content = yield* values.read(contentNode(ref))
    if (content._tag === "Known")
      contents.push([identityIn(settings.namespace, ref), content.value])
    else if (settings.preview) isKnown = false
    else return content
  }
  const mark = isKnown ? restartMark(contents, sign) : "(not yet known)"
  return stage.map((item) =>
    canRoll(item.written) ? { ...item, written: withRestartMark(item.written, mark) } : item,
  )
})
