import * as Effect from "effect/Effect"
import * as Result from "effect/Result"
import { Cluster, type ClusterService, DEFAULT_FIELD_MANAGER } from "../cluster/Cluster.ts"
import { dryRunCluster } from "../cluster/dryRun.ts"
import { type InventorySource, noInventory } from "../inventory/Inventory.ts"
import { setInventory } from "../inventory/openInventory.ts"
import { RecordStore } from "../inventory/RecordStore.ts"
import { listingAhead } from "../live/listingAhead.ts"
import { cachedReader, directReader, type Reader } from "../live/Reader.ts"
import { type Follower, NO_FOLLOWER } from "../live/Waker.ts"
import { CurrentWatchCache } from "../live/WatchCache.ts"
import { InvalidPlan } from "../model/errors/engine.ts"
import { stringAt } from "../model/object/json.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { SET_ID } from "../model/object/marks.ts"
import type { DiffOptions, ReconcileOptions } from "../model/options.ts"
import { readinessKeyWarnings } from "../model/readiness/keys.ts"
import { SmallPlanLimit, warnOf } from "../model/runtime/references.ts"
import { identifySet, namespaceFor, refOfOwner, type SetIdentity } from "../model/set/identity.ts"
import type { Placed } from "../model/task/model.ts"
import { PlanIndex } from "../model/task/PlanIndex.ts"
import type { Progress } from "../model/task/Progress.ts"
import type { Settings } from "../model/task/Settings.ts"
import { speaksForSet } from "../plan/build.ts"
import { type Dependencies, dependenciesOf } from "../plan/dependencies.ts"
import { placedTasks, type Plan, stepsOf } from "../plan/model.ts"
import { revisionOf } from "../plan/revision.ts"
import { planProblem, planWarnings } from "../plan/validate.ts"
import { kindOf, summaryOf, type Task } from "../tasks/table.ts"
import type { TaskScope } from "../tasks/TaskKind.ts"
import { clusterWriter } from "../writer/clusterWriter.ts"
import { dryRunWriter } from "../writer/dryRunWriter.ts"
import { Clearances } from "../writer/gate/Clearances.ts"
import { OwnerCheck } from "../writer/OwnerCheck.ts"
import type { Preview } from "../writer/Preview.ts"
import type { Writer } from "../writer/Writer.ts"
import { ChangeLog } from "./ChangeLog.ts"
import { Values } from "./values/Values.ts"

/** One `reconcile`, `run` or `diff`, with the implementations that its tasks get. */
export interface Execution<E = unknown, R = unknown> extends CheckedPlan<E, R> {
  readonly reader: Reader
  readonly inventory: InventorySource
  readonly log: ChangeLog
  readonly values: Values
  readonly clearances: Clearances
  /** The paths of the tasks that have begun an attempt and not ended it. */
  readonly underWay: Set<string>
  readonly scopeFor: (path: string, progress: Progress) => TaskScope
  /** Fails a pass in which the owner turned out to have changed. */
  readonly guard: OwnerCheck["guard"]
}

export interface CheckedPlan<E = unknown, R = unknown> {
  readonly plan: Plan<E, R>
  readonly tasks: ReadonlyArray<Placed<Task<E, R>>>
  readonly set: SetIdentity | undefined
  readonly settings: Settings
  readonly dependencies: Dependencies
  /** Some task records the revision, and so the run has the right to write the record. */
  readonly recordsRevision: boolean
}

/** Checks the plan and its options. It makes no request. */
export const checkedPlan = Effect.fnUntraced(function* <E, R>(
  plan: Plan<E, R>,
  options: ReconcileOptions,
): Effect.fn.Return<CheckedPlan<E, R>, InvalidPlan, Cluster> {
  const namespace = namespaceFor(options, (yield* Cluster).defaultNamespace)
  const identified = identifySet(options, namespace)
  if (Result.isFailure(identified)) return yield* new InvalidPlan({ message: identified.failure })
  const set = identified.success
  const problem = planProblem(plan, { namespace, inSet: set !== undefined })
  if (problem) return yield* new InvalidPlan({ message: problem })
  if (options.checkOwner && !set?.owner)
    return yield* new InvalidPlan({ message: "checkOwner needs an owner" })
  yield* warnOf(planWarnings(plan))

  const { fieldManager = DEFAULT_FIELD_MANAGER, readiness } = options
  const tasks = placedTasks(plan)
  const owner = set?.owner?.reference.uid
  const steps = stepsOf(plan)
  const summaries = tasks.map((placed) => summaryOf(placed, steps.get(placed.path) ?? 0))
  if (readiness)
    yield* warnOf(
      readinessKeyWarnings(
        readiness,
        summaries.flatMap(({ names }) => names),
      ),
    )
  const settings: Settings = {
    plan: plan.name,
    revision: revisionOf(plan, [options.revision, namespace, fieldManager, set?.id, owner]),
    tasks: summaries,
    index: new PlanIndex(summaries, namespace),
    speaksForSet: speaksForSet(plan),
    onExisting: options.onExisting ?? "join",
    namespace,
    fieldManager,
    wait: options.wait ?? true,
    readiness,
    alwaysApply: options.alwaysApply ?? false,
    preview: false,
    isLarge: tasks.length > (yield* SmallPlanLimit),
  }
  const recordsRevision = tasks.some(({ task }) => kindOf(task).recordUse(task) === "revision")
  const dependencies = Result.getOrThrow(dependenciesOf(plan, namespace))
  return { plan, tasks, set, settings, dependencies, recordsRevision }
})

