import { Deferred, Effect, Layer, ManagedRuntime } from "effect"
import fc from "fast-check"
import { type Backend, Cluster, type ClusterService, watchCacheLayer } from "kubeplan"
import { SmallPlanLimit } from "#core"
import { currentCase, pick, record } from "./property.ts"

export interface Call {
  readonly verb: "get" | "list" | "apply" | "patch" | "delete" | "create" | "update"
  /** The object, reference or query. */
  readonly subject: unknown
  readonly writes: boolean
}

/** Stands between the engine and the cluster, for each request about objects. */
export type Gate = <A, E>(call: Call, request: Effect.Effect<A, E>) => Effect.Effect<A, E>

const VERBS = ["get", "list", "apply", "patch", "delete", "create", "update"] as const

function gated(cluster: ClusterService, gate: Gate): ClusterService {
  const verbs = VERBS.map((verb) => {
    const send = cluster[verb] as (...args: Array<unknown>) => Effect.Effect<unknown, unknown>
    const writes = verb !== "get" && verb !== "list"
    const guarded = (...args: Array<unknown>) =>
      Effect.suspend(() => gate({ verb, subject: args[0], writes }, send(...args)))
    return [verb, guarded]
  })
  return { ...cluster, ...Object.fromEntries(verbs) }
}

export const through =
  (gate: Gate) =>
  <A, E>(work: Effect.Effect<A, E, Cluster>): Effect.Effect<A, E, Cluster> =>
    Cluster.use((cluster) => Effect.provideService(work, Cluster, gated(cluster, gate)))

export const asLarge = <A, E, R>(work: Effect.Effect<A, E, R>, isLarge = currentCase.isLarge) =>
  isLarge ? Effect.provideService(work, SmallPlanLimit, 0) : work

/** Runs in a process of its own, which knows nothing of the cluster yet. */
export const inNewProcess = <A, E>(backend: Backend, work: Effect.Effect<A, E, Cluster>) =>
  Effect.runPromise(Effect.provide(asLarge(work), backend.layer))

export type Run = <A, E>(work: Effect.Effect<A, E, Cluster>) => Promise<A>

/** Lends a process that lives on between runs, with what it has learnt of the cluster. */
export async function withProcess<A>(
  backend: Backend,
  { cache }: { readonly cache: boolean },
  use: (run: Run) => Promise<A>,
): Promise<A> {
  const runtime = ManagedRuntime.make(
    cache ? Layer.provideMerge(watchCacheLayer, backend.layer) : backend.layer,
  )
  try {
    return await use((work) => runtime.runPromise(asLarge(work)))
  } finally {
    await runtime.dispose()
  }
}

export interface Moment {
  /** Writes are counted apart, since few of them would be hit among all the reads. */
  readonly counting: "writes" | "requests"
  readonly index: number
  readonly side: "before" | "after"
  /** Only such requests count. */
  readonly matches?: (call: Call) => boolean
}

export const moments: fc.Arbitrary<Moment> = pick("writes", "requests").chain((counting) =>
  record({
    counting: fc.constant(counting),
    index: fc.noBias(fc.nat(counting === "writes" ? 5 : 24)),
    side: pick("before", "after"),
  }),
)

/** A gate that does something else at one request, before it is sent or before its reply is seen. */
export function at(moment: Moment, interlude: Effect.Effect<unknown>): Gate {
  let count = 0
  return (call, request) => {
    const counts =
      (moment.counting === "requests" || call.writes) && (moment.matches?.(call) ?? true)
    if (!counts || count++ !== moment.index) return request
    return moment.side === "before"
      ? Effect.andThen(interlude, request)
      : Effect.flatMap(Effect.exit(request), (reply) => Effect.andThen(interlude, reply))
  }
}

export const CRASHED = "crashed"

/** From that moment on nothing more is sent, not even by a finalizer. */
export const crashingAt =
  (moment: Moment | undefined) =>
  <A, E>(work: Effect.Effect<A, E, Cluster>): Effect.Effect<A | typeof CRASHED, E, Cluster> => {
    if (!moment) return work
    const dead = Deferred.makeUnsafe<typeof CRASHED>()
    // A process can also die where the engine lets nothing interrupt it.
    const stop = Effect.interruptible(Effect.never)
    const crash = at(moment, Effect.andThen(Deferred.succeed(dead, CRASHED), stop))
    const gate: Gate = (call, request) =>
      Deferred.isDoneUnsafe(dead) ? Effect.interrupt : crash(call, request)
    return Effect.raceFirst(Deferred.await(dead), through(gate)(work))
  }
