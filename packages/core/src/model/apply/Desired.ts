import type { Viewpoint } from "../decisions/ownership.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import type { Target } from "../object/ref.ts"
import type { ApplyOptions } from "../task/options.ts"
import type { Policy } from "./policy.ts"

/** One object of an Apply task, with all that is settled before the first write. */
export interface Desired extends Target {
  readonly written: KubeObject
  readonly options: ApplyOptions
  readonly policy: Policy
  readonly stage: number
  /** The CRD, applied by the same task, that brings its kind. */
  readonly crd: KubeObject | undefined
  /** The plan also applies an autoscaler for it. */
  readonly isAutoscaled: () => boolean
  /** All that its task and the rest of the plan apply. */
  readonly input: () => ReadonlyArray<KubeObject>
}

export interface WriteViewpoint extends Viewpoint {
  /** Digests text with the set's key. Without a set there is none. */
  readonly sign: ((text: string) => string) | undefined
  /** Another plan, or another task that the plan does not show, applies the object too. */
  readonly isShared: boolean
  /** The task's path, if it may create objects before the record lists them. */
  readonly unlistedTask?: string | undefined
}
