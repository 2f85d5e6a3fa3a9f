import type { LawName } from "./options.ts"

export interface Counterexample {
  readonly law: LawName
  readonly statement: string
  readonly findings: ReadonlyArray<string>
  readonly trace: ReadonlyArray<string>
  readonly replay: string
}

const MOST_FINDINGS = 8

export const abridged = (lines: ReadonlyArray<string>, most: number): ReadonlyArray<string> =>
  lines.length > most + 1 ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines

/** A plan breaks a law. The message tells the smallest case that was found. */
export class LawViolation extends Error {
  override readonly name = "LawViolation"
  readonly _tag = "LawViolation"
  readonly law: LawName
  /** Give it as the `replay` option to run just this case. */
  readonly replay: string

  constructor({ law, statement, findings, trace, replay }: Counterexample) {
    const indented = (lines: ReadonlyArray<string>): string =>
      lines.map((line) => `  ${line}`).join("\n")
    super(
      [
        `The plan breaks the law "${law}": ${statement}.`,
        indented(abridged(findings, MOST_FINDINGS)),
        `Trace:\n${indented(trace)}`,
        `To run just this case: { replay: "${replay}" }`,
      ].join("\n\n"),
    )
    this.law = law
    this.replay = replay
  }
}
