import { changeLines } from "./changes.ts"
import { describeFailure, exitCodeOf, type FailureContext } from "./failure.ts"
import { withFlagsInReason } from "./flags.ts"
import type { Report } from "./Report.ts"
import type { Terminal } from "./Terminal.ts"

/** Prints a report as text or as JSON, and gives the exit code. */
export function printReport(
  terminal: Terminal,
  report: Report,
  context: FailureContext & { readonly json: boolean },
): number {
  const { changes = [], lines, fields, document } = report
  const error = "error" in report ? describeFailure(report.error, context) : undefined
  if (context.json) {
    const printed = document ?? {
      ok: error === undefined,
      changes: changes.map(withFlagsInReason),
      ...fields,
      error,
    }
    terminal.print([JSON.stringify(printed, undefined, 2)])
  } else {
    terminal.print(lines ?? changeLines(changes))
  }
  if (error === undefined) return report.exitCode ?? 0
  terminal.note({ text: `Error: ${error.message}`, colour: "red" })
  return exitCodeOf(error, context)
}
