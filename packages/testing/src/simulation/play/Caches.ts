import type { FakeRequest } from "kubeplan/fake"
import { type RawWatchEvent, stringAt } from "#core"
import { failure, type WatchListener } from "#fake"
import type { CatchUp } from "../cases/Case.ts"

interface Watch {
  readonly request: FakeRequest
  readonly listener: WatchListener
  stop: () => void
}

interface Held {
  readonly watch: Watch
  readonly version: number
  readonly deliver: () => void
}

interface Lag {
  readonly covers: (request: FakeRequest) => boolean
  /** The version from which a new cache is filled. Default: the latest. */
  version?: number | undefined
}

const versionOf = ({ object }: RawWatchEvent): number =>
  Number(stringAt(object, "metadata", "resourceVersion") ?? Infinity)

/** The watches of one replica. While they lag, their events are held back. */
export class Caches {
  readonly #watches = new Set<Watch>()
  #held: Held[] = []
  #lag: Lag | undefined

  get isBehind(): boolean {
    return this.#lag !== undefined
  }

  fallBehind(lag: Lag): void {
    this.#lag = lag
  }

  /** The version from which this list is to be answered, if it is a past one. */
  versionFor(request: FakeRequest): number | undefined {
    return this.#lag?.covers(request) ? this.#lag.version : undefined
  }

  /** Opens the watch, and returns how to end it. */
  watch(
    request: FakeRequest,
    listener: WatchListener,
    open: (listener: WatchListener) => () => void,
  ): () => void {
    const watch: Watch = { request, listener, stop() {} }
    const pass = (version: number, deliver: () => void): void => {
      if (this.#lag?.covers(request)) this.#held.push({ watch, version, deliver })
      else deliver()
    }
    this.#watches.add(watch)
    watch.stop = open({
      event: (event) => pass(versionOf(event), () => listener.event(event)),
      end: (how) => pass(Infinity, () => this.#watches.delete(watch) && listener.end(how)),
    })
    return () => this.#stop(watch)
  }

  /** Ends the lag. When events are delivered slowly, `pause` lets the controller act on each. */
  async catchUp(how: CatchUp, pause: () => Promise<void>): Promise<void> {
    if (!this.#lag) return
    this.#lag.version = undefined
    if (how === "byList") this.#expire()
    // Only the events held so far come one by one. Those that the controller causes meanwhile might
    // never end.
    for (let left = how === "slowly" ? this.#held.length : 0; left > 0; left--) {
      const oldest = Math.min(...this.#held.map(({ version }) => version))
      const index = this.#held.findIndex(({ version }) => version === oldest)
      this.#deliver(this.#held.splice(index, 1))
      await pause()
    }
    this.#lag = undefined
    this.#deliver(this.#held.splice(0))
  }

  close(): void {
    for (const watch of this.#watches) this.#stop(watch)
    this.#lag = undefined
    this.#held = []
  }

  #deliver(all: ReadonlyArray<Held>): void {
    for (const { watch, deliver } of all) if (this.#watches.has(watch)) deliver()
  }

  /** A watch that has missed events is told that its version is too old, so its cache lists anew. */
  #expire(): void {
    for (const watch of new Set(this.#held.splice(0).map((it) => it.watch))) {
      if (!this.#watches.has(watch)) continue
      this.#stop(watch)
      watch.listener.event({ type: "ERROR", object: failure(410, "too old resource version").body })
      watch.listener.end("closed")
    }
  }

  #stop(watch: Watch): void {
    this.#watches.delete(watch)
    watch.stop()
  }
}
