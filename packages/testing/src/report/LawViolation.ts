import { type LawName, STATEMENTS } from "./lawNames.ts"
import { abridged, type Trace } from "./Trace.ts"

type AnyLawName = keyof typeof STATEMENTS

/** Ends a case. It carries the trace of the cluster in which the law was broken. */
export class LawFailure extends Error {
  readonly findings: ReadonlyArray<string>
  readonly trace: Trace

  constructor(findings: ReadonlyArray<string>, trace: Trace) {
    super("a law was broken")
    this.findings = findings
    this.trace = trace
  }
}

export interface Counterexample<Law> {
  readonly subject?: "plan" | "controller"
  readonly law: Law
  readonly statement: string
  readonly findings: ReadonlyArray<string>
  readonly trace: ReadonlyArray<string>
  readonly replay: string
}

const MOST_FINDINGS = 8

/** A plan or a controller breaks a law. The message tells the smallest case that was found. */
export class LawViolation<Law extends string = LawName> extends Error {
  override readonly name = "LawViolation"
  readonly _tag = "LawViolation"
  readonly law: Law
  /** Give it as the `replay` option to run just this case. */
  readonly replay: string

  constructor({ subject = "plan", law, statement, findings, trace, replay }: Counterexample<Law>) {
    const indented = (lines: ReadonlyArray<string>): string =>
      lines.map((line) => `  ${line}`).join("\n")
    super(
      [
        `The ${subject} breaks the law "${law}": ${statement}.`,
        indented(abridged(findings, MOST_FINDINGS)),
        `Trace:\n${indented(trace)}`,
        `To run just this case: { replay: "${replay}" }`,
      ].join("\n\n"),
    )
    this.law = law
    this.replay = replay
  }
}

/** The failure as a person may read it, without the values of Secrets. */
export const violationOf = <Law extends AnyLawName>(
  { findings, trace }: LawFailure,
  about: Pick<Counterexample<Law>, "subject" | "law" | "replay">,
): LawViolation<Law> =>
  new LawViolation({
    ...about,
    statement: STATEMENTS[about.law],
    findings: findings.map((finding) => trace.safe(finding)),
    trace: trace.lines(),
  })
