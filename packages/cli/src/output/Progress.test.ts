import { afterEach, expect, it, vi } from "vitest"
import { Progress } from "./Progress.ts"
import { Terminal } from "./Terminal.ts"

function screen(isTTY, env = {}) {
  const sink = { isTTY, columns: 50, text: "", on() {}, write: (text) => (sink.text += text) }
  const terminal = new Terminal(sink, sink, env)
  return { sink, terminal, progress: new Progress(terminal) }
}

const ERASE = "\r\u001b[2K"
const waiting = (message) => ({ type: "Task", task: "t", state: "Waiting", message })
const change = { action: "created", apiVersion: "v1", kind: "Pod", name: "a" }

afterEach(() => vi.useRealTimers())

it("writes a plain line for each new state where there is no terminal", () => {
  const { sink, progress } = screen(false)
  progress.start()
  for (const message of ["a", "a", "b\u001b[2J"]) progress.onEvent(waiting(message))
  progress.stop()
  expect(sink.text).toBe("waiting for a\nwaiting for b\\u001b[2J\n")
})

it("keeps one line that fits on a terminal, below warnings, and then removes it", () => {
  vi.useFakeTimers()
  const { sink, progress } = screen(true)
  progress.start()
  progress.onEvent({ type: "Change", task: "t", change })
  progress.onEvent(waiting(`\u001b[2J${"x".repeat(99)}`))
  vi.advanceTimersByTime(100)
  progress.warn("old")
  progress.stop()
  const live = "| 0s 1 created; waiting for \\u001b[2J".padEnd(49, "x")
  expect(sink.text.split(ERASE)).toEqual(["", live, "\u001b[33mWarning: old\u001b[0m\n", live, ""])
})

it("awaits nothing once the task is done", () => {
  const { progress } = screen(false)
  progress.onEvent(waiting("a"))
  expect(progress.awaiting).toBe("waiting for a")
  progress.onEvent({ type: "Task", task: "t", state: "Done" })
  expect(progress.awaiting).toBeUndefined()
})

it.each([{ NO_COLOR: "1" }, { TERM: "dumb" }])("uses no colour under %j", (env) => {
  const { sink, terminal } = screen(true, env)
  terminal.print([{ text: "a", colour: "red" }])
  expect(sink.text).toBe("a\n")
})
