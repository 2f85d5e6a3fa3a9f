import * as Effect from "effect/Effect"
import * as Findings from "../../model/Findings.ts"
import { Cluster, type ClusterService } from "../../cluster/Cluster.ts"
import { anyServed, locate, resolveKinds, unknownKind } from "../../live/kinds.ts"
import { FAN_OUT } from "../../live/read.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { isBuiltIn } from "../../model/object/kinds.ts"
import type { KubeObject, Manifest } from "../../model/object/KubeObject.ts"
import { describeRef, groupKindOf, type ObjectRef, refOf } from "../../model/object/ref.ts"
import { judge, relatedRefs } from "../../model/readiness/judge.ts"
import { describeTerminating } from "../../model/task/awaiting.ts"
import type { WaitOptions } from "../../model/task/options.ts"
import { waitFor } from "../../tasks/wait/kind.ts"
import { check, invalidCheck, relyingOn } from "../check.ts"
import type { Check, CheckContext } from "../model.ts"

export type Targets = ReadonlyArray<ObjectRef | Manifest>

/** An object that a check names, with what the cluster has under that name. */
interface Lookup {
  readonly wanted: KubeObject
  readonly live: KubeObject | undefined
  /** An error finding that names the object. */
  readonly error: (detail: string) => Findings.Findings
  /** The error finding for when there is no `live`. */
  readonly missing: Findings.Findings
}

type Verdict = Findings.Findings | Effect.Effect<Findings.Findings, ClusterError, Cluster>

/** A check that reads each object and judges it. */
export function checkEach(
  targets: Targets,
  verdictOn: (lookup: Lookup, context: CheckContext) => Verdict,
  problemOf: (wanted: KubeObject) => string | undefined = () => undefined,
): Check<ClusterError> {
  const { objects, problem = objects.map(problemOf).find(Boolean) } = waitFor("", targets)
  if (problem) return invalidCheck(problem)
  return relyingOn(
    objects,
    check(
      Effect.fnUntraced(function* (context) {
        const found: Array<Findings.Findings> = []
        for (const lookup of yield* lookUpAll(yield* Cluster, objects, context.namespace)) {
          const verdict = verdictOn(lookup, context)
          found.push(Effect.isEffect(verdict) ? yield* verdict : verdict)
        }
        return Findings.merge(found)
      }),
    ),
  )
}

/** Reads each object by itself, so that the right to `get` is enough and any refusal is an error. */
const lookUpAll = Effect.fnUntraced(function* (
  cluster: ClusterService,
  objects: ReadonlyArray<KubeObject>,
  namespace: string,
): Effect.fn.Return<ReadonlyArray<Lookup>, ClusterError> {
  const resolutionOf = yield* resolveKinds(cluster, objects, { fresh: (it) => !isBuiltIn(it) })
  const lookUp = Effect.fnUntraced(function* (wanted: KubeObject) {
    const served = anyServed(resolutionOf(wanted))
    const ref = served ? locate(refOf(wanted), served, namespace).ref : refOf(wanted)
    const error = (detail: string) => Findings.error(`${describeRef(ref)}: ${detail}`)
    const missing = served
      ? error("it does not exist")
      : Findings.error(unknownKind(ref, resolutionOf(wanted)).message)
    return { wanted, live: served && (yield* cluster.get(ref)), error, missing }
  })
  return yield* Effect.forEach(objects, lookUp, { concurrency: FAN_OUT })
})

export const unlessTerminating = ({ live, error }: Lookup): Findings.Findings =>
  live?.metadata.deletionTimestamp
    ? error(`it ${describeTerminating(live.metadata)}`)
    : Findings.none

/** The objects exist and are not being deleted. */
export const exists = (objects: Targets): Check<ClusterError> =>
  checkEach(objects, (lookup) => (lookup.live ? unlessTerminating(lookup) : lookup.missing))

/** Those of the objects that exist are not being deleted. */
export const notTerminating = (objects: Targets): Check<ClusterError> =>
  relyingOn([], checkEach(objects, unlessTerminating))

/** None of the objects exists, at any version. */
export const absent = (objects: Targets): Check<ClusterError> =>
  relyingOn(
    [],
    checkEach(objects, ({ live, error }) => (live ? error("it already exists") : Findings.none)),
  )

/** The objects exist and are ready now. */
export const ready = (objects: Targets, options: WaitOptions = {}): Check<ClusterError> =>
  checkEach(
    objects,
    Effect.fnUntraced(function* ({ live, error, missing }, { readiness }) {
      if (!live) return missing
      const cluster = yield* Cluster
      const rules = [options.ready, readiness?.[groupKindOf(live)]].flatMap((it) => it ?? [])
      // Unlike a wait, a check fails if it may not read a related object, since it cannot try
      // later.
      const related = yield* Effect.forEach(relatedRefs(live, rules), (ref) =>
        Effect.catchTag(cluster.get(ref), "UnknownKind", () => Effect.undefined),
      )
      const verdict = judge(
        live,
        related.flatMap((it) => it ?? []),
        rules,
      )
      return verdict.state === "Ready" ? Findings.none : error(verdict.reason)
    }),
  )
