import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as References from "effect/References"
import * as Stream from "effect/Stream"
import { Cluster, type PodExec } from "kubeplan"
import { type Controller, CurrentPass, PassObserver, start } from "#controller"
import {
  type ApiRequest,
  Interval,
  Measurements,
  OnApplied,
  type Transport,
  Warnings,
  Watchdog,
} from "#core"
import { partsOf } from "#fake"
import { CACHE_HEADER, type Client, PASS_HEADER, type Replica } from "../Subject.ts"

/** The timeouts are this long so that only the simulation ends a connection. */
const LONG_MS = 24 * 24 * 3_600_000

const ROUNDS_AS_ONE = 20
const CRDS = "CustomResourceDefinition.apiextensions.k8s.io"

const FillsCache = Context.Reference<boolean>("kubeplan/FillsCache", { defaultValue: () => false })

/** Says of each request which pass has sent it, or that a cache has. */
const labelling = (transport: Transport): Transport => ({
  ...transport,
  send: (request: ApiRequest) =>
    Effect.withFiber((fiber) => {
      const label = fiber.getRef(FillsCache)
        ? { [CACHE_HEADER]: "true" }
        : { [PASS_HEADER]: fiber.getRef(CurrentPass)?.id ?? "" }
      return transport.send({ ...request, headers: { ...request.headers, ...label } })
    }),
})

/**
 * Waits for the next round of periodic background work, which must not keep the cluster from being
 * at rest. Most rounds are discovery checks, so up to `ROUNDS_AS_ONE` are merged unless a CRD
 * changes.
 */
const nextRound = Effect.fnUntraced(function* (pause: Effect.Effect<void>, { cluster }: Client) {
  const { server } = partsOf(cluster)
  const crds = (): string =>
    server
      .objects(CRDS)
      .map((it) => it.metadata.resourceVersion)
      .join()
  const before = crds()
  for (let round = 0; round < ROUNDS_AS_ONE && crds() === before; round++) yield* pause
})

export interface Loop {
  /** It is called for every replica. */
  readonly controllers: () => ReadonlyArray<Controller<unknown>>
  readonly layer: Layer.Layer<never, unknown, Cluster | PodExec> | undefined
}

/** Starts a replica of the production loop, in memory. */
export function startLoop({ controllers, layer = Layer.empty }: Loop, client: Client): Replica {
  const backend = partsOf(client.cluster).client(client.name, {
    rest: { requestTimeoutMs: LONG_MS, watchTimeoutMs: LONG_MS },
    around: labelling,
  })
  let isDead = false
  const run = Effect.gen(function* () {
    const [cluster, clock, watchdog] = [yield* Cluster, yield* Clock.Clock, yield* Watchdog]
    // A process that is killed gives its passes no time to end.
    const sleep: Clock.Clock["sleep"] = (time) => (isDead ? Effect.yieldNow : clock.sleep(time))
    const surroundings = Context.empty().pipe(
      // Access reviews are granted here without a request. They would be a fifth of all requests,
      // and the replica may do everything anyway.
      Context.add(Cluster, {
        ...cluster,
        watch: (query, options) =>
          Stream.provideService(cluster.watch(query, options), FillsCache, true),
        create: (object, options) =>
          object.kind === "SelfSubjectAccessReview"
            ? Effect.succeed({ ...object, status: { allowed: true } })
            : cluster.create(object, options),
      }),
      Context.add(Clock.Clock, Object.assign({}, clock, { sleep })),
      Context.add(Interval, (milliseconds) => nextRound(watchdog(milliseconds), client)),
      Context.add(PassObserver, (owner, controller) => client.beginPass(owner, controller)),
      Context.add(OnApplied, (applied) => client.onApplied(applied)),
      Context.add(Measurements, () => {}),
      Context.add(Warnings, () => Effect.void),
      Context.add(References.TracerEnabled, false),
    )
    const running = Effect.andThen(start(controllers(), { logger() {} }), Effect.never)
    return yield* Effect.provide(Effect.scoped(running), layer).pipe(
      Effect.provideContext(surroundings),
    )
  })
  const death = new AbortController()
  Effect.runPromise(Effect.provide(run, backend.layer), { signal: death.signal }).catch(
    (error: unknown) => isDead || client.fail(error),
  )
  return {
    // Its fibers tell the fake's timeline when they run, and the simulation waits for that anyway.
    idle: async () => {},
    crash() {
      isDead = true
      death.abort()
    },
  }
}
