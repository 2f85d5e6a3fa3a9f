import { constants } from "node:os"
import * as Cause from "effect/Cause"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import { Warnings } from "#core"
import { commandFor } from "./commands/dispatch.ts"
import { tally } from "./output/changes.ts"
import { printReport } from "./output/printReport.ts"
import type { Terminal } from "./output/Terminal.ts"
import { Session } from "./Session.ts"
import { checkCombination } from "./usage/combinations.ts"
import { helpFor, overview } from "./usage/help.ts"
import { type CommandLine, splitCommandLine, toInvocation } from "./usage/invocation.ts"
import { VERSION } from "./version.ts"

class Interrupted extends Data.TaggedError("Interrupted")<{ readonly message: string }> {}

function openSession(line: CommandLine, terminal: Terminal): Session | number {
  const { command, wants } = line
  try {
    const invocation = toInvocation(line)
    checkCombination(invocation)
    return new Session(invocation, terminal)
  } catch (error) {
    const exitCode = printReport(terminal, { error }, { command, json: wants.json })
    terminal.note(...(command ? [`See: kubeplan ${command} --help`] : ["", ...overview()]))
    return exitCode
  }
}

function reportInterruption(session: Session, signal: NodeJS.Signals): number {
  if (session.exitCode !== undefined) return session.exitCode
  const { awaiting, changes } = session.progress
  const sofar = `with ${tally(changes) || "no change"} so far; a request under way may still succeed`
  const where = awaiting ? `while ${awaiting}` : sofar
  session.report({ error: new Interrupted({ message: `stopped by ${signal} ${where}` }) })
  return 128 + constants.signals[signal]
}

/** Carries out a command line and gives the exit code. `stop` is aborted with a signal's name. */
export async function runCli(
  args: ReadonlyArray<string>,
  terminal: Terminal,
  stop: AbortSignal,
): Promise<number> {
  const line = splitCommandLine(args)
  if (line.wants.help || line.wants.version) {
    const help = line.command ? helpFor(line.command) : overview()
    terminal.print(line.wants.help ? help : [VERSION])
    return 0
  }
  const session = openSession(line, terminal)
  if (typeof session === "number") return session

  session.progress.start()
  const work = Effect.suspend(() => commandFor(session)(session)).pipe(
    // By default they are logged, and that would be to standard output.
    Effect.provideService(Warnings, (message) => Effect.sync(() => session.progress.warn(message))),
  )
  const exit = await Effect.runPromiseExit(work, { signal: stop })
  if (Exit.isSuccess(exit)) return session.report(exit.value)
  if (stop.aborted) return reportInterruption(session, stop.reason as NodeJS.Signals)
  return session.report({ error: Cause.squash(exit.cause) })
}
