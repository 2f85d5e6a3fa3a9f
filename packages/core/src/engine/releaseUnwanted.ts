import type { Inventory } from "../inventory/Inventory.ts"
import { onceKeyOf } from "../model/status/transitions.ts"
import type { Placed } from "../model/task/model.ts"
import { noteWanted, type Progress } from "../model/task/Progress.ts"
import { type AnyTask, kindOf, wantedBy } from "../tasks/table.ts"

/**
 * For a run-once task that has just run: it lets go of what it applied under an earlier key. A
 * task whose objects are known only as it runs does that itself.
 */
export function releaseUnwanted(
  inventory: Inventory,
  { task, path }: Placed<AnyTask>,
  { progress, namespace }: { readonly progress: Progress; readonly namespace: string },
): void {
  if (kindOf(task).isDynamic) return
  noteWanted(progress, wantedBy(task), namespace)
  inventory.releaseAllBut(path, progress.wanted, onceKeyOf(task.options))
}
