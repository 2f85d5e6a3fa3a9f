import { createHash, randomBytes } from "node:crypto"
import type { Duplex } from "node:stream"

// This replaces the `ws` package. That is CommonJS, which an ES module bundle cannot load, and Bun
// swaps it for a version that cannot use our socket. An exec only receives, which is a small part
// of RFC 6455.

const OPCODE = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 }
const FINAL = 0x80
const MASKED = 0x80
const RESERVED = 0x70
const MAX_SHORT_LENGTH = 125
const HANDSHAKE_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"

export const brokenProtocol = (): Error => new Error("the server broke the exec protocol")

const closedEarly = (): Error => new Error("the connection closed before the command ended")

/** The headers that ask for a WebSocket, and the `sec-websocket-accept` that grants it. */
export function handshake(protocol: string) {
  const key = randomBytes(16).toString("base64")
  const headers = {
    connection: "Upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": key,
    "sec-websocket-protocol": protocol,
  }
  return {
    headers,
    accept: createHash("sha1").update(`${key}${HANDSHAKE_SUFFIX}`).digest("base64"),
  }
}

/** The receiving end of an upgraded connection. */
export class WebSocket {
  readonly #socket: Duplex
  readonly #chunks: AsyncIterator<Buffer>
  readonly #onBytes: () => void
  #unread: Buffer

  /** `head` is what arrived together with the response's headers. */
  constructor(socket: Duplex, head: Buffer, onBytes: () => void) {
    this.#socket = socket
    this.#chunks = socket[Symbol.asyncIterator]()
    this.#unread = head
    this.#onBytes = onBytes
  }

  /** The next message, or `undefined` if it is longer than `maxBytes`. Rejects once none can come. */
  async receive(maxBytes: number): Promise<Buffer | undefined> {
    const fragments: Array<Buffer> = []
    for (let size = 0; ;) {
      const { isFinal, opcode, length } = await this.#readHeader()
      if (opcode >= OPCODE.close) {
        if (!isFinal || length > MAX_SHORT_LENGTH || opcode > OPCODE.pong) throw brokenProtocol()
        if (opcode === OPCODE.close) throw closedEarly()
        const payload = await this.#read(length)
        if (opcode === OPCODE.ping) this.#send(OPCODE.pong, payload)
        continue
      }
      const isFirst = fragments.length === 0
      if (opcode > OPCODE.binary || isFirst === (opcode === OPCODE.continuation)) {
        throw brokenProtocol()
      }
      if ((size += length) > maxBytes) return undefined
      fragments.push(await this.#read(length))
      if (isFinal) return Buffer.concat(fragments)
    }
  }

  ping(): void {
    this.#send(OPCODE.ping, Buffer.alloc(0))
  }

  #send(opcode: number, payload: Buffer): void {
    const mask = randomBytes(4)
    const masked = payload.map((byte, index) => byte ^ mask.readUInt8(index % 4))
    const header = Buffer.of(FINAL | opcode, MASKED | payload.length)
    this.#socket.write(Buffer.concat([header, mask, masked]))
  }

  async #readHeader() {
    const [first = 0, second = 0] = await this.#read(2)
    if (first & RESERVED || second & MASKED) throw brokenProtocol()
    let length = second
    if (second === 126) length = (await this.#read(2)).readUInt16BE()
    if (second === 127) length = Number((await this.#read(8)).readBigUInt64BE())
    return { isFinal: (first & FINAL) !== 0, opcode: first & 0x0f, length }
  }

  async #read(length: number): Promise<Buffer> {
    const parts: Array<Buffer> = []
    let missing = length
    while (this.#unread.length < missing) {
      parts.push(this.#unread)
      missing -= this.#unread.length
      const next = await this.#chunks.next()
      if (next.done) throw closedEarly()
      this.#onBytes()
      this.#unread = next.value
    }
    parts.push(this.#unread.subarray(0, missing))
    this.#unread = this.#unread.subarray(missing)
    return Buffer.concat(parts)
  }
}
