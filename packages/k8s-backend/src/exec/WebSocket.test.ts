import { Duplex, Readable } from "node:stream"
import fc from "fast-check"
import { expect, it } from "vitest"
import { Receiver, Sender } from "ws"
import { WebSocket } from "./WebSocket.ts"

const frame = (opcode: number, payload: Uint8Array | string, fin = true): Buffer =>
  Buffer.concat(Sender.frame(Buffer.from(payload), { opcode, fin, mask: false }))

/** A socket that has received these bytes in pieces, and then ends. */
function socketWith(bytes: Buffer, pieceSize = 1) {
  const pieces = Array.from({ length: Math.ceil(bytes.length / pieceSize) }, (_, index) =>
    bytes.subarray(index * pieceSize, (index + 1) * pieceSize),
  )
  const peer = new Receiver({ isServer: true })
  const socket = Duplex.from({ readable: Readable.from(pieces.slice(1)), writable: peer })
  return { peer, webSocket: new WebSocket(socket, pieces[0] ?? Buffer.alloc(0), () => {}) }
}

it("gives each message whole, however it is cut into frames and packets", async () => {
  const fragment = fc
    .tuple(fc.constantFrom(0, 1, 125, 126, 65_535, 65_536), fc.nat(255))
    .map(([length, byte]) => Buffer.alloc(length, byte))
  const messages = fc.array(fc.array(fragment, { minLength: 1, maxLength: 3 }), { maxLength: 3 })
  const property = fc.asyncProperty(
    messages,
    fc.integer({ min: 200, max: 70_000 }),
    async (sent, size) => {
      const frames = sent.flatMap((parts) =>
        parts.flatMap((part, index) => [
          frame(10, "a pong"),
          frame(index === 0 ? 2 : 0, part, index === parts.length - 1),
        ]),
      )
      const { webSocket } = socketWith(Buffer.concat(frames), size)
      for (const parts of sent) {
        expect((await webSocket.receive(Infinity)).equals(Buffer.concat(parts))).toBe(true)
      }
      await expect(webSocket.receive(Infinity)).rejects.toThrow("closed before the command ended")
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 40 })
})

it("answers a ping with its payload, and sends pings that a server accepts", async () => {
  const { peer, webSocket } = socketWith(Buffer.concat([frame(9, "still there?"), frame(2, "a")]))
  const heard = ["pong", "ping"].map((name) => new Promise((resolve) => peer.once(name, resolve)))
  await webSocket.receive(1)
  webSocket.ping()
  expect((await Promise.all(heard)).map(String)).toEqual(["still there?", ""])
})

it("gives up on a message that is too long before it has arrived", async () => {
  const header = frame(2, Buffer.alloc(70_000)).subarray(0, 10)
  expect(await socketWith(header).webSocket.receive(69_999)).toBeUndefined()
})

it.each([
  ["a close frame", frame(8, ""), "closed before"],
  ["half a frame", frame(2, "abc").subarray(0, 3), "closed before"],
  ["a continuation of nothing", frame(0, "a"), "broke"],
  ["a message inside a message", Buffer.concat([frame(2, "a", false), frame(2, "b")]), "broke"],
  ["an unknown opcode", frame(3, "a"), "broke"],
  ["a compressed frame", Buffer.of(0xc2, 0), "broke"],
  ["a masked frame", Buffer.of(0x82, 0x80, 0, 0, 0, 0), "broke"],
  ["a long ping", frame(9, Buffer.alloc(126)), "broke"],
])("takes %s for no message", async (_, bytes, message) => {
  await expect(socketWith(bytes).webSocket.receive(100)).rejects.toThrow(message)
})
