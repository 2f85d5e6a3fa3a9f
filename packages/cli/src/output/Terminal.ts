import type { WriteStream } from "node:tty"
import { printable } from "#core"

const ERASE_LINE = "\r\u001b[2K"
const COLOURS = { red: 31, green: 32, yellow: 33, bold: 1, dim: 2 } as const

/** Control characters become `\u001b` and the like, which in JSON also keeps their meaning. */
export const printableLines = (text: string): string => text.split("\n").map(printable).join("\n")

export type Colour = keyof typeof COLOURS

export type Line = string | { readonly text: string; readonly colour: Colour | undefined }

export type Sink = Pick<WriteStream, "write" | "on"> &
  Partial<Pick<WriteStream, "isTTY" | "columns">>

/** All output passes through here, so that text from a cluster or a file cannot steer a terminal. */
export class Terminal {
  private readonly stdout: Sink
  private readonly stderr: Sink
  private readonly env: NodeJS.ProcessEnv
  private readonly writes = new Map<Sink, Promise<void>>()
  private liveLine = ""
  private failure: Error | undefined

  constructor(stdout: Sink, stderr: Sink, env: NodeJS.ProcessEnv) {
    this.stdout = stdout
    this.stderr = stderr
    this.env = env
    // A reader that has gone, such as `head`, is no reason to leave a run half done.
    stdout.on("error", () => {})
    stderr.on("error", () => {})
  }

  /** Whether standard error can show a line that changes in place. */
  get isLive(): boolean {
    return this.stderr.isTTY === true && this.env["TERM"] !== "dumb"
  }

  /** The result, on standard output. */
  print(lines: ReadonlyArray<Line>): void {
    this.writeLines(this.stdout, lines)
  }

  /** Progress, warnings and errors, on standard error. */
  note(...lines: ReadonlyArray<Line>): void {
    this.writeLines(this.stderr, lines)
  }

  /** Replaces the line at the bottom of the screen. `""` removes it. */
  showLive(text: string): void {
    const line = printable(text.replace(/\s+/g, " ")).slice(0, (this.stderr.columns || 80) - 1)
    if (!this.isLive || line === this.liveLine) return
    this.liveLine = line
    this.write(this.stderr, ERASE_LINE + line)
  }

  /** Waits until all is written, and gives the error if standard output could not take it. */
  async flush(): Promise<Error | undefined> {
    await Promise.all(this.writes.values())
    return this.failure
  }

  private writeLines(sink: Sink, lines: ReadonlyArray<Line>): void {
    if (lines.length === 0) return
    const { liveLine } = this
    this.showLive("")
    this.write(sink, lines.map((line) => `${this.styled(sink, line)}\n`).join(""))
    this.showLive(liveLine)
  }

  private styled(sink: Sink, line: Line): string {
    if (typeof line === "string") return printableLines(line)
    const text = printableLines(line.text)
    const coloured = sink.isTTY && !this.env["NO_COLOR"] && this.env["TERM"] !== "dumb"
    return coloured && line.colour ? `\u001b[${COLOURS[line.colour]}m${text}\u001b[0m` : text
  }

  private write(sink: Sink, text: string): void {
    const written = new Promise<void>((resolve) => {
      sink.write(text, (error?: NodeJS.ErrnoException | null) => {
        const readerLeft = error?.code === "EPIPE" || error?.code === "ERR_STREAM_DESTROYED"
        if (error && sink === this.stdout && !readerLeft) this.failure ??= error
        resolve()
      })
    })
    this.writes.set(sink, written)
  }
}
