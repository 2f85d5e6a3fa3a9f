import type { ServerResponse } from "node:http"
import type { RawWatchEvent } from "#core"
import type { WatchListener } from "../gateway/OpenWatch.ts"

/** A watcher that has fallen this far behind is cut off, as a real server would cut it off. */
const MAX_UNREAD_BYTES = 64 * 1024 * 1024

/** Writes a watch's events as fast as the client reads them. */
export class WatchStream implements WatchListener {
  readonly #outgoing: ServerResponse
  readonly #show: (object: unknown) => unknown
  /**
   * The initial events wait here as objects, and are serialized only when sent. Later events wait
   * as text.
   */
  #queue: Array<RawWatchEvent | string | undefined> = []
  #next = 0
  #unreadBytes = 0
  #isStarting = true
  #ending: "closed" | "broken" | undefined

  constructor(outgoing: ServerResponse, show: (object: unknown) => unknown) {
    this.#outgoing = outgoing
    this.#show = show
    outgoing.on("drain", () => this.#flush())
  }

  event(event: RawWatchEvent): void {
    // A watch may start with any number of objects, so these do not count towards the limit of
    // unread bytes.
    if (this.#isStarting) {
      if (this.#queue.length === 0) queueMicrotask(() => this.#started())
      this.#queue.push(event)
      return
    }
    if (this.#unreadBytes > MAX_UNREAD_BYTES) return void this.#outgoing.destroy()
    const line = this.#lineOf(event)
    this.#unreadBytes += line.length
    this.#queue.push(line)
    this.#flush()
  }

  end(how: "closed" | "broken"): void {
    this.#ending = how
    this.#flush()
  }

  #started(): void {
    this.#isStarting = false
    this.#flush()
  }

  #lineOf({ type, object }: RawWatchEvent): string {
    return `${JSON.stringify({ type, object: this.#show(object) })}\n`
  }

  #flush(): void {
    const outgoing = this.#outgoing
    if (outgoing.destroyed || outgoing.writableEnded) return
    for (let item; (item = this.#queue[this.#next]) && !outgoing.writableNeedDrain;) {
      this.#queue[this.#next++] = undefined
      if (typeof item === "string") this.#unreadBytes -= item.length
      outgoing.write(typeof item === "string" ? item : this.#lineOf(item))
    }
    if (this.#next < this.#queue.length) return
    this.#queue = []
    this.#next = 0
    if (this.#ending === "closed") outgoing.end()
    else if (this.#ending) outgoing.socket?.destroySoon()
  }
}
