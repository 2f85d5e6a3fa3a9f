import type { ObjectRef } from "kubeplan"
import type { FakeRequest } from "kubeplan/fake"
import type { ObservedPass } from "#controller"
import { type ApiRequest, identityOf } from "#core"
import { type Caller, failure, type Interceptor, type Internals, isWrite } from "#fake"
import type { At } from "../cases/Case.ts"
import { CACHE_HEADER, PASS_HEADER } from "../Subject.ts"
import { Caches } from "./Caches.ts"
import type { Journal, Pass, Sender } from "./Journal.ts"

/**
 * Once a pass has sent this many requests in a row with no effect, each further one takes a second.
 */
const FREE_REQUESTS = 2000
const REFUSALS = [400, 403, 422]

/** What a disturbance does to one request. */
export interface Treatment {
  /** It is answered with 500, and not carried out. */
  fails?: boolean
  losesReply?: boolean
  /** If it is set, the request waits until `release` is called. */
  hold?: (release: () => void) => void
  /** These are called once the request has been carried out, before it is answered. */
  readonly afterwards: Array<() => void>
}

/** Is told of each read and write, and says at which moment it comes and how it is disturbed. */
export type RequestHook = (
  link: Link,
  request: FakeRequest,
  type: "read" | "write",
) => { readonly at: At; readonly treatment: Treatment }

const fillsCache = ({ headers, query }: ApiRequest): boolean =>
  headers?.[CACHE_HEADER] !== undefined || query?.["resourceVersion"] === "0"

function typeOf(request: FakeRequest): "read" | "write" | undefined {
  if (request.kind === "Event" || request.kind === "Lease") return undefined
  if (isWrite(request)) return "write"
  return request.verb === "get" || request.verb === "list" ? "read" : undefined
}

/** The network between one replica and the server. */
export class Link {
  readonly name: string
  readonly caches = new Caches()
  /** The passes under way, by id. */
  readonly passes = new Map<string, Pass>()
  /** The latest pass that has ended, for each owner and controller. */
  readonly lastPasses = new Map<string, Pass>()
  /** Its requests and passes so far, as a measure of the work done. */
  effort = 0
  isCut = false
  readonly #parts: Internals
  readonly #journal: Journal
  readonly #onRequest: RequestHook
  #burst = { pass: undefined as Pass | undefined, activity: 0, requests: 0 }

  constructor(name: string, parts: Internals, journal: Journal, onRequest: RequestHook) {
    this.name = name
    this.#parts = parts
    this.#journal = journal
    this.#onRequest = onRequest
    parts.gateway.interceptors.set(name, this.#intercept)
  }

  /** From now on, nothing gets through in either direction. */
  cut(): void {
    this.isCut = true
    this.caches.close()
  }

  beginPass(owner: ObjectRef, controller: string): ObservedPass {
    const id = String(++this.effort)
    const pass: Pass = { owner, controller, since: this.#journal.entries.length }
    this.passes.set(id, pass)
    return {
      id,
      saw: (object) => void (pass.seen = object),
      threw: (error, message) => void (pass.thrown = { error, message }),
      end: () => {
        this.passes.delete(id)
        this.lastPasses.set(`${controller} ${identityOf(owner)}`, pass)
      },
    }
  }

  readonly #intercept: Interceptor = ({ raw, request, caller }, passOn) => {
    // A loop of writes that never waits would otherwise keep the simulation from ending it.
    if (this.isCut || this.#journal.restless) return () => {}
    this.effort++
    if (caller.watcher)
      return this.caches.watch(request, caller.watcher, (watcher) => passOn({ ...caller, watcher }))
    if (request.verb === "list" && fillsCache(raw)) {
      const version = this.caches.versionFor(request)
      if (version === undefined) return passOn(caller)
      return passOn({ ...caller, serve: () => this.#parts.server.handleAsOf(raw, version) })
    }

    const pass = this.passes.get(raw.headers?.[PASS_HEADER] ?? "")
    const type = typeOf(request)
    const { at, treatment } = (type && this.#onRequest(this, request, type)) ?? {}
    const treated = this.#treated(caller, { replica: this.name, request, pass, at }, treatment)
    let cancel: (() => void) | undefined
    const send = (): void => {
      if (!this.isCut && !cancel) cancel = passOn(treated)
    }
    if (treatment?.hold) treatment.hold(send)
    else if (this.#isBursting(pass)) this.#parts.timeline.schedule("sleep", 1000, send)
    else send()
    return () => (cancel ??= () => {})()
  }

  #treated(caller: Caller, by: Sender, treatment: Treatment | undefined): Caller {
    const journal = this.#journal
    return {
      ...caller,
      ...(treatment?.fails && { serve: () => failure(500, "injected fault: status 500") }),
      onArrival() {
        journal.author = by
        return ({ status }) => {
          journal.author = "cluster"
          if (REFUSALS.includes(status)) journal.entries.push({ is: "refusal", by, status })
        }
      },
      answer: (response) => {
        for (const act of treatment?.afterwards ?? []) act()
        if (this.isCut) return
        if (treatment?.losesReply) caller.drop("connection reset before the answer came")
        else caller.answer(response)
      },
    }
  }

  /** A pass that polls without a pause must let time pass, or what it waits for never happens. */
  #isBursting(pass: Pass | undefined): boolean {
    const { activity } = this.#journal
    const isSame = this.#burst.pass === pass && this.#burst.activity === activity
    this.#burst = { pass, activity, requests: isSame ? this.#burst.requests + 1 : 0 }
    return this.#burst.requests > FREE_REQUESTS
  }
}
