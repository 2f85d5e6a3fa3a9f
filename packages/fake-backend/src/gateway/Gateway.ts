import type { ApiRequest, ApiResponse } from "#core"
import { Access } from "../access/Access.ts"
import { changesDiscovery, type Kinds } from "../client/Kinds.ts"
import { DiscoveryHistory, unconditional, withStaleGroups } from "../faults/discovery.ts"
import type { ActiveFault, Fault } from "../faults/Fault.ts"
import { type FaultEntry, FaultTable } from "../faults/FaultTable.ts"
import { whileStarting } from "../faults/starting.ts"
import {
  delayOf,
  isDelay,
  type InjectedFault,
  affectsOpenWatches,
} from "../faults/InjectedFault.ts"
import { Versions } from "../faults/Versions.ts"
import { WebhookPending } from "../server/admission/Webhooks.ts"
import type { ApiServer } from "../server/ApiServer.ts"
import type { Cancel, Timeline } from "../time/Timeline.ts"
import { describeChange } from "./describeChange.ts"
import { describeRequest } from "./describeRequest.ts"
import type {
  FakeRequest,
  LoggedChange,
  LoggedRequest,
  RequestMatch,
} from "../request/FakeRequest.ts"
import { checkMatch, toList } from "../request/matching.ts"
import { OpenWatch, type WatchListener } from "./OpenWatch.ts"
import { type LogEntry, RequestLog } from "./RequestLog.ts"

/** Exactly one of `answer`, `drop` and `crash` is called, unless the request hangs. */
export interface Caller {
  /** For a watch that opened, this is a 200 and events follow. */
  readonly answer: (response: ApiResponse) => void
  readonly drop: (why: string) => void
  /** A controller or a fault's `when` threw. */
  readonly crash: (error: unknown) => void
  readonly watcher?: WatchListener
  /** Answers in the server's place, once faults and rights have let the request through. */
  readonly serve?: () => ApiResponse
  /**
   * This is called just before the server gets the request. The function that it returns is called
   * just after.
   */
  readonly onArrival?: () => (entry: LoggedRequest) => void
}

/** Stands between one client and the gateway, and passes its requests on when and how it likes. */
export type Interceptor = (
  sent: { readonly raw: ApiRequest; readonly request: FakeRequest; readonly caller: Caller },
  passOn: (caller: Caller) => Cancel,
) => Cancel

interface GatewayParts {
  readonly server: ApiServer
  readonly kinds: Kinds
  readonly timeline: Timeline
  readonly random: () => number
  readonly logSize: number
  /** Lets the controllers act on what a request has changed. */
  readonly settle: () => void
}

interface Exchange {
  readonly raw: ApiRequest
  readonly request: FakeRequest
  readonly entry: LogEntry
  readonly caller: Caller
  readonly injections: ReadonlyArray<InjectedFault>
  cancel?: Cancel
}

/** What lies between a client and the server: the network, its faults, rights and the log. */
export class Gateway {
  readonly log: RequestLog
  /** The interceptors, by the actor whose requests they get. */
  readonly interceptors = new Map<string, Interceptor>()
  readonly #parts: GatewayParts
  readonly #faults: FaultTable
  readonly #access: Access
  readonly #history: DiscoveryHistory
  readonly #watches = new Set<OpenWatch>()
  readonly #clears = new Set<() => void>()
  #outage = { downUntil: -Infinity, startingUntil: -Infinity }
  readonly #versions = new Versions()
  /** Collects the changes made by the request that the server is carrying out. */
  #changes: LoggedChange[] | undefined
  #discoveryChanged = false

  constructor(parts: GatewayParts) {
    const { server, kinds, timeline } = parts
    this.#parts = parts
    this.log = new RequestLog(parts.logSize)
    this.#faults = new FaultTable(() => timeline.now(), parts.random)
    this.#access = new Access(server, kinds)
    this.#history = new DiscoveryHistory(server, kinds)
    server.subscribe((event) => {
      const { object } = event
      this.#changes?.push(describeChange(event))
      this.#versions.note(timeline.now(), Number(object.metadata.resourceVersion))
      this.#discoveryChanged ||= changesDiscovery(object)
    })
  }

