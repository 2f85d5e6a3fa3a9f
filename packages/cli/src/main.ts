import { constants } from "node:os"
import { runCli } from "./cli.ts"
import { Terminal } from "./output/Terminal.ts"

/** How long connections get to close, and the report to be read, after a signal. */
const STOP_GRACE_MS = 3000

const stop = new AbortController()
for (const signal of ["SIGINT", "SIGTERM"] as const) {
  // A package manager passes Ctrl-C on, so it can come twice; the second must not cut the report.
  process.on(signal, () => {
    stop.abort(signal)
    setTimeout(() => process.exit(128 + constants.signals[signal]), STOP_GRACE_MS)
  })
}

const terminal = new Terminal(process.stdout, process.stderr, process.env)
const exitCode = await runCli(process.argv.slice(2), terminal, stop.signal)
const lost = await terminal.flush()
if (lost) terminal.note(`Error: standard output cannot be written: ${lost.message}`)
// Standard input or an abandoned request could keep the process alive.
process.exit(lost ? 2 : exitCode)
