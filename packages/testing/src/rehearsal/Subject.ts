import type { LawOptions, PlanFor } from "../check/options.ts"
import type { OptionalCrd } from "./OptionalCrds.ts"

/** The plan under test, with the options of its check. */
export interface Subject<Input> {
  readonly planFor: PlanFor<Input>
  readonly options: LawOptions<Input>
  readonly optionalCrds: ReadonlyArray<OptionalCrd>
}

/** An input, and which of the optional CRDs the cluster has if the input leaves a choice. */
export interface Situation<Input> {
  readonly input: Input
  readonly installed: ReadonlyArray<OptionalCrd>
}
