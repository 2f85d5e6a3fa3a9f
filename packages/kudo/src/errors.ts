import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import { TemplateError } from "./template/TemplateError.ts"

/** A package cannot be read, or asks for something impossible. */
export class PackageError extends Data.TaggedError("PackageError")<{
  readonly file: string
  readonly detail: string
}> {
  override get message(): string {
    return `${this.file}: ${this.detail}`
  }
}

/** A parameter is unknown, missing or invalid. The value is never quoted: it may be a secret. */
export class ParameterError extends Data.TaggedError("ParameterError")<{
  readonly parameter: string
  readonly detail: string
}> {
  override get message(): string {
    return `parameter ${this.parameter}: ${this.detail}`
  }
}

/** The instance's stored state does not allow what was asked, or cannot be read. */
export class InstanceError extends Data.TaggedError("InstanceError")<{
  readonly instance: string
  readonly detail: string
}> {
  override get message(): string {
    return `instance ${this.instance}: ${this.detail}`
  }
}

/** A Pipe, Dummy or KudoOperator task failed. */
export class PackageTaskError extends Data.TaggedError("PackageTaskError")<{
  readonly task: string
  readonly detail: string
  readonly transient: boolean
}> {
  override get message(): string {
    return `task "${this.task}": ${this.detail}`
  }
}

export type KudoError =
  | PackageError
  | ParameterError
  | InstanceError
  | PackageTaskError
  | TemplateError

export const isKudoError = (error: unknown): error is KudoError =>
  [PackageError, ParameterError, InstanceError, PackageTaskError, TemplateError].some(
    (type) => error instanceof type,
  )

/** Brings code that throws these errors into Effect. Anything else that it throws is a defect. */
export const catching = <A>(compute: () => A): Effect.Effect<A, KudoError> =>
  Effect.suspend(() => {
    try {
      return Effect.succeed(compute())
    } catch (error) {
      return isKudoError(error) ? Effect.fail(error) : Effect.die(error)
    }
  })
