import { AsyncLocalStorage } from "node:async_hooks"
import type { Connections } from "./Connections.ts"
import type { ReplicaClock } from "./ReplicaClock.ts"

/** The replica whose code is running, if any. */
export const currentProcess = new AsyncLocalStorage<Process>()

/** The work that Node does in the background, and ends with one callback. */
const NODE_WORK =
  /^(Immediate|FSREQ\w+|FILEHANDLECLOSEREQ|GET\w+REQWRAP|QUERYWRAP|(?!HTTP)\w+REQUEST)$/

const REAL_TIMER =
  "a real timer. Its function was saved before the check began, as promisify(setTimeout) is at the top of a module"

interface Surroundings {
  readonly clock: ReplicaClock
  readonly connections: Connections
  readonly random: () => number
  readonly kubeconfigFile: string
}

/**
 * Stands in for the process of one replica: it holds its timers, its sockets and its pending work.
 */
export class Process {
  readonly surroundings: Surroundings
  /** The first error that would have ended a real process. */
  failure: { readonly error: unknown } | undefined
  readonly #work = new Map<number, { readonly type: string; readonly resource: object }>()
  readonly #awaited = new Set<object>()
  readonly #realTimers = new Set<NodeJS.Timeout>()

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings
  }

  /** What it waits for in real time, if anything. */
  get work(): string | undefined {
    for (const [id, { type, resource }] of this.#work) {
      // A cleared Immediate never calls back, and nor does a job of node:crypto that ran at once.
      const isOver =
        type === "Immediate"
          ? Reflect.get(resource, "_destroyed") === true
          : type.endsWith("REQUEST") && !("ondone" in resource)
      if (!isOver) return `Node's ${type}`
      this.#work.delete(id)
    }
    for (const timer of this.#realTimers) {
      if (Reflect.get(timer, "_destroyed") === true) this.#realTimers.delete(timer)
      else if (timer.hasRef()) return REAL_TIMER
    }
    return this.#awaited.size > 0 ? "a promise that was given to waitFor" : undefined
  }

  run(code: () => unknown): void {
    currentProcess.run(this, async () => code()).catch((error: unknown) => this.fail(error))
  }

  fail(error: unknown): void {
    this.failure ??= { error }
  }

  async waitFor<Value>(promise: PromiseLike<Value>): Promise<Value> {
    const token = {}
    this.#awaited.add(token)
    try {
      return await promise
    } finally {
      this.#awaited.delete(token)
    }
  }

  onResource(id: number, type: string, resource: object): void {
    if (type === "Timeout") this.#realTimers.add(resource as NodeJS.Timeout)
    else if (NODE_WORK.test(type)) this.#work.set(id, { type, resource })
  }

  onCallback(id: number): void {
    this.#work.delete(id)
  }

  /** Stops its timers and connections. Pending work may start more, so it can be called again. */
  kill(): void {
    this.surroundings.clock.stop()
    this.surroundings.connections.cut()
    // An unreferenced timer may belong to a library that other code uses too, so it is left
    // running.
    for (const timer of this.#realTimers) if (timer.hasRef()) clearTimeout(timer)
  }
}
