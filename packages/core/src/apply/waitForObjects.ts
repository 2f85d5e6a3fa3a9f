import * as Effect from "effect/Effect"
import { outcomeOf } from "../engine/awaiting.ts"
import { locate, resolveKinds, unknownKind } from "../engine/kinds.ts"
import type { TaskRun } from "../engine/Session.ts"
import type { KubeplanError } from "../errors/classify.ts"
import { readLive } from "../live/read.ts"
import { refOf } from "../object/ref.ts"
import type { WaitTask } from "../task/model.ts"
import { done, type Outcome } from "../task/Outcome.ts"
import { type Judged, stillAwaited } from "./ready.ts"

export const waitForObjects = Effect.fnUntraced(function* (
  run: TaskRun,
  { objects, options }: WaitTask,
): Effect.fn.Return<Outcome, KubeplanError> {
  const { cluster, namespace, preview } = run.session
  if (preview) return done
  const resolutionOf = yield* resolveKinds(cluster, objects)
  const targets: Array<Judged> = []
  for (const ref of objects.map(refOf)) {
    const resolution = resolutionOf(ref)
    if (resolution._tag !== "Served") return yield* unknownKind(ref, resolution)
    targets.push({ ...locate(ref, resolution.served, namespace), options })
  }
  const live = yield* readLive(cluster, targets, { needsBody: () => true })
  return outcomeOf(yield* stillAwaited(run, targets, live))
})
