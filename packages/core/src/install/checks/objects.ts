import * as Effect from "effect/Effect"
import { Cluster, type ClusterService } from "../../cluster/Cluster.ts"
import { describeTerminating } from "../../engine/awaiting.ts"
import { anyServed, locate, resolveKinds, unknownKind } from "../../engine/kinds.ts"
import type { ClusterError } from "../../errors/cluster.ts"
import { FAN_OUT } from "../../live/read.ts"
import { isBuiltIn } from "../../object/kinds.ts"
import type { KubeObject, Manifest } from "../../object/KubeObject.ts"
import { describeRef, groupKindOf, type ObjectRef, refOf } from "../../object/ref.ts"
import { judge, relatedRefs } from "../../readiness/judge.ts"
import type { WaitOptions } from "../../task/options.ts"
import * as Task from "../../task/Task.ts"
import { check, invalidCheck } from "../check.ts"
import * as Findings from "../Findings.ts"
import type { Check, CheckContext } from "../model.ts"

export type Targets = ReadonlyArray<ObjectRef | Manifest>

export interface Sighting {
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
  verdictOn: (sighting: Sighting, context: CheckContext) => Verdict,
  problemOf: (wanted: KubeObject) => string | undefined = () => undefined,
): Check<ClusterError> {
  const { objects, problem = objects.map(problemOf).find(Boolean) } = Task.waitFor("", targets)
  if (problem) return invalidCheck(problem)
  return check(
    Effect.fnUntraced(function* (context) {
      const found: Array<Findings.Findings> = []
      for (const sighting of yield* look(yield* Cluster, objects, context.namespace)) {
        const verdict = verdictOn(sighting, context)
        found.push(Effect.isEffect(verdict) ? yield* verdict : verdict)
      }
      return Findings.merge(found)
    }),
  )
}

/** Single reads only: no refusal is passed over, and the right to get is enough. */
const look = Effect.fnUntraced(function* (
  cluster: ClusterService,
  objects: ReadonlyArray<KubeObject>,
  namespace: string,
): Effect.fn.Return<ReadonlyArray<Sighting>, ClusterError> {
  const resolutionOf = yield* resolveKinds(cluster, objects, { fresh: (it) => !isBuiltIn(it) })
  const lookAt = Effect.fnUntraced(function* (wanted: KubeObject) {
    const served = anyServed(resolutionOf(wanted))
    const ref = served ? locate(refOf(wanted), served, namespace).ref : refOf(wanted)
    const error = (detail: string) => Findings.error(`${describeRef(ref)}: ${detail}`)
    const missing = served
      ? error("it does not exist")
      : Findings.error(unknownKind(ref, resolutionOf(wanted)).message)
    return { wanted, live: served && (yield* cluster.get(ref)), error, missing }
  })
  return yield* Effect.forEach(objects, lookAt, { concurrency: FAN_OUT })
})

export const unlessTerminating = ({ live, error }: Sighting): Findings.Findings =>
  live?.metadata.deletionTimestamp
    ? error(`it ${describeTerminating(live.metadata)}`)
    : Findings.none

/** The objects exist and are not being deleted. */
export const exists = (objects: Targets): Check<ClusterError> =>
  checkEach(objects, (sighting) => (sighting.live ? unlessTerminating(sighting) : sighting.missing))

/** Those of the objects that exist are not being deleted. */
export const notTerminating = (objects: Targets): Check<ClusterError> =>
  checkEach(objects, unlessTerminating)

/** None of the objects exists, at any version. */
export const absent = (objects: Targets): Check<ClusterError> =>
  checkEach(objects, ({ live, error }) => (live ? error("it already exists") : Findings.none))

/** The objects exist and are ready now. */
export const ready = (objects: Targets, options: WaitOptions = {}): Check<ClusterError> =>
  checkEach(
    objects,
    Effect.fnUntraced(function* ({ live, error, missing }, { readiness }) {
      if (!live) return missing
      const cluster = yield* Cluster
      const rules = [options.ready, readiness?.[groupKindOf(live)]].flatMap((it) => it ?? [])
      // A wait can do without a related object that it may not read. A verdict cannot.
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
