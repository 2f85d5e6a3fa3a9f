import { Clock, Duration, Effect, Stream } from "effect"
import {
  type ApiRequest,
  type ApiResponse,
  type RawWatchEvent,
  restCluster,
  type RestOptions,
  type Transport,
  type TransportFailure,
  Watchdog,
} from "../../packages/core/src/internal.ts"

type Reply = ApiResponse | Effect.Effect<ApiResponse, TransportFailure>
type WatchScript = ApiResponse | Stream.Stream<RawWatchEvent, TransportFailure>

export const ok = (body: unknown): ApiResponse => ({ status: 200, body })

export const refusal = (status: number, message = "refused", fields: object = {}): ApiResponse => ({
  status,
  body: { kind: "Status", code: status, message, ...fields },
})

export const noSuchUrl: ApiResponse = { status: 404, body: "404 page not found" }

/** Aggregated discovery of namespaced kinds, by `apiVersion`. */
export function discoveryOf(served: Record<string, ReadonlyArray<string> | "stale">): ApiResponse {
  const items = Object.entries(served).map(([apiVersion, kinds]) => {
    const [version, name] = apiVersion.split("/").reverse()
    if (kinds === "stale")
      return { metadata: { name }, versions: [{ version, freshness: "Stale" }] }
    const resources = kinds.map((kind) => ({
      resource: `${kind.toLowerCase()}s`,
      responseKind: { kind },
      scope: "Namespaced",
    }))
    return { metadata: { name }, versions: [{ version, resources }] }
  })
  return ok({ kind: "APIGroupDiscoveryList", items })
}

/** Gives each reply in turn, and the last one from then on. */
export function inTurn<A>(...replies: Array<A>): () => A {
  return () => (replies.length > 1 ? replies.shift() : replies[0]) as A
}

/** Sleeping takes no time on it, and is recorded. */
function instantClock(sleeps: Array<number>): Clock.Clock {
  const now = () => sleeps.reduce((sum, milliseconds) => sum + milliseconds, 0)
  const nanos = () => BigInt(Math.round(now() * 1e6))
  return {
    currentTimeMillisUnsafe: now,
    currentTimeMillis: Effect.sync(now),
    currentTimeNanosUnsafe: nanos,
    currentTimeNanos: Effect.sync(nanos),
    monotonicTimeNanosUnsafe: nanos,
    monotonicTimeNanos: Effect.sync(nanos),
    sleep: (duration) =>
      Effect.suspend(() => (sleeps.push(Duration.toMillis(duration)), Effect.yieldNow)),
  }
}

export interface Script extends Partial<RestOptions> {
  /** By path, with `*` for the rest. Unless scripted, a healthy server with ConfigMap and Secret. */
  readonly routes?: Record<string, Reply | ((request: ApiRequest) => Reply)>
  readonly watch?: (request: ApiRequest) => WatchScript
  /** Default: no deadline ever passes. */
  readonly watchdog?: (milliseconds: number) => Effect.Effect<void>
}

/** The REST client over a server that says what a test wants it to. */
export function scriptedCluster(script: Script = {}) {
  const requests: Array<ApiRequest> = []
  const sleeps: Array<number> = []
  const routes: NonNullable<Script["routes"]> = {
    "/readyz": ok("ok"),
    "/api": discoveryOf({ v1: ["ConfigMap", "Secret"] }),
    "/apis": discoveryOf({}),
    "*": noSuchUrl,
    ...script.routes,
  }
  const transport: Transport = {
    send: (request) => {
      requests.push(request)
      const route = routes[request.path] ?? routes["*"]
      const reply = typeof route === "function" ? route(request) : route
      return Effect.isEffect(reply) ? reply : Effect.succeed(reply)
    },
    watch: (request) =>
      Effect.sync(() => {
        requests.push(request)
        const reply = script.watch?.(request) ?? Stream.never
        return "status" in reply
          ? { _tag: "Refused", response: reply }
          : { _tag: "Open", events: reply }
      }),
  }
  const run = <A, E>(effect: Effect.Effect<A, E>): Promise<A> =>
    effect.pipe(
      Effect.provideService(Clock.Clock, instantClock(sleeps)),
      Effect.provideService(Watchdog, script.watchdog ?? (() => Effect.never)),
      Effect.runPromise,
    )
  return {
    cluster: Effect.runSync(restCluster(transport, { defaultNamespace: "default", ...script })),
    routes,
    requests,
    sleeps,
    paths: () => requests.map(({ path }) => path),
    run,
    failure: <A, E>(effect: Effect.Effect<A, E>): Promise<E> => run(Effect.flip(effect)),
  }
}
