import * as Data from "effect/Data"

export interface SchemaProblem {
  /** For example `spec.ports[*].name`, or the name of an option. */
  readonly path: string
  /** The cause, and what to do about it. */
  readonly detail: string
}

/** No CRD can be made from a schema or its options. It lists every problem, not only the first. */
export class InvalidSchema extends Data.TaggedError("InvalidSchema")<{
  readonly kind: string
  readonly problems: ReadonlyArray<SchemaProblem>
}> {
  override get message(): string {
    const lines = this.problems.map(({ path, detail }) => `\n  ${path}: ${detail}`)
    return `no CRD can be made for ${this.kind}:${lines.join("")}`
  }
}
