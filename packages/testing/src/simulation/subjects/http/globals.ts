// The code of a replica gets its own time, random numbers, environment and fatal errors. All other
// code, such as the test runner's, goes on with the real ones.
import { syncBuiltinESMExports } from "node:module"
import timers from "node:timers"
import timerPromises from "node:timers/promises"
import { runInThisContext } from "node:vm"
import { currentProcess, type Process } from "./Process.ts"
import type { Callback } from "./ReplicaClock.ts"

type Undo = () => void
type Replacement = (replica: Process, parameters: unknown[], real: () => unknown) => unknown

/** The HTTP client has one timer for the whole process, which must outlive every replica. */
const KEEPS_REAL_TIME = /^node:|[\\/]undici[\\/]/
/** With these, a client would find the cluster in which the test itself runs. */
const HIDDEN_VARIABLES: ReadonlyArray<unknown> = [
  "KUBERNETES_SERVICE_HOST",
  "KUBERNETES_SERVICE_PORT",
]

function replace(target: object, key: string, value: unknown): Undo {
  const own = Object.getOwnPropertyDescriptor(target, key)
  const enumerable = own?.enumerable ?? false
  Object.defineProperty(target, key, { value, enumerable, configurable: true, writable: true })
  return () => (own ? Object.defineProperty(target, key, own) : Reflect.deleteProperty(target, key))
}

function fileThatCalled(callee: (...parameters: never[]) => unknown): string {
  const holder: { stack?: NodeJS.CallSite[] } = {}
  const undo = [
    replace(Error, "stackTraceLimit", 1),
    replace(Error, "prepareStackTrace", (_: Error, sites: NodeJS.CallSite[]) => sites),
  ]
  Error.captureStackTrace(holder, callee)
  const file = holder.stack?.[0]?.getFileName?.()
  for (const it of undo) it()
  return file ?? ""
}

/** Sends a replica's calls of this function to `replacement`, unless the calling file is exempt. */
function divert(target: object, key: string, replacement: Replacement, exempt?: RegExp): Undo {
  function apply(real: Callback, self: unknown, parameters: unknown[]): unknown {
    const replica = currentProcess.getStore()
    const callReal = (): unknown => Reflect.apply(real, self, parameters)
    if (!replica || exempt?.test(fileThatCalled(apply))) return callReal()
    return replacement(replica, parameters, callReal)
  }
  return replace(target, key, new Proxy(Reflect.get(target, key) as Callback, { apply }))
}

const setting =
  (method: "setTimeout" | "setInterval"): Replacement =>
  ({ surroundings: { clock } }, [callback, delay, ...rest], real) =>
    typeof callback === "function" ? clock.set(method, () => callback(...rest), delay) : real()

const clearing: Replacement = ({ surroundings: { clock } }, [timer], real) =>
  clock.clear(timer) ? undefined : real()

function sleep(replica: Process, [delay, value, options]: unknown[]): Promise<unknown> {
  const { clock } = replica.surroundings
  const { signal } = (options ?? {}) as { readonly signal?: AbortSignal }
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      clock.clear(timer)
      reject(new DOMException("The operation was aborted", "AbortError"))
    }
    const wake = (): void => {
      signal?.removeEventListener("abort", abort)
      resolve(value)
    }
    const timer = clock.set("setTimeout", wake, delay)
    if (signal?.aborted) abort()
    else signal?.addEventListener("abort", abort, { once: true })
  })
}

async function* ticks(replica: Process, parameters: unknown[]): AsyncGenerator {
  for (;;) yield await sleep(replica, parameters)
}

const timeoutSignal: Replacement = ({ surroundings: { clock } }, [delay]) => {
  const controller = new AbortController()
  const abort = (): void =>
    controller.abort(new DOMException("The operation timed out", "TimeoutError"))
  clock.set("setTimeout", abort, delay)
  return controller.signal
}

const now: Replacement = ({ surroundings }) => surroundings.clock.now

const exit: Replacement = (replica, [code = 0]) => {
  const error = new Error(`process.exit(${String(code)}) was called`)
  replica.fail(error)
  throw error
}

const emit: Replacement = (replica, [event, error], real) => {
  if (event !== "uncaughtException" && event !== "unhandledRejection") return real()
  replica.fail(error)
  return true
}

const replicasDate = (): DateConstructor =>
  new Proxy(Date, {
    construct(real, parameters, subclass) {
      const clock = parameters.length === 0 && currentProcess.getStore()?.surroundings.clock
      return Reflect.construct(real, clock ? [clock.now] : parameters, subclass) as Date
    },
  })

/** Some clients read KUBECONFIG anew for every request, so it cannot be set for one replica at a time. */
const replicasEnvironment = (): NodeJS.ProcessEnv =>
  new Proxy(process.env, {
    get(real, name): unknown {
      const replica = currentProcess.getStore()
      if (replica && name === "KUBECONFIG") return replica.surroundings.kubeconfigFile
      return replica && HIDDEN_VARIABLES.includes(name) ? undefined : Reflect.get(real, name)
    },
    set: (real, name, value) => Reflect.set(real, name, value),
  })

/** Replaces the globals, and returns a function that restores them. */
export function divertGlobals(): Undo {
  const undo = [
    ...[globalThis, timers].flatMap((target) => [
      divert(target, "setTimeout", setting("setTimeout"), KEEPS_REAL_TIME),
      divert(target, "setInterval", setting("setInterval"), KEEPS_REAL_TIME),
      divert(target, "clearTimeout", clearing),
      divert(target, "clearInterval", clearing),
    ]),
    divert(timerPromises, "setTimeout", sleep),
    divert(timerPromises, "setInterval", ticks),
    divert(AbortSignal, "timeout", timeoutSignal),
    divert(Date, "now", now),
    divert(performance, "now", now, KEEPS_REAL_TIME),
    replace(globalThis, "Date", replicasDate()),
    divert(Math, "random", ({ surroundings }) => surroundings.random()),
    replace(process, "env", replicasEnvironment()),
    divert(process, "exit", exit),
    // Jest gives a test a copy of `process`, and Node reports errors to the original.
    divert(runInThisContext("process") as object, "emit", emit),
  ]
  syncBuiltinESMExports()
  return () => {
    for (const it of undo.toReversed()) it()
    syncBuiltinESMExports()
  }
}
