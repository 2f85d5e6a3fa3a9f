import * as Data from "effect/Data"
import type { Change, KubeplanError, PlanStatus } from "kubeplan"
import { isTagged } from "../bridge/callBack.ts"

export class EngineClosed extends Data.TaggedError("EngineClosed") {
  override get message(): string {
    return "the engine has been closed"
  }
}

export interface RunProgress {
  /** What the run did before it failed, in the order in which it happened. */
  readonly changes: ReadonlyArray<Change>
  /** The status after its last pass. Give it to a new run, with `retryFailed`, to resume. */
  readonly planStatus: PlanStatus | undefined
}

/** The error that stopped a run. A custom task's own tagged error arrives in the same way. */
export type RunFailure = (KubeplanError | EngineClosed) & RunProgress

export const isRunFailure = (error: unknown): error is RunFailure =>
  isTagged(error) && "changes" in error && "planStatus" in error
