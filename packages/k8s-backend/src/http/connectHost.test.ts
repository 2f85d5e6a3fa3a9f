import { Socket } from "node:net"
import { afterEach, beforeEach, expect, it, vi } from "vitest"
import { connectHost } from "./connectHost.ts"

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** No socket here is ever connected: each address only says how and when it would answer. */
function dial(answers: Record<string, ["connect" | "error", number] | "silent">) {
  const sockets = new Map<string, Socket>()
  const controller = new AbortController()
  const outcome = connectHost("api.invalid", 443, controller.signal, {
    lookup: async () => Object.keys(answers).map((address) => ({ address, family: +address[1] })),
    connect: (address) => {
      const [socket, answer] = [new Socket(), answers[address]]
      socket.on("error", () => socket.destroy())
      if (answer !== "silent")
        setTimeout(() => socket.emit(answer[0], new Error(address)), answer[1])
      return sockets.set(address, socket).get(address)
    },
  }).then(
    (socket) => [...sockets].find(([, it]) => it === socket)[0],
    (error) => `failed: ${error.message}`,
  )
  const open = () => [...sockets].filter(([, it]) => !it.destroyed).map(([address]) => address)
  return { outcome, open, tried: () => [...sockets.keys()], controller }
}

it.each([
  ["a distant address beside one with no route", { v4: ["connect", 900], v6: ["error", 0] }, "v4"],
  ["a distant address beside a silent one", { v4: ["connect", 900], v6: "silent" }, "v4"],
  ["the second address when the first is silent", { v6: "silent", v4: ["connect", 9] }, "v4"],
  ["the faster of two", { v6: ["connect", 900], v4: ["connect", 9] }, "v4"],
])("reaches %s, and keeps that socket alone", async (_, answers, winner) => {
  const { outcome, open } = dial(answers)
  await vi.runAllTimersAsync()
  expect([await outcome, open()]).toEqual([winner, [winner]])
})

it("takes the families in turn, and fails when every address has", async () => {
  const { outcome, tried } = dial({ v6a: ["error", 1], v6b: ["error", 1], v4: ["error", 1] })
  await vi.advanceTimersByTimeAsync(10)
  expect([await outcome, tried()]).toEqual(["failed: v6a", ["v6a", "v4", "v6b"]])
})

it("closes every attempt when it is given up", async () => {
  const { outcome, open, controller } = dial({ v6: "silent", v4: "silent" })
  await vi.runAllTimersAsync()
  expect(open()).toEqual(["v6", "v4"])
  controller.abort(new Error("too late"))
  expect([await outcome, open()]).toEqual(["failed: too late", []])
})
