import { Install as Core, type Findings, type Manifest } from "kubeplan"
import { type Awaitable, callBack, type TaggedError } from "../bridge/callBack.ts"
import type { ClusterClient } from "../cluster/ClusterClient.ts"
import { makeClusterClient } from "../cluster/makeClusterClient.ts"

export type Check = Core.Check<TaggedError>
export type Step = Core.Step<TaggedError>

export { Checks, installPlan as plan, Steps } from "#core"

export interface StepContext {
  readonly cluster: ClusterClient
  readonly signal: AbortSignal
  /** Where objects that name no namespace go. */
  readonly namespace: string
}

export interface StepParts {
  /** The objects, or a function that builds them from what the cluster offers. */
  readonly objects?:
    | ReadonlyArray<Manifest>
    | ((context: StepContext) => Awaitable<ReadonlyArray<Manifest>>)
    | undefined
  /** Checked before an install and before an upgrade. */
  readonly before?: ReadonlyArray<Check> | undefined
  readonly beforeInstall?: ReadonlyArray<Check> | undefined
  readonly beforeUpgrade?: ReadonlyArray<Check> | undefined
  /** Checked at the end and by `verify`, besides that the objects exist and are ready. */
  readonly after?: ReadonlyArray<Check> | undefined
}

const asEffect =
  <A>(body: (context: StepContext) => Awaitable<A>) =>
  ({ namespace }: Core.StepContext) =>
    callBack((calls, signal) => body({ cluster: makeClusterClient(calls), signal, namespace }))

/** What it found is its result; no result means nothing. It throws when it cannot find out. */
export const check = (body: (context: StepContext) => Awaitable<Findings.Findings | void>): Check =>
  Core.check(asEffect(body))

/** One part of an install, be it a prerequisite or a workload. `options` are an Apply task's. */
export function step(name: string, parts: StepParts, options?: Core.StepOptions): Step {
  const objects = parts?.objects
  return typeof objects === "function"
    ? Core.step(name, { ...parts, objects: asEffect(objects) }, options)
    : Core.step(name, parts as Omit<StepParts, "objects">, options)
}
