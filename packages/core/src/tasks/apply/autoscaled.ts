import { scaleTargetOf } from "../../model/apply/handover.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import type { Settings, TaskSummary } from "../../model/task/Settings.ts"
import { likelyObjects } from "../../model/value/standIns.ts"

/** Each plan is searched once, and not once for each of its tasks. */
const targetsByPlan = new WeakMap<Settings["tasks"], ReadonlySet<string>>()

/** A task that reads values may bring its autoscaler later, when the replicas are lost already. */
const possibleWants = ({
  wants,
  names,
  reads,
  isDynamic,
}: TaskSummary): ReadonlyArray<KubeObject> =>
  reads.objects ? likelyObjects(reads.objects) : isDynamic ? names : wants

/** Tells by identity whether an autoscaler among these objects, or in the plan, scales an object. */
export function autoscaledBy(
  objects: ReadonlyArray<KubeObject>,
  { tasks, namespace }: Settings,
): (identity: string) => boolean {
  const targetsOf = (all: ReadonlyArray<KubeObject>): ReadonlySet<string> =>
    new Set(all.flatMap((object) => scaleTargetOf(object, namespace) ?? []))
  let inTask: ReadonlySet<string> | undefined
  return (identity) => {
    const inPlan = targetsByPlan.get(tasks) ?? targetsOf(tasks.flatMap(possibleWants))
    targetsByPlan.set(tasks, inPlan)
    inTask ??= targetsOf(objects)
    return inPlan.has(identity) || inTask.has(identity)
  }
}
