import * as Effect from "effect/Effect"
import { crdsByKind } from "../../model/object/kinds.ts"
import type { Manifest } from "../../model/object/KubeObject.ts"
import { refOf } from "../../model/object/ref.ts"
import { unaddressable } from "../../model/object/segments.ts"
import { DELETE, TASK } from "../../model/options/table.ts"
import { copied, type ObjectTask } from "../../model/task/model.ts"
import type { DeleteTaskOptions, TaskOptions } from "../../model/task/options.ts"
import { NO_READS } from "../../model/task/Settings.ts"
import { withCount } from "../shared/label.ts"
import { removeObjects } from "../shared/removeObjects.ts"
import { opened, type TaskKind } from "../TaskKind.ts"

export type DeleteTask = ObjectTask<"Delete", DeleteTaskOptions>

/** Deletes the objects in the reverse of that order, then waits until they are gone. */
export const deleteObjects = (
  name: string,
  objects: ReadonlyArray<Manifest>,
  options: DeleteTaskOptions & TaskOptions = {},
): DeleteTask => ({ _tag: "Delete", name, options, ...copied(objects) })

export const deleteKind: TaskKind<DeleteTask> = {
  isDynamic: false,
  prunes: false,
  isCustom: false,
  runsOnceInFinalize: false,
  optionRules: { ...DELETE, ...TASK },
  problem: (task) => task.problem ?? unaddressable(task.objects),
  revisionInput: () => false,
  wants: () => [],
  switchesOn: () => [],
  drops: () => [],
  reliesOn: () => [],
  reads: () => NO_READS,
  recordUse: () => "members",
  names: ({ objects }) => objects,
  members: () => [],
  rights({ objects, options }, needs) {
    needs.onRecord("get", "patch")
    needs.toRead(objects)
    for (const object of objects) needs.toDelete(object, options)
  },
  label: ({ objects }) => withCount("delete", objects),
  execute: Effect.fnUntraced(function* ({ objects, options }, given) {
    const scope = yield* opened(given)
    yield* scope.inventory.flush
    const candidates = { refs: objects.map(refOf), ownKinds: new Set(crdsByKind(objects).keys()) }
    return yield* removeObjects(scope, candidates, { cause: "delete", options })
  }),
}
