import type { ApiRequest } from "#core"
import type { Caller, Interceptor } from "#fake"
import { describeRequest } from "../../../report/Trace.ts"
import { CACHE_HEADER } from "../../Subject.ts"

/** A request that is repeated this often, while neither time nor the cluster changes, is a loop. */
const MOST_REPEATS = 200

interface Waiting {
  readonly key: string
  readonly title: string
  readonly send: () => void
}

interface Delivery {
  /** Consecutive deliveries to the same caller are made together. */
  readonly to: Caller
  readonly deliver: () => void
}

const collectionOf = ({ path, query }: ApiRequest): string =>
  JSON.stringify([path, query?.["labelSelector"], query?.["fieldSelector"]])

/**
 * Holds a replica's requests and their answers, and lets them through one at a time. Their order then
 * depends neither on the operating system nor on how busy the machine is.
 */
export class Sequencer {
  hasBeenUsed = false
  readonly #next: Interceptor
  readonly #watched: Set<string>
  readonly #listed = new Set<string>()
  readonly #repeats = new Map<string, number>()
  #arrived: Waiting[] = []
  readonly #waiting: Waiting[] = []
  readonly #deliveries: Delivery[] = []
  #moment = ""

  /** `watched` has the collections that any replica of this run has watched. */
  constructor(next: Interceptor, watched: Set<string>) {
    this.#next = next
    this.#watched = watched
  }

  readonly intercept: Interceptor = ({ raw, request, caller }, passOn) => {
    this.hasBeenUsed = true
    let cancel: (() => void) | undefined
    let isAbandoned = false
    const send = (): void => {
      const labelled = request.verb === "list" ? this.#labelled(raw) : raw
      if (request.verb === "watch") this.#watched.add(collectionOf(raw))
      cancel = this.#next({ raw: labelled, request, caller: this.#held(caller) }, passOn)
      // A request that has reached the server is carried out, even if nobody waits for the answer.
      if (isAbandoned) cancel()
    }
    const key = JSON.stringify([raw.path, raw.method, raw.query, raw.body])
    this.#arrived.push({ key, title: describeRequest(request), send })
    return () => {
      isAbandoned = true
      cancel?.()
    }
  }

  /** Hands the replica the next answer or events, and says whether there were any. */
  deliverNext(): boolean {
    // What the replica has sent at once may have arrived in any order.
    this.#waiting.push(
      ...this.#arrived.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key)),
    )
    this.#arrived = []
    const to = this.#deliveries[0]?.to
    while (to && this.#deliveries[0]?.to === to) this.#deliveries.shift()?.deliver()
    return to !== undefined
  }

  /**
   * Passes the oldest request on, if there is one.
   *
   * @throws if it has come too often in this same `moment`.
   */
  sendNext(moment: string): void {
    const next = this.#waiting.shift()
    if (!next) return
    if (moment !== this.#moment) this.#repeats.clear()
    this.#moment = moment
    const repeats = (this.#repeats.get(next.title) ?? 0) + 1
    this.#repeats.set(next.title, repeats)
    if (repeats > MOST_REPEATS)
      throw new Error(
        `it sends ${next.title} over ${MOST_REPEATS} times with no pause and no effect`,
      )
    next.send()
  }

  /** A replica's first list of what the controller watches is taken to fill a cache. */
  #labelled(raw: ApiRequest): ApiRequest {
    const collection = collectionOf(raw)
    const fillsCache = this.#watched.has(collection) && !this.#listed.has(collection)
    this.#listed.add(collection)
    return fillsCache ? { ...raw, headers: { ...raw.headers, [CACHE_HEADER]: "true" } } : raw
  }

  #held(caller: Caller): Caller {
    const held =
      <Value>(pass: (value: Value) => void) =>
      (value: Value): void =>
        void this.#deliveries.push({ to: caller, deliver: () => pass(value) })
    const { watcher } = caller
    return {
      answer: held(caller.answer),
      drop: held(caller.drop),
      crash: held(caller.crash),
      ...(watcher && {
        watcher: { event: held(watcher.event.bind(watcher)), end: held(watcher.end.bind(watcher)) },
      }),
    }
  }
}
