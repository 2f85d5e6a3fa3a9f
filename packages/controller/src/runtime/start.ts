import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Scope from "effect/Scope"
import { Cluster, type ClusterError, type ClusterService, type ServedKind } from "kubeplan"
import { Entropy } from "#core"
import { Election } from "../election/Election.ts"
import { Lease } from "../election/Lease.ts"
import { PlanHandler } from "../forms/PlanHandler.ts"
import { ReconcileHandler } from "../forms/ReconcileHandler.ts"
import { type Controllers, definitionsOf } from "../model/define.ts"
import type { Definition } from "../model/Definition.ts"
import type { InvalidController } from "../model/InvalidController.ts"
import { logAbout, type Logger } from "../model/log.ts"
import { electionOf, leaseName, leaseTimes, START, type StartOptions } from "../model/options.ts"
import { type Handler, Loop } from "../queue/Loop.ts"
import { checkRights } from "../rights/checkRights.ts"
import { namespacesOf, recordNamespaces, type Resolved, servedKind } from "../rights/ownRights.ts"
import { Collection } from "../watch/Collection.ts"
import { Owners } from "../watch/Owners.ts"
import { Watches } from "../watch/Watches.ts"
import { type ControllerHealth, type Health, type HealthHandler, healthHandler } from "./health.ts"
import { loggerOr } from "./logger.ts"
import { throughOutages } from "./throughOutages.ts"

export interface Started {
  health(): Health
  /** Answers `/healthz`, `/livez` and `/readyz` with 200 or 503. */
  readonly healthHandler: HealthHandler
}

/** What the controllers of one start share. */
interface Shared {
  readonly cluster: ClusterService
  readonly options: StartOptions
  readonly logger: Logger
  readonly watches: Watches
  readonly collections: Map<string, Collection>
}

interface Assembled {
  readonly loop: Loop
  readonly election: Election | undefined
  readonly work: Effect.Effect<never, never, Cluster>
  readonly health: () => ControllerHealth
}

/** Runs the controllers until the scope closes. It returns once their caches have synced. */
export const start = (
  controllers: Controllers,
  options: StartOptions = {},
): Effect.Effect<Started, InvalidController | ClusterError, Cluster | Scope.Scope> =>
  Effect.flatMap(definitionsOf(controllers, options, START), (definitions) =>
    Effect.flatMap(
      Effect.flatMap(Effect.scope, (outer) => Scope.fork(outer)),
      (scope) =>
        // A start that fails leaves no watch and no Lease behind.
        Effect.onExit(Scope.provide(startAll(definitions, options), scope), (exit) =>
          Exit.isSuccess(exit) ? Effect.void : Scope.close(scope, exit),
        ),
    ),
  )

const startAll = Effect.fnUntraced(function* (
  definitions: ReadonlyArray<Definition>,
  options: StartOptions,
): Effect.fn.Return<Started, ClusterError, Cluster | Scope.Scope> {
  const cluster = yield* Cluster
  const logger = yield* loggerOr(options.logger)
  const log = logAbout(logger, {})
  const checked = Effect.forEach(definitions, (it) => check(cluster, it, { options, logger }))
  const resolved = yield* throughOutages(checked, log)

  const perNamespace = options.namespaces !== undefined
  const watches = new Watches(cluster, yield* Scope.fork(yield* Effect.scope), {
    perNamespace,
    log,
  })
  const shared = { cluster, options, logger, watches, collections: new Map<string, Collection>() }
  const all = yield* Effect.forEach(resolved, (it) => assemble(it, shared))
  const collections = [...shared.collections.values()]
  for (const collection of collections) yield* collection.start(cluster, log)
  for (const collection of collections) yield* collection.synced
  if (definitions.some(({ form }) => form._tag === "Plan"))
    yield* Effect.forkScoped(watches.checkKinds)

  // Finalizers run in reverse: the passes end, then the loops, and only then the Leases go.
  const elections = all.flatMap(({ election }) => election ?? [])
  const together = { concurrency: "unbounded", discard: true } as const
  yield* Effect.addFinalizer(() => Effect.forEach(elections, (it) => it.resign, together))
  for (const election of elections) yield* throughOutages(election.stand, log)
  let isLive = true
  const stopped = Effect.sync(() => void (isLive = false))
  for (const { work } of all)
    yield* Effect.forkScoped(Effect.ensuring(work, stopped), { startImmediately: true })
  const drained = Effect.forEach(all, ({ loop }) => loop.drain, together)
  yield* Effect.addFinalizer(() => Effect.andThen(stopped, drained))

  function health(): Health {
    const controllers = all.map((it) => it.health())
    const isReady = isLive && controllers.every(({ problems }) => problems.length === 0)
    return { isLive, isReady, controllers }
  }
  return { health, healthHandler: healthHandler(health) }
})

