import * as Effect from "effect/Effect"
import { type Awaited, outcomeOf } from "../engine/awaiting.ts"
import { resolveKinds } from "../engine/kinds.ts"
import type { TaskRun } from "../engine/Session.ts"
import type { ClusterError } from "../errors/cluster.ts"
import type { ObjectFailed } from "../errors/engine.ts"
import { isCrd } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { refOf } from "../object/ref.ts"
import type { Outcome } from "../task/Outcome.ts"
import type { Desired } from "./desired.ts"
import { stillAwaited } from "./ready.ts"

/** Discovery follows a CRD within a fraction of a second, and no event says when. */
const RECHECK_MS = 100

/** Done once every kind that the task brings is served with the schema just applied. */
export const awaitDefinitions = Effect.fnUntraced(function* (
  run: TaskRun,
  desired: ReadonlyArray<Desired>,
  objects: {
    readonly before: ReadonlyMap<string, KubeObject>
    readonly after: ReadonlyMap<string, KubeObject>
  },
): Effect.fn.Return<Outcome, ClusterError | ObjectFailed> {
  const users = desired.filter(({ crd }) => crd !== undefined)
  const needed = new Set(users.map(({ crd }) => crd))
  const crds = desired.filter(({ ref, written }) => isCrd(ref) && needed.has(written))
  const builtInRule = crds.map((crd) => ({ ...crd, options: {} }))
  const unready = yield* stillAwaited(run, builtInRule, objects.after)
  if (unready.length > 0) return outcomeOf(unready)

  const generation = (from: typeof objects.after, { identity }: Desired): number | undefined =>
    from.get(identity)?.metadata.generation
  const awaited: Array<Awaited> = crds
    .filter((crd) => generation(objects.before, crd) !== generation(objects.after, crd))
    .map(({ ref }) => ({ ref, reason: "its new schema is taking effect" }))
  if (awaited.length === 0) {
    const resolutionOf = yield* resolveKinds(
      run.session.cluster,
      users.map(({ ref }) => ref),
    )
    for (const { ref, crd } of users) {
      if (!crd || resolutionOf(ref)._tag === "Served" || !needed.delete(crd)) continue
      awaited.push({ ref: refOf(crd), reason: `${ref.apiVersion} is not served yet` })
    }
  }
  return outcomeOf(awaited, RECHECK_MS)
})
