import { jsonEquals, toBase64, TransportFailure } from "#core"

/** Long enough for a person to log in through a browser. */
export const LOGIN_LIMIT_MS = 180_000
const MIN_FAILURE_KEPT_MS = 1000
const MAX_FAILURE_KEPT_MS = 10_000

export type Headers = Readonly<Record<string, string | Array<string>>>

/** Certificates and keys are PEM. */
export interface TlsSettings {
  readonly ca?: string | undefined
  readonly cert?: string | undefined
  readonly key?: string | undefined
  readonly serverName?: string | undefined
  readonly insecure: boolean
}

export interface Credentials {
  /** Names are in lower case. */
  readonly headers: Headers
  readonly tls: TlsSettings
  /** When to ask the source again, in milliseconds since the epoch. */
  readonly expiresAt: number
}

export type CredentialSource = (request: {
  /** The server answered 401 to what this source gave last. */
  readonly wasRejected: boolean
  /** Aborted when the backend is released. */
  readonly signal: AbortSignal
}) => Promise<Credentials>

export const credentialsFailure = (message: string): TransportFailure =>
  new TransportFailure({ reason: "credentials", message })

export function bearer(token: string): Headers {
  if (!/^[ -~]+$/.test(token)) {
    throw credentialsFailure("the token is empty, or has characters that a header cannot carry")
  }
  return { authorization: `Bearer ${token}` }
}

export const basic = (userAndPassword: string): string => `Basic ${toBase64(userAndPassword)}`

/** Keeps credentials until they expire or are rejected, and asks for new ones once at a time. */
export class CredentialCache {
  readonly #source: CredentialSource
  readonly #released = new AbortController()
  #current: Credentials | undefined
  #refreshing: Promise<Credentials> | undefined
  #wasRejected = false
  #failure: { readonly error: unknown; readonly keptUntil: number } | undefined
  #askedAt: number | undefined
  #pastWaitMs = 0

  constructor(source: CredentialSource) {
    this.#source = source
  }

  get(): Credentials | Promise<Credentials> {
    const current = this.#current
    if (current && !this.#wasRejected && Date.now() < current.expiresAt) return current
    return (this.#refreshing ??= this.#refresh().finally(() => (this.#refreshing = undefined)))
  }

  /**
   * Makes the next request read the credentials again. After a failed handshake, the certificate's
   * file may hold a newer one.
   */
  expire(): void {
    this.#current &&= { ...this.#current, expiresAt: 0 }
  }

  /** All the time that the source has taken so far. */
  waitedMs(): number {
    return this.#pastWaitMs + (this.#askedAt === undefined ? 0 : performance.now() - this.#askedAt)
  }

  /** After a 401: other credentials to try, if the source has any. */
  async replace(rejected: Credentials): Promise<Credentials | undefined> {
    const isSame = ({ headers, tls }: Credentials): boolean =>
      jsonEquals(headers, rejected.headers) && jsonEquals(tls, rejected.tls)
    // A refresh that is under way does not know of the rejection.
    if (this.#refreshing && !this.#wasRejected) await this.#refreshing
    if (this.#current && isSame(this.#current)) this.#wasRejected = true
    const next = await this.get()
    return isSame(next) ? undefined : next
  }

  close(): void {
    this.#released.abort()
  }

  async #refresh(): Promise<Credentials> {
    if (this.#failure && Date.now() < this.#failure.keptUntil) throw this.#failure.error
    const { signal } = this.#released
    const askedAt = (this.#askedAt = performance.now())
    try {
      this.#current = await this.#source({ wasRejected: this.#wasRejected, signal })
      this.#wasRejected = false
      return this.#current
    } catch (error) {
      // Retries get the same failure for a while, so that a cancelled login does not open again.
      const keptMs = MIN_FAILURE_KEPT_MS + 4 * (performance.now() - askedAt)
      this.#failure = { error, keptUntil: Date.now() + Math.min(keptMs, MAX_FAILURE_KEPT_MS) }
      throw error
    } finally {
      this.#pastWaitMs = this.waitedMs()
      this.#askedAt = undefined
    }
  }
}
