import type { ApiRequest, ApiResponse, RawWatchEvent } from "#core"
import type { InjectedFault } from "../faults/InjectedFault.ts"
import type { ApiServer } from "../server/ApiServer.ts"
import type { Cancel, Timeline } from "../time/Timeline.ts"
import type { FakeRequest } from "../request/FakeRequest.ts"
import { failure } from "../request/status.ts"

export interface WatchListener {
  readonly event: (event: RawWatchEvent) => void
  readonly end: (how: "closed" | "broken") => void
}

interface WatchSurroundings {
  readonly server: ApiServer
  readonly timeline: Timeline
  readonly open: Set<OpenWatch>
}

/** The connection between the server and one watcher, which faults can cut, mute or delay. */
export class OpenWatch {
  readonly request: FakeRequest
  readonly #surroundings: WatchSurroundings
  readonly #listener: WatchListener
  readonly #cleanups = new Set<Cancel>()
  readonly #lags = new Map<InjectedFault, number>()
  #silencedBy: InjectedFault | undefined
  #stopped = false
  /** Later events never overtake earlier ones, also when a lag is lifted. */
  #lastDelivery = -Infinity
  #undelivered = 0

  constructor(surroundings: WatchSurroundings, request: FakeRequest, listener: WatchListener) {
    this.#surroundings = surroundings
    this.request = request
    this.#listener = listener
  }

  /** Returns the refusal, or else calls `opened` before any event is passed on. */
  start(
    raw: ApiRequest,
    injections: ReadonlyArray<InjectedFault>,
    opened: () => void,
  ): ApiResponse | undefined {
    const { server, timeline, open } = this.#surroundings
    let early: Array<() => void> | undefined = []
    const pass = (deliver: () => void): void => {
      if (early) early.push(deliver)
      else this.#pass(deliver)
    }
    const close = (): void => pass(() => this.#end("closed"))
    const reply = server.watch(raw, {
      event: (event) => pass(() => this.#listener.event(event)),
      end: close,
    })
    if ("status" in reply) return reply

    open.add(this)
    this.#cleanups.add(reply.stop)
    const seconds = Number(raw.query?.["timeoutSeconds"])
    if (seconds > 0) this.#cleanups.add(timeline.schedule("deadline", seconds * 1000, close))
    opened()
    for (const injected of injections) this.inject(injected)
    const backlog = early
    early = undefined
    for (const deliver of backlog) this.#pass(deliver)
    return undefined
  }

  inject(injected: InjectedFault): void {
    switch (injected.type) {
      case "lag":
        return void this.#lags.set(injected, injected.milliseconds)
      case "watch-silent":
        return void (this.#silencedBy = injected)
      case "watch-broken":
        return this.#end("broken")
      case "watch-closed":
        return this.#end("closed")
      case "watch-expired":
        this.#surroundings.server.compact()
        this.#listener.event({
          type: "ERROR",
          object: failure(410, "too old resource version").body,
        })
        return this.#end("closed")
      default:
    }
  }

  /** A silent watch has missed events, so it can only break and let the client resume. */
  recover(injected: InjectedFault): void {
    this.#lags.delete(injected)
    if (this.#silencedBy === injected) this.#end("broken")
  }

  stop(): void {
    this.#stopped = true
    this.#surroundings.open.delete(this)
    for (const cleanup of this.#cleanups) cleanup()
    this.#cleanups.clear()
  }

  #end(how: "closed" | "broken"): void {
    if (this.#stopped) return
    this.stop()
    this.#listener.end(how)
  }

  #pass(deliver: () => void): void {
    if (this.#stopped || this.#silencedBy) return
    if (this.#lags.size === 0 && this.#undelivered === 0) return deliver()
    const { timeline } = this.#surroundings
    const now = timeline.now()
    this.#lastDelivery = Math.max(this.#lastDelivery, now + Math.max(0, ...this.#lags.values()))
    this.#undelivered++
    const cancel = timeline.schedule("background", this.#lastDelivery - now, () => {
      this.#cleanups.delete(cancel)
      this.#undelivered--
      deliver()
    })
    this.#cleanups.add(cancel)
  }
}
