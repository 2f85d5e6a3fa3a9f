import type * as Effect from "effect/Effect"
import type { Cluster } from "../cluster/Cluster.ts"
import { isRecord, stringAt } from "../model/object/json.ts"
import type { Manifest } from "../model/object/KubeObject.ts"
import { checkOptions } from "../model/options/rules.ts"
import { apply, applyKind } from "../tasks/apply/kind.ts"
import type {
  AnyCheck,
  AnyStep,
  ErrorOf,
  RequirementsOf,
  Step,
  StepContext,
  StepOptions,
} from "./model.ts"

interface StepParts<Before, Install, Upgrade, After, E, R> {
  readonly objects?:
    | ReadonlyArray<Manifest>
    | ((context: StepContext) => Effect.Effect<ReadonlyArray<Manifest>, E, R>)
    | undefined
  /** Checked before an install and before an upgrade. */
  readonly before?: ReadonlyArray<Before> | undefined
  readonly beforeInstall?: ReadonlyArray<Install> | undefined
  readonly beforeUpgrade?: ReadonlyArray<Upgrade> | undefined
  /** Checked at the end and by `verify`, besides that the objects exist and are ready. */
  readonly after?: ReadonlyArray<After> | undefined
}

const CHECK_LISTS = ["before", "beforeInstall", "beforeUpgrade", "after"]

/** One part of an install, be it a prerequisite or a workload. `options` are an Apply task's. */
export function step<
  const Before extends AnyCheck = never,
  const Install extends AnyCheck = never,
  const Upgrade extends AnyCheck = never,
  const After extends AnyCheck = never,
  E = never,
  R = never,
>(
  name: string,
  parts: StepParts<Before, Install, Upgrade, After, E, R>,
  options: StepOptions = {},
): Step<
  E | ErrorOf<Before | Install | Upgrade | After>,
  Exclude<R, Cluster> | RequirementsOf<Before | Install | Upgrade | After>
> {
  const malformed = partsProblem(parts)
  const { objects = [], before = [], ...checks } = malformed ? ({} as typeof parts) : parts
  const copied = typeof objects === "function" ? undefined : apply(name, objects)
  const built: AnyStep = {
    _tag: "Step",
    name,
    objects: copied?.objects ?? objects,
    options,
    beforeInstall: [...before, ...(checks.beforeInstall ?? [])],
    beforeUpgrade: [...before, ...(checks.beforeUpgrade ?? [])],
    after: [...(checks.after ?? [])],
    problem: malformed ?? checkOptions(options, applyKind.optionRules).problem ?? copied?.problem,
  }
  return built as Step
}

/** A misspelt list would otherwise be checks that never run. */
function partsProblem(parts: unknown): string | undefined {
  const known = `objects, ${CHECK_LISTS.join(", ")}`
  if (!isRecord(parts)) return `give it an object with any of ${known}`
  for (const [key, list] of Object.entries(parts)) {
    if (key === "objects" || list === undefined) continue
    if (!CHECK_LISTS.includes(key)) return `"${key}" is none of ${known}`
    if (!Array.isArray(list)) return `"${key}" must be an array of checks`
    for (const [index, item] of list.entries()) {
      const problem =
        stringAt(item, "_tag") === "Check"
          ? stringAt(item, "problem")
          : "it is not a check: build one with Install.check"
      if (problem) return `item ${index + 1} of "${key}": ${problem}`
    }
  }
  return undefined
}

export function stepsProblem(steps: ReadonlyArray<AnyStep>): string | undefined {
  if (!Array.isArray(steps as unknown)) return "the steps must be an array"
  const names = new Set<string>()
  for (const [index, item] of steps.entries()) {
    if (stringAt(item, "_tag") !== "Step")
      return `item ${index + 1} is not a step: build one with Install.step`
    if (!stringAt(item, "name")) return `step ${index + 1} needs a name`
    const problem = names.has(item.name) ? "another step has the same name" : item.problem
    if (problem) return `step "${item.name}": ${problem}`
    names.add(item.name)
  }
  return undefined
}
