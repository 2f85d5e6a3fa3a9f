import * as Effect from "effect/Effect"
import { resolveKinds } from "../../live/kinds.ts"
import type { Desired } from "../../model/apply/Desired.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import type { ObjectFailed, TaskFailed } from "../../model/errors/engine.ts"
import { isCrd } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { refOf } from "../../model/object/ref.ts"
import { type Awaited, outcomeOf } from "../../model/task/awaiting.ts"
import type { Outcome } from "../../model/task/Outcome.ts"
import { stillAwaited } from "../shared/ready.ts"
import type { TaskScope } from "../TaskKind.ts"

/** Discovery follows a CRD within a fraction of a second, and no event says when. */
const RECHECK_MS = 100

/** Done once every kind that the task brings is served with the schema just applied. */
export const awaitDefinitions = Effect.fnUntraced(function* (
  scope: TaskScope,
  desired: ReadonlyArray<Desired>,
  objects: {
    readonly before: ReadonlyMap<string, KubeObject>
    readonly after: ReadonlyMap<string, KubeObject>
  },
): Effect.fn.Return<Outcome, ClusterError | ObjectFailed | TaskFailed> {
  const users = desired.filter(({ crd }) => crd !== undefined)
  const needed = new Set(users.map(({ crd }) => crd))
  const crds = desired.filter(({ ref, written }) => isCrd(ref) && needed.has(written))
  const builtInRule = crds.map((crd) => ({ ...crd, options: {} }))
  const unready = yield* stillAwaited(scope, builtInRule, objects.after)
  if (unready.length > 0) return outcomeOf(unready)

  const generation = (from: typeof objects.after, { identity }: Desired): number | undefined =>
    from.get(identity)?.metadata.generation
  const awaited: Array<Awaited> = crds
    .filter((crd) => generation(objects.before, crd) !== generation(objects.after, crd))
    .map(({ ref }) => ({ ref, reason: "its new schema is taking effect" }))
  if (awaited.length === 0) {
    const resolutionOf = yield* resolveKinds(
      scope.reader,
      users.map(({ ref }) => ref),
    )
    for (const { ref, crd } of users) {
      if (!crd || resolutionOf(ref)._tag === "Served" || !needed.delete(crd)) continue
      awaited.push({ ref: refOf(crd), reason: `${ref.apiVersion} is not served yet` })
    }
  }
  return outcomeOf(awaited, RECHECK_MS)
})
