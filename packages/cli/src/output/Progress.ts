import type { Change, PlanEvent } from "kubeplan"
import { identityOf } from "#core"
import { tally } from "./changes.ts"
import type { Terminal } from "./Terminal.ts"

const REDRAW_MS = 100
const SPINNER = "|/-\\"

/** What a run has done and awaits so far: one live line on a terminal, plain lines elsewhere. */
export class Progress {
  private readonly terminal: Terminal
  private readonly changed = new Map<string, Change>()
  private readonly awaited = new Map<string, string>()
  private readonly warned = new Set<string>()
  private timer: NodeJS.Timeout | undefined

  constructor(terminal: Terminal) {
    this.terminal = terminal
  }

  /** Known even when the run fails or is interrupted. */
  get changes(): ReadonlyArray<Change> {
    return [...this.changed.values()]
  }

  /** In words, or `undefined` when nothing is awaited. */
  get awaiting(): string | undefined {
    return [...this.awaited.values()].join("; ") || undefined
  }

  /** Pass this to the engine. */
  readonly onEvent = (event: PlanEvent): void => {
    if (event.type === "Warning") return this.warn(event.message)
    if (event.type === "Change") {
      this.changed.set(`${event.task} ${identityOf(event.change)}`, event.change)
      return
    }
    const { task, state, message = `task "${task}"` } = event
    if (state !== "Waiting" && state !== "Retrying") return void this.awaited.delete(task)
    const text = state === "Waiting" ? `waiting for ${message}` : `retrying after: ${message}`
    if (!this.terminal.isLive && this.awaited.get(task) !== text) this.terminal.note(text)
    this.awaited.set(task, text)
  }

  /** Shows the live line, until `stop`. */
  start(): void {
    if (!this.terminal.isLive || this.timer) return
    const started = performance.now()
    let frame = 0
    this.timer = setInterval(() => {
      const seconds = Math.floor((performance.now() - started) / 1000)
      const state = [tally(this.changed.values()), this.awaiting].filter(Boolean).join("; ")
      this.terminal.showLive(`${SPINNER[frame++ % SPINNER.length]} ${seconds}s ${state}`)
    }, REDRAW_MS).unref()
  }

  stop(): void {
    clearInterval(this.timer)
    this.timer = undefined
    this.terminal.showLive("")
  }

  warn(message: string): void {
    if (this.warned.has(message)) return
    this.warned.add(message)
    this.terminal.note({ text: `Warning: ${message}`, colour: "yellow" })
  }
}
