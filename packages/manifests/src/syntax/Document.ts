/** One YAML document or top-level JSON value. */
export interface Document {
  readonly value: unknown
  readonly line: number
  /** The line of each entry under a top-level `items`. */
  readonly itemLines: ReadonlyArray<number>
}

/** Thrown where the cause is known but the place is not. The YAML reader adds the place. */
export class Refusal extends Error {}
