import type { KubeObject } from "../../model/object/KubeObject.ts"
import { done, type Outcome, type Waiting } from "../../model/task/Outcome.ts"
import type { TaskScope } from "../TaskKind.ts"

/** How a task ends while a value is not known. A run waits. A diff says so, and goes on. */
export function notYetKnown(
  { settings, reporter, values }: TaskScope,
  wait: Waiting,
  likely: () => ReadonlyArray<KubeObject>,
): Outcome {
  if (!settings.preview) return wait
  reporter.unchecked(wait.reason)
  values.declare({ objects: likely(), role: "unknown" })
  return done
}
