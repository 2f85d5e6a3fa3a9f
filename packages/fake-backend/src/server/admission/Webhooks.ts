// The functions that stand in for webhook servers, and how a synchronous server waits for them.
import { type ApiRequest, canonicalJson } from "#core"
import type { Tree } from "../tree.ts"
import type { AdmissionWebhook, ConversionWebhook } from "./Webhook.ts"

/** Finds a handler for a webhook that has no registered one, from its configuration. */
export interface WebhookDialer {
  readonly admission: (webhook: Tree) => AdmissionWebhook | undefined
  readonly conversion: (webhook: Tree) => ConversionWebhook | undefined
}

export type Outcome = { readonly answer: unknown } | { readonly failure: unknown }

/**
 * This is thrown before anything is stored when a handler returns a promise. A caller that can wait
 * sends the same request again once `answered` resolves, and the stored answer is then used.
 */
export class WebhookPending extends Error {
  readonly answered: Promise<void>

  constructor(webhook: string, answered: Promise<void>) {
    super(
      `The handler of the webhook "${webhook}" returned a promise, which the fake's synchronous methods cannot wait for. Write through an engine, a client or HTTP.`,
    )
    this.answered = answered
  }
}

/**
 * The webhook answers that a request has had so far. Its random numbers are kept too, so that a
 * repeated request gets the same UID and generated name.
 */
interface Attempt {
  readonly outcomes: Map<string, Outcome>
  readonly numbers: Array<number>
  drawn: number
}

const isPromise = (value: unknown): value is PromiseLike<unknown> =>
  typeof (value as PromiseLike<unknown> | undefined)?.then === "function"

export class Webhooks {
  /** By the webhook's name. */
  readonly admission = new Map<string, AdmissionWebhook>()
  /** By the CRD's name. */
  readonly conversion = new Map<string, ConversionWebhook>()
  dialer: WebhookDialer | undefined
  readonly #random: () => number
  readonly #resumable = new Map<string, Array<Attempt>>()
  #current: { readonly request: ApiRequest; readonly attempt: Attempt } | undefined

  constructor(random: () => number) {
    this.#random = random
  }

  readonly random = (): number => {
    const attempt = this.#current?.attempt
    return attempt ? (attempt.numbers[attempt.drawn++] ??= this.#random()) : this.#random()
  }

  /** Runs one request. A handler may send others meanwhile. */
  during<A>(request: ApiRequest, answer: () => A): A {
    if (this.admission.size === 0 && !this.dialer) return answer()
    const outer = this.#current
    const attempt = this.#resume(request) ?? { outcomes: new Map(), numbers: [], drawn: 0 }
    this.#current = { request, attempt }
    try {
      return answer()
    } finally {
      this.#current = outer
    }
  }

  /**
   * Calls a handler, or reuses the answer that an earlier try of this request got for the same
   * `question`.
   */
  ask(webhook: string, question: string, handler: () => unknown): Outcome {
    const current = this.#current
    const known = current?.attempt.outcomes.get(question)
    if (known) return known
    let outcome: Outcome
    try {
      outcome = { answer: handler() }
    } catch (failure) {
      outcome = { failure }
    }
    if (!current) return outcome
    const { request, attempt } = current
    if ("failure" in outcome || !isPromise(outcome.answer)) {
      attempt.outcomes.set(question, outcome)
      return outcome
    }
    const key = canonicalJson(request)
    const keep = (late: Outcome): void => {
      attempt.outcomes.set(question, late)
      this.#resumable.set(key, [...(this.#resumable.get(key) ?? []), { ...attempt, drawn: 0 }])
    }
    const answered = Promise.resolve(outcome.answer).then(
      (answer) => keep({ answer }),
      (failure: unknown) => keep({ failure }),
    )
    throw new WebhookPending(webhook, answered)
  }

  #resume(request: ApiRequest): Attempt | undefined {
    if (this.#resumable.size === 0 || request.method === "GET") return undefined
    const key = canonicalJson(request)
    const waiting = this.#resumable.get(key)
    if (waiting?.length === 1) this.#resumable.delete(key)
    return waiting?.shift()
  }
}
