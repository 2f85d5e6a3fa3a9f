import { setImmediate as nextTurn, setTimeout as realSleep } from "node:timers/promises"
import type { FakeServer } from "kubeplan/fake/http"
import { numberAt, stringAt } from "#core"
import { partsOf } from "#fake"
import type { Client, Replica } from "../../Subject.ts"
import { served } from "./observe.ts"
import type { Process } from "./Process.ts"
import type { Sequencer } from "./Sequencer.ts"

/**
 * Most work ends within this many turns of the event loop. After them, the wait sleeps between
 * polls.
 */
const EAGER_TURNS = 20
/** One poll counts as this long at most, so that a busy machine does not look like a hang. */
const LONGEST_POLL_MS = 10

interface Parts {
  readonly client: Client
  readonly process: Process
  readonly sequencer: Sequencer
  readonly server: FakeServer
  readonly death: AbortController
  readonly hangsAfterMs: number
}

/** Pepr's client rejects with the response, which has no message. */
function readable(error: unknown): unknown {
  const status = error instanceof Error ? undefined : numberAt(error, "status")
  const text = stringAt(error, "data", "message") ?? stringAt(error, "statusText")
  return status && text ? new Error(`a request has failed with ${status}: ${text}`) : error
}

/** One replica of a controller that knows nothing of the simulation. */
export class HttpReplica implements Replica {
  readonly #parts: Parts
  #changes = 0

  constructor(parts: Parts) {
    this.#parts = parts
    partsOf(parts.client.cluster).server.subscribe(() => this.#changes++)
  }

  /** It lets one request through at most, so that two replicas take turns. */
  async idle(): Promise<void> {
    const { client, process, sequencer } = this.#parts
    const { clock } = process.surroundings
    try {
      for (;;) {
        const awaited = await this.#settle(() => this.#awaited())
        if (process.failure) throw process.failure.error
        if (awaited) {
          const seconds = this.#parts.hangsAfterMs / 1000
          throw new Error(
            `it hangs: for ${seconds} s of real time, the check has waited for ${awaited}`,
          )
        }
        if (!clock.fireNext() && !sequencer.deliverNext()) break
      }
      sequencer.sendNext(`${clock.now} ${this.#changes}`)
      clock.announce()
    } catch (error) {
      client.fail(readable(error))
    }
  }

  async crash(): Promise<void> {
    const { process, server, death } = this.#parts
    process.kill()
    process.run(() => death.abort())
    // Wait for its pending work. Otherwise that could wake it after the check, when its clients
    // would find the real KUBECONFIG.
    await this.#settle(() => {
      process.kill()
      return process.work
    })
    served.delete(process.surroundings.connections.port)
    await server.close()
  }

  #awaited(): string | undefined {
    const { process, sequencer } = this.#parts
    const { clock, connections } = process.surroundings
    if (process.failure) return undefined
    // It may be loading modules, which cannot be seen.
    const isStarting = !sequencer.hasBeenUsed && !(clock.hasTimers && connections.isUnused)
    return (
      process.work ??
      (isStarting
        ? "its first request. Make its clients inside the function that starts it"
        : undefined) ??
      (connections.isQuiet ? undefined : "one of its connections")
    )
  }

  /** Waits in real time until nothing is awaited, or else returns what still is. */
  async #settle(awaited: () => string | undefined): Promise<string | undefined> {
    // Pending writes and resolved promises take effect only after this turn of the event loop.
    await nextTurn()
    for (let turns = 0, waited = 0; awaited() && waited < this.#parts.hangsAfterMs; turns++) {
      const before = performance.now()
      await (turns < EAGER_TURNS ? nextTurn() : realSleep(1))
      waited += Math.min(performance.now() - before, LONGEST_POLL_MS)
    }
    return awaited()
  }
}