const check = Effect.fnUntraced(function* (
  cluster: ClusterService,
  definition: Definition,
  { options, logger }: Pick<Shared, "options" | "logger">,
): Effect.fn.Return<Resolved, ClusterError> {
  const { form, kind, name: controller } = definition
  const served = yield* servedKind(cluster, kind)
  const owned = form._tag === "Reconcile" ? form.owns : []
  const owns = yield* Effect.forEach(owned, (it) => servedKind(cluster, it))
  const resolved = { definition, served, owns }
  yield* checkRights(cluster, resolved, options, logAbout(logger, { controller }))
  return resolved
})

function collectionOf(shared: Shared, served: ServedKind, labelSelector?: string): Collection {
  const query = { apiVersion: served.apiVersion, kind: served.kind, labelSelector }
  const key = JSON.stringify(query)
  const collection =
    shared.collections.get(key) ?? new Collection(query, namespacesOf(served, shared.options))
  shared.collections.set(key, collection)
  return collection
}

const assemble = Effect.fnUntraced(function* (
  { definition, served, owns }: Resolved,
  shared: Shared,
): Effect.fn.Return<Assembled> {
  const { cluster, options, logger, watches } = shared
  const { name, form } = definition
  const loop = new Loop(definition, logger, yield* Effect.context<never>())
  const owners = new Owners(collectionOf(shared, served, options.labelSelector), cluster)
  const owned = owns.map((kind) => ({ served: kind, collection: collectionOf(shared, kind) }))
  const parts = { served, cluster, fieldManager: options.fieldManager ?? name, loop, owners }
  const handler: Handler =
    form._tag === "Plan"
      ? new PlanHandler({ ...parts, definition: { ...definition, form } }, watches)
      : new ReconcileHandler({ ...parts, definition: { ...definition, form } }, owned)
  if (form._tag === "Plan") {
    const namespaces = recordNamespaces(served, options, cluster.defaultNamespace)
    yield* Effect.forEach(namespaces, (it) => watches.records(it), { concurrency: "unbounded" })
  }

  const election = yield* electionFor(name, shared)
  const collections = [owners.collection, ...owned.map(({ collection }) => collection)]
  return {
    loop,
    election,
    work: election ? election.run(loop.run(handler)) : loop.run(handler),
    health: () => {
      const problems = [...collections, election].flatMap((it) => it?.problem ?? [])
      const { isLeader, ...counts } = loop.state
      return { name, isLeader, ...counts, problems }
    },
  }
})

const electionFor = Effect.fnUntraced(function* (
  name: string,
  { cluster, options, logger }: Shared,
): Effect.fn.Return<Election | undefined> {
  const given = electionOf(options)
  if (!given) return undefined
  // In a pod, this is the pod's name.
  const host = globalThis.process?.env["HOSTNAME"] ?? name
  const suffix = Array.from((yield* Entropy)(6), (byte) => byte.toString(16).padStart(2, "0"))
  const { namespace = cluster.defaultNamespace, identity = `${host}_${suffix.join("")}` } = given
  const times = leaseTimes(given)
  const lease = new Lease(cluster, {
    name: leaseName(name, given),
    namespace,
    identity,
    leaseMs: times.leaseMs,
  })
  return new Election(lease, times, logAbout(logger, { controller: name }))
})
