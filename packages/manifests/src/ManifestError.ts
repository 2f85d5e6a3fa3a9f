import * as Data from "effect/Data"

/** Where something is written. Lines count from 1. */
export interface Source {
  readonly file: string
  readonly line: number
}

/** Input that cannot be read as manifests. It never quotes a value, which could be a secret. */
export class ManifestError extends Data.TaggedError("ManifestError")<{
  readonly file: string
  /** Absent when the trouble is with the file as a whole. */
  readonly line?: number
  readonly detail: string
}> {
  override get message(): string {
    return `${this.file}${this.line === undefined ? "" : `:${this.line}`}: ${this.detail}`
  }
}