const uncachedReader = (cluster: ClusterService, { isLarge, plan }: Settings): Reader =>
  isLarge ? listingAhead(directReader(cluster), plan) : directReader(cluster)

/** For `reconcile` and `run`. */
export const realExecution = Effect.fnUntraced(function* <E, R>(
  plan: Plan<E, R>,
  options: ReconcileOptions,
  follower: Follower = NO_FOLLOWER,
): Effect.fn.Return<Execution<E, R>, InvalidPlan, Cluster> {
  const checked = yield* checkedPlan(plan, options)
  const { set, settings } = checked
  const given = yield* Cluster
  const ownerCheck =
    options.checkOwner && set?.owner
      ? new OwnerCheck(given, refOfOwner(set.owner), options.owner)
      : undefined
  const cluster = ownerCheck?.cluster ?? given
  const cache = yield* CurrentWatchCache
  const reader = cache?.cluster === given ? cachedReader(cache) : uncachedReader(given, settings)
  const writer = clusterWriter(cluster, reader, { ...settings, inSet: set !== undefined })
  const onSeen = (secret: KubeObject): void => reader.wrote(secret, SET_ID)
  const store = set && new RecordStore(cluster, set, { inMemory: false, onSeen })
  const execution = assemble(checked, options, { reader, store, follower, writerFor: () => writer })
  if (!ownerCheck) return execution
  const { inventory } = execution
  const unlessStale = Effect.suspend(() => inventory.staleOwner ?? Effect.void)
  return { ...execution, guard: (pass) => Effect.tap(ownerCheck.guard(pass), unlessStale) }
})

/** For `diff`. All that it builds stands on a cluster whose every write is a dry run. */
export const dryRunExecution = Effect.fnUntraced(function* <E, R>(
  plan: Plan<E, R>,
  options: DiffOptions,
  preview: Preview,
): Effect.fn.Return<Execution<E, R>, InvalidPlan, Cluster> {
  const checked = yield* checkedPlan(plan, { ...options, checkOwner: false })
  const { set } = checked
  const settings = { ...checked.settings, preview: true }
  const cluster = dryRunCluster(yield* Cluster)
  const dryRun = { cluster, preview, fieldManager: settings.fieldManager, inSet: set !== undefined }
  return assemble({ ...checked, settings }, options, {
    reader: preview.reader(uncachedReader(cluster, settings), settings.namespace),
    store: set && new RecordStore(cluster, set, { inMemory: true }),
    follower: NO_FOLLOWER,
    writerFor: (path) => dryRunWriter(dryRun, path),
  })
})

interface Implementations {
  readonly reader: Reader
  readonly store: RecordStore | undefined
  readonly follower: Follower
  readonly writerFor: (path: string) => Writer
}

function assemble<E, R>(
  checked: CheckedPlan<E, R>,
  { onEvent, status }: DiffOptions,
  { reader, store, follower, writerFor }: Implementations,
): Execution<E, R> {
  const { settings } = checked
  // After a pass of another revision, a cached record of this one can only be out of date.
  const trustsCache = (stringAt(status, "revision") ?? settings.revision) === settings.revision
  const inventory = store
    ? setInventory(store, reader, settings, { trustsCache })
    : noInventory(settings.fieldManager)
  const log = new ChangeLog(settings, onEvent ?? (() => {}))
  const values = new Values({ ...checked, reader, inventory, log })
  const clearances = new Clearances()
  const scopeFor = (path: string, progress: Progress): TaskScope => ({
    ...values.forTask(path, writerFor(path)),
    reader,
    openInventory: inventory.open,
    reporter: log.reporterFor(path),
    follower,
    clearances,
    settings,
    progress,
  })
  const state = { log, values, clearances, underWay: new Set<string>() }
  return { ...checked, ...state, reader, inventory, scopeFor, guard: (pass) => pass }
}
