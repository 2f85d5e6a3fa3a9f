import * as Data from "effect/Data"
import type { CheckReport } from "../Findings.ts"
import { describeRef, type ObjectRef } from "../object/ref.ts"

/** The plan or its options are malformed. Most such mistakes are found before anything is sent. */
export class InvalidPlan extends Data.TaggedError("InvalidPlan")<{ readonly message: string }> {}

/** The saved status is damaged, or comes from a newer release. */
export class InvalidStatus extends Data.TaggedError("InvalidStatus")<{ readonly detail: string }> {
  override get message(): string {
    return `the saved plan status cannot be read: ${this.detail}`
  }
}

/** The Secret that records a set is damaged, too large, not ours, or from a newer release. */
export class InvalidRecord extends Data.TaggedError("InvalidRecord")<{
  readonly subject: ObjectRef
  readonly detail: string
}> {
  override get message(): string {
    return `${describeRef(this.subject)}: the set's record ${this.detail}`
  }
}

export class OwnedByOther extends Data.TaggedError("OwnedByOther")<{
  readonly subject: ObjectRef
  /** The ApplySet id in the object's `part-of` label. It is empty if the object is in no set. */
  readonly setId: string
  /** The set, controller or Helm release that has the object, in words, if that could be found out. */
  readonly owner?: string | undefined
}> {
  override get message(): string {
    const owner = this.owner ?? (this.setId && `another set (${this.setId})`)
    const detail = owner
      ? `belongs to ${owner}; change it there, or adopt it to take it over`
      : "exists already and is not ours; choose another name, or adopt it to take it over"
    return `${describeRef(this.subject)}: ${detail}`
  }
}

/** A plan with no objects would prune everything, which is more often a mistake than a wish. */
export class EmptyInput extends Data.TaggedError("EmptyInput")<{ readonly count: number }> {
  override get message(): string {
    const remedy = "if that is meant, pass allowEmpty"
    return `the plan names no objects, so pruning would delete all ${this.count} that it applied; ${remedy}`
  }
}

/** The object will not become ready: a failed Job, a passed progress deadline. */
export class ObjectFailed extends Data.TaggedError("ObjectFailed")<{
  readonly subject: ObjectRef
  readonly detail: string
}> {
  override get message(): string {
    return `${describeRef(this.subject)}: ${this.detail}`
  }
}

export class TimedOut extends Data.TaggedError("TimedOut")<{
  readonly awaited: ReadonlyArray<{ readonly task: string; readonly reason: string }>
}> {
  override get message(): string {
    const reasons = this.awaited.map(({ task, reason }) => `task "${task}": ${reason}`)
    return `timed out in ${reasons.join("; ")}`
  }
}

/** A custom task threw, or a saved status records a failure from an earlier process. */
export class TaskFailed extends Data.TaggedError("TaskFailed")<{
  readonly task: string
  readonly detail: string
  readonly cause?: unknown
  /** What was thrown had `transient: true`, so the task is tried again. */
  readonly transient?: true
}> {
  override get message(): string {
    return `task "${this.task}" failed: ${this.detail}`
  }
}

/** The checks of an install all ran, and some of their findings are errors. */
export class ChecksNotPassed extends Data.TaggedError("ChecksNotPassed")<{
  readonly findings: CheckReport
  /** Set while the checks after an install still have time to pass. */
  readonly transient?: true | undefined
}> {
  override get message(): string {
    return `the checks did not pass: ${this.findings.errors.join("; ")}`
  }
}

export type EngineError =
  | ChecksNotPassed
  | InvalidPlan
  | InvalidStatus
  | InvalidRecord
  | OwnedByOther
  | EmptyInput
  | ObjectFailed
  | TimedOut
  | TaskFailed
