import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { readRelated } from "../../live/read.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { ObjectFailed, type TaskFailed } from "../../model/errors/engine.ts"
import { thrownBy } from "../../model/errors/thrownBy.ts"
import { without } from "../../model/object/edit.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import {
  describeRef,
  groupKindOf,
  identityOf,
  isSecret,
  type Target,
} from "../../model/object/ref.ts"
import { judge, relatedRefs } from "../../model/readiness/judge.ts"
import type { Readiness } from "../../model/readiness/Readiness.ts"
import { Warnings } from "../../model/runtime/references.ts"
import type { Awaited } from "../../model/task/awaiting.ts"
import type { WaitOptions } from "../../model/task/options.ts"
import type { TaskScope } from "../TaskKind.ts"

export interface Judged extends Target {
  readonly options: WaitOptions
}

/** What is still awaited among these objects. Every one is judged, so that no failure hides behind a wait. */
export const stillAwaited = Effect.fnUntraced(function* (
  { reader, follower, settings, progress, reporter }: TaskScope,
  targets: ReadonlyArray<Judged>,
  live: ReadonlyMap<string, KubeObject>,
): Effect.fn.Return<ReadonlyArray<Awaited>, ClusterError | ObjectFailed | TaskFailed> {
  const awaited: Array<Awaited> = []
  const related = new Map<string, ReadonlyArray<KubeObject>>()
  const now = yield* Clock.currentTimeMillis

  for (const { ref, identity, options } of targets) {
    const job = progress.jobs.get(identity)
    if (job?.complete) continue
    const stored = live.get(identity)
    const found = stored ?? (job ? yield* follower.finalState(identity) : undefined)
    if (!found) {
      if (job) return yield* new ObjectFailed({ subject: ref, detail: END_UNSEEN })
      awaited.push({ ref, reason: "does not exist yet" })
      continue
    }
    if (stored) follower.remember(identity, stored)
    // Being removed is how such a Job ends, and says nothing of its result.
    const object = job ? without(found, ["metadata", "deletionTimestamp"]) : found
    const checks = [options.ready, settings.readiness?.[groupKindOf(ref)]].flatMap((it) => it ?? [])
    const refs = relatedRefs(object, checks)
    // Many claims ask for the same StorageClass.
    const key = refs.map(identityOf).join()
    const others = related.get(key) ?? (yield* readRelated(reader, refs))
    related.set(key, others)
    const secrets = checks.length > 0 ? [object, ...others].filter(isSecret) : []
    reporter.hide(secrets)
    const verdictOf = (): Readiness => judge(object, others, checks, now)
    const verdict =
      secrets.length === 0
        ? verdictOf()
        : yield* Effect.try({
            try: verdictOf,
            catch: (cause) =>
              thrownBy(reporter.path, `the readiness rule for ${describeRef(ref)}`, cause, true),
          })
    if (verdict.state === "Failed")
      return yield* new ObjectFailed({ subject: ref, detail: verdict.reason })
    if (verdict.state === "InProgress") {
      if (!stored) return yield* new ObjectFailed({ subject: ref, detail: END_UNSEEN })
      awaited.push({ ref, reason: verdict.reason })
      continue
    }
    if (job) progress.jobs.set(identity, { complete: true })
    if (verdict.note) yield* (yield* Warnings)(`${describeRef(ref)}: ${verdict.note}`)
  }
  return awaited
})

const END_UNSEEN =
  "its result is unknown: it was removed before its end was seen, and ttlSecondsAfterFinished removes failed Jobs too"
