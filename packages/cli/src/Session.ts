import * as Effect from "effect/Effect"
import { TimedOut } from "kubeplan"
import type { Manifests } from "kubeplan/manifests"
import { printReport } from "./output/printReport.ts"
import { Progress } from "./output/Progress.ts"
import type { Report } from "./output/Report.ts"
import type { Terminal } from "./output/Terminal.ts"
import type { CommandName } from "./usage/commands.ts"
import { parseTimeout } from "./usage/duration.ts"
import type { Flags } from "./usage/flags.ts"
import type { Invocation } from "./usage/invocation.ts"

export type Command = (session: Session) => Effect.Effect<Report, unknown>

/** One run of one command: what was asked, and where the answer goes. */
export class Session {
  readonly command: CommandName
  readonly flags: Flags
  readonly packagePath: string | undefined
  readonly timeoutMs: number
  readonly terminal: Terminal
  readonly progress: Progress
  /** Set once the input is read. */
  sourceOf: Manifests["sourceOf"] = () => undefined
  /** Set by the first report. */
  exitCode: number | undefined

  constructor({ command, flags, packagePath }: Invocation, terminal: Terminal) {
    this.command = command
    this.flags = flags
    this.packagePath = packagePath
    this.timeoutMs = parseTimeout(flags.timeout ?? "5m")
    this.terminal = terminal
    this.progress = new Progress(terminal)
  }

  /** Only the first report is printed. A command that goes on running makes its own, early. */
  report(report: Report): number {
    this.progress.stop()
    const { command, flags, sourceOf } = this
    const context = { command, flags, sourceOf, json: flags.output === "json" }
    const whole = { changes: this.progress.changes, ...report }
    return (this.exitCode ??= printReport(this.terminal, whole, context))
  }

  /** `--timeout` for work that, unlike a run, has no deadline of its own. */
  withinTimeout<A, E, R>(work: Effect.Effect<A, E, R>): Effect.Effect<A, E | TimedOut, R> {
    const awaited = [{ task: this.command, reason: "the cluster did not answer in time" }]
    const orElse = (): Effect.Effect<never, TimedOut> => Effect.fail(new TimedOut({ awaited }))
    return Effect.timeoutOrElse(work, { duration: this.timeoutMs, orElse })
  }
}
