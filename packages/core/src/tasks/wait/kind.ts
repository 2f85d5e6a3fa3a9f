import * as Effect from "effect/Effect"
import { locate, resolveKinds, unknownKind } from "../../live/kinds.ts"
import type { Manifest } from "../../model/object/KubeObject.ts"
import { asManifest, groupKindOf, type ObjectRef, refOf } from "../../model/object/ref.ts"
import { unaddressable } from "../../model/object/segments.ts"
import { TASK, WAIT } from "../../model/options/table.ts"
import { outcomeOf } from "../../model/task/awaiting.ts"
import { copied, type ObjectTask } from "../../model/task/model.ts"
import type { TaskOptions, WaitOptions } from "../../model/task/options.ts"
import { NO_READS } from "../../model/task/Settings.ts"
import { withCount } from "../shared/label.ts"
import { type Judged, stillAwaited } from "../shared/ready.ts"
import type { TaskKind } from "../TaskKind.ts"

export type WaitTask = ObjectTask<"Wait", WaitOptions>

/** Waits until objects that someone else creates exist and are ready. */
export function waitFor(
  name: string,
  objects: ReadonlyArray<ObjectRef | Manifest>,
  options: WaitOptions & TaskOptions = {},
): WaitTask {
  const manifests = Array.isArray(objects) ? objects.map(asManifest) : objects
  return { _tag: "Wait", name, options, ...copied(manifests) }
}

export const waitKind: TaskKind<WaitTask> = {
  isDynamic: false,
  prunes: false,
  isCustom: false,
  runsOnceInFinalize: false,
  optionRules: { ...WAIT, ...TASK },
  problem: (task) => task.problem ?? unaddressable(task.objects),
  revisionInput: () => false,
  wants: () => [],
  switchesOn: () => [],
  drops: () => [],
  reliesOn: () => [],
  reads: () => NO_READS,
  recordUse: () => "none",
  names: ({ objects }) => objects,
  members: () => [],
  rights({ objects, options }, needs) {
    needs.toRead(objects)
    for (const object of objects) needs.toAwait(object, options)
  },
  label: ({ objects }) => withCount("wait", objects),
  execute: Effect.fnUntraced(function* ({ objects, options }, scope) {
    const { reader, settings } = scope
    const resolutionOf = yield* resolveKinds(reader, objects)
    const targets: Array<Judged> = []
    for (const ref of objects.map(refOf)) {
      // Under `diff`, nobody has created the objects of a CRD that is still to be applied.
      if (reader.plannedCrds.has(groupKindOf(ref))) continue
      const resolution = resolutionOf(ref)
      if (resolution._tag !== "Served") return yield* unknownKind(ref, resolution)
      targets.push({ ...locate(ref, resolution.served, settings.namespace), options })
    }
    const live = yield* reader.fresh(targets, { needsBody: () => true })
    return outcomeOf(yield* stillAwaited(scope, targets, live))
  }),
}