  /** Returns how to abandon the request, or to end the watch. */
  send(raw: ApiRequest, caller: Caller): Cancel {
    this.#parts.timeline.busy()
    try {
      const request = describeRequest(raw, this.#parts.kinds)
      const intercept = this.interceptors.get(request.actor)
      if (!intercept) return this.#send(raw, request, caller)
      return intercept({ raw, request, caller }, (other) => this.#send(raw, request, other))
    } catch (error) {
      caller.crash(error)
      return () => {}
    }
  }

  #send(raw: ApiRequest, request: FakeRequest, caller: Caller): Cancel {
    const { timeline } = this.#parts
    try {
      const entry = this.log.add(request, timeline.now())
      const injections = this.#faults.faultsFor(request)
      if (injections.length > 0) entry.fault = injections.map(({ type }) => type).join(", ")
      const exchange: Exchange = { raw, request, entry, caller, injections }
      const latency = delayOf(injections, "latency")
      if (latency === 0) this.#arrive(exchange)
      else exchange.cancel = timeline.schedule("sleep", latency, () => this.#arrive(exchange))
      return () => exchange.cancel?.()
    } catch (error) {
      caller.crash(error)
      return () => {}
    }
  }

  fail(fault: Fault): ActiveFault {
    const entry = this.#faults.add(fault)
    if (!this.#history.isRecording) this.#recordDiscovery()
    const { timeline } = this.#parts
    const lift = (): void => this.#lift(entry)
    const cancel = timeline.schedule("background", entry.endsAt - timeline.now(), lift)
    for (const watch of Array.from(this.#watches)) {
      const injected = this.#faults.draw(entry, watch.request, affectsOpenWatches)
      if (injected) watch.inject(injected)
    }
    return this.#handleOf(entry, () => {
      cancel()
      lift()
    })
  }

  deny(match: RequestMatch): ActiveFault {
    checkMatch(match, "A denial")
    const denial = { match: { ...match }, hits: 0 }
    this.#access.denials.add(denial)
    return this.#handleOf(denial, () => this.#access.denials.delete(denial))
  }

  restart(downFor: number, startingFor: number): void {
    const downUntil = this.#parts.timeline.now() + downFor
    this.#outage = { downUntil, startingUntil: downUntil + startingFor }
    this.#parts.server.compact()
    for (const watch of Array.from(this.#watches)) watch.inject({ type: "watch-broken" })
  }

  clearFaults(): void {
    this.#outage = { downUntil: -Infinity, startingUntil: -Infinity }
    for (const clear of this.#clears) clear()
  }

  /** Makes the initial objects count as always present, so that no lagging read misses them. */
  forgetPast(): void {
    this.#versions.clear()
  }

  /** Called after every batch of writes, when the server can be asked again. */
  afterWrites(): void {
    if (this.#discoveryChanged) this.#recordDiscovery()
  }

  #handleOf(counter: { readonly hits: number }, undo: () => void): ActiveFault {
    const clear = (): void => {
      if (this.#clears.delete(clear)) undo()
    }
    this.#clears.add(clear)
    return {
      get hits() {
        return counter.hits
      },
      clear,
    }
  }

  #lift(entry: FaultEntry): void {
    this.#faults.entries.delete(entry)
    for (const watch of Array.from(this.#watches)) {
      for (const injected of entry.injections) watch.recover(injected)
    }
  }

  #recordDiscovery(): void {
    this.#discoveryChanged = false
    const lags = [...this.#faults.entries]
      .filter(({ fault }) => toList(fault.verb ?? "discovery").includes("discovery"))
      .flatMap(({ injections }) => injections)
    const longest = delayOf(lags, "lag")
    if (longest > 0) this.#history.record(this.#parts.timeline.now(), longest)
    else this.#history.forget()
  }

  #arrive(exchange: Exchange): void {
    try {
      this.#carryOut(exchange)
    } catch (error) {
      if (error instanceof WebhookPending) void error.answered.then(() => this.#arrive(exchange))
      else exchange.caller.crash(error)
    }
  }

  #carryOut(exchange: Exchange): void {
    const { timeline, settle } = this.#parts
    const { entry, caller } = exchange
    const down = timeline.now() < this.#outage.downUntil
    const injected = down
      ? ({ type: "connection-refused" } as const)
      : exchange.injections.find((one) => !isDelay(one))
    if (down) entry.fault = "connection-refused"
    if (injected?.type === "hang") exchange.cancel = timeline.demand("deadline")
    if (injected?.type === "hang" || injected?.type === "connection-refused") {
      settle()
      return injected.type === "hang" ? undefined : caller.drop("connection refused")
    }

    const lost = injected?.type === "response-lost"
    const onDone = caller.onArrival?.()
    const outer = this.#changes
    const changes: LoggedChange[] = (this.#changes = [])
    let response: ApiResponse | "open"
    try {
      response = injected && "respond" in injected ? injected.respond() : this.#respond(exchange)
      entry.changed = changes.length > 0
      entry.changes = changes
      if (!lost) entry.status = response === "open" ? 200 : response.status
    } finally {
      this.#changes = outer
      onDone?.(entry)
    }
    settle()
    if (lost) caller.drop("connection reset before the answer came")
    else if (response !== "open") caller.answer(response)
  }

  #respond(exchange: Exchange): ApiResponse | "open" {
    const { server, timeline } = this.#parts
    const { raw, request, caller } = exchange
    const refusal = this.#access.refusal(raw, request)
    if (refusal) return refusal

    const { downUntil, startingUntil } = this.#outage
    if (timeline.now() < startingUntil) {
      const progress = (timeline.now() - downUntil) / (startingUntil - downUntil)
      const early = whileStarting(server, { raw, request, progress })
      if (early) {
        exchange.entry.fault ??= "starting"
        return early
      }
    }
    if (caller.watcher) return this.#watch(exchange, caller.watcher)
    if (request.verb === "discovery") return this.#discover(exchange)
    const lag = delayOf(exchange.injections, "lag")
    const version = lag > 0 ? this.#versions.at(timeline.now() - lag) : undefined
    if (version !== undefined) return server.handleAsOf(raw, version)
    return caller.serve?.() ?? this.#access.review(raw, request) ?? server.handle(raw)
  }

  #discover({ raw, request, injections, entry }: Exchange): ApiResponse {
    const { server, timeline } = this.#parts
    const stale = request.group === undefined ? this.#faults.staleGroups(request) : []
    const lag = delayOf(injections, "lag")
    if (stale.length === 0 && lag === 0) return server.handle(raw)
    const current = server.handle(unconditional(raw))
    const lagged =
      lag > 0 ? this.#history.answerAt(timeline.now() - lag, raw.path, current) : current
    if (stale.length === 0) return lagged
    entry.fault ??= "stale"
    return withStaleGroups(lagged, stale)
  }

  #watch(exchange: Exchange, listener: WatchListener): ApiResponse | "open" {
    const { raw, request, caller, injections } = exchange
    const opened = { status: 200, body: undefined }
    if (injections.some(({ type }) => type === "response-lost")) return opened
    const watch = new OpenWatch({ ...this.#parts, open: this.#watches }, request, listener)
    exchange.cancel = () => watch.stop()
    return watch.start(raw, injections, () => caller.answer(opened)) ?? "open"
  }
}
