import * as Data from "effect/Data"

/** A template could not be parsed or rendered. Lines and columns count from 1. */
export class TemplateError extends Data.TaggedError("TemplateError")<{
  readonly file: string
  readonly line: number
  readonly column: number
  readonly detail: string
}> {
  override get message(): string {
    return `${this.file}:${this.line}:${this.column}: ${this.detail}`
  }
}

export interface Source {
  readonly file: string
  readonly text: string
}

export function errorAt({ file, text }: Source, offset: number, detail: string): TemplateError {
  const before = text.slice(0, offset)
  const column = offset - before.lastIndexOf("\n")
  return new TemplateError({ file, line: before.split("\n").length, column, detail })
}

/**
 * Thrown by code that does not know where in the template it is; the caller adds the position.
 * Its message describes values by type only, since any of them may be a secret.
 */
export class Refusal extends Error {}
