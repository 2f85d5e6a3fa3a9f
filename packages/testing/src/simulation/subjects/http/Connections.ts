import type { ServerResponse } from "node:http"
import type { Socket } from "node:net"

interface Accepted {
  readonly socket: Socket
  response?: ServerResponse
}

/** Closes a socket without an event, so that the code which uses it never finds out. */
function silence(socket: Socket): void {
  socket.emit = () => true
  // A new socket begins to connect only after it has been announced, which would undo this.
  process.nextTick(() => socket.destroy())
}

/** Whether the reader has read all that the other end has written, or has stopped reading. */
const hasRead = (reader: Socket, writer: Socket): boolean =>
  reader.readableLength > 0 || (reader.bytesRead === writer.bytesWritten && writer.writable)

/** Both ends of one replica's connections. Counting their bytes tells when none is on its way. */
export class Connections {
  readonly port: number
  readonly #opened = new Set<Socket>()
  /** The server's ends, by the port of the replica's end. */
  readonly #accepted = new Map<number | undefined, Accepted>()
  #isCut = false

  constructor(port: number) {
    this.port = port
  }

  get isUnused(): boolean {
    return this.#opened.size === 0
  }

  get isQuiet(): boolean {
    const unmatched = new Set(this.#accepted.keys())
    for (const socket of this.#opened) {
      if (socket.connecting || socket.destroyed) return false
      if (socket.remotePort !== this.port) continue
      const peer = this.#accepted.get(socket.localPort)?.socket
      unmatched.delete(socket.localPort)
      const isSettled = peer
        ? hasRead(socket, peer) && hasRead(peer, socket)
        : socket.readableLength > 0
      if (!isSettled) return false
    }
    // The server has yet to notice that the replica has closed these.
    return unmatched.size === 0
  }

  onOpened(socket: Socket): void {
    if (this.#isCut) return silence(socket)
    this.#opened.add(socket)
    socket.once("close", () => this.#opened.delete(socket))
  }

  onAccepted(socket: Socket): void {
    const { remotePort } = socket
    this.#accepted.set(remotePort, { socket })
    socket.once("close", () => this.#accepted.delete(remotePort))
  }

  onRequest(socket: Socket, response: ServerResponse): void {
    const accepted = this.#accepted.get(socket.remotePort)
    if (accepted) accepted.response = response
  }

  /** After this, no request or watch ever ends, so the code that waits for one never runs again. */
  cut(): void {
    this.#isCut = true
    for (const socket of this.#opened) {
      const isAwaited =
        socket.remotePort === this.port &&
        this.#accepted.get(socket.localPort)?.response?.writableEnded === false
      // An idle socket may belong to a pool that outlives the replica, and the pool must see it
      // close.
      if (isAwaited) silence(socket)
      else socket.destroy()
    }
  }
}
