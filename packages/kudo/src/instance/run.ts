import * as Effect from "effect/Effect"
import {
  type Change,
  Cluster,
  Plan,
  type PlanDiff,
  type PlanEvent,
  type PlanStatus,
  type RunOptions,
} from "kubeplan"
import { identityOf, isWrite, withOptions } from "#core"
import { catching } from "../errors.ts"
import type { OperatorPackage } from "../package/model.ts"
import type { PackageFailure } from "../plan/compile.ts"
import { renderNamespace } from "../render/namespace.ts"
import { Renderer } from "../render/Renderer.ts"
import { describeMapping, type MappedVersion, type RenderedPlan } from "../render/renderPlan.ts"
import type { Choice } from "./choosePlan.ts"
import { diffOf, engineOptions, instancePlan, keyOf } from "./children.ts"
import { type InstanceStore, retryTransient } from "./InstanceStore.ts"
import { DIFF_PACKAGE, RUN_PACKAGE } from "./options.ts"
import { type InstanceOptions, lookAhead, prepare, type Prepared } from "./prepare.ts"
import type { InstanceRecord } from "./record.ts"

export interface RunPackageOptions
  extends InstanceOptions, Pick<RunOptions, "timeout" | "waitForKinds"> {
  /** On install, creates an absent namespace, from the package's `namespaceManifest` if it has one. */
  readonly createNamespace?: boolean | undefined
}

interface Chosen {
  /** Why the plan runs. With `none`, nothing changed and `plan` is the one that finished last. */
  readonly occasion: Choice["occasion"]
  readonly plan: string
  readonly mapped: ReadonlyArray<MappedVersion>
}

export interface PackageRun extends Chosen {
  readonly status: PlanStatus | undefined
  /** The instance's own, then its children's. */
  readonly changes: ReadonlyArray<Change>
}

export interface PackageDiff extends Chosen, PlanDiff {}

const reportChoice = Effect.fnUntraced(function* (
  { choice, rendered }: Prepared,
  options: InstanceOptions,
) {
  const mapped = yield* lookAhead(rendered, options)
  for (const message of mapped.map(describeMapping)) {
    if (options.onEvent) options.onEvent({ type: "Warning", message })
    else yield* Effect.logWarning(message)
  }
  return { occasion: choice.occasion, plan: choice.plan, mapped }
})

const createNamespace = Effect.fnUntraced(function* (
  operator: OperatorPackage,
  { store, choice }: Prepared,
) {
  const cluster = yield* Cluster
  const name = store.name.namespace
  const namespace = yield* catching(() =>
    renderNamespace(operator, new Renderer(operator, store.name, choice.supplied), name),
  )
  if (yield* retryTransient(cluster.get({ apiVersion: "v1", kind: "Namespace", name }))) return
  yield* Effect.catchTag(
    retryTransient(cluster.create(namespace)),
    "AlreadyExists",
    () => Effect.void,
  )
})

/** Saves the record, then runs the plan to its end, saving each status. */
export const runRecorded = Effect.fnUntraced(function* (
  store: InstanceStore,
  record: InstanceRecord,
  rendered: RenderedPlan,
  options: RunPackageOptions,
) {
  const ofChildren = new Map<string, Change>()
  const onEvent = (event: PlanEvent): void => {
    if (event.type === "Change") {
      // A child's every pass reports anew. As in one run, the first write stands.
      const key = `${event.task} ${identityOf(event.change)}`
      const earlier = ofChildren.get(key)
      if (earlier && (isWrite(earlier.action) || !isWrite(event.change.action))) return
      ofChildren.set(key, event.change)
    }
    options.onEvent?.(event)
  }
  const plan = instancePlan(rendered, keyOf(record), options, { onEvent })
  yield* store.save(record)
  const { status, changes } = yield* Plan.run(plan, {
    ...engineOptions(rendered, record, options),
    timeout: options.timeout,
    waitForKinds: options.waitForKinds,
    onStatus: (next) => store.saveStatus(next),
  })
  return { status, changes: [...changes, ...ofChildren.values()] }
})

const runChecked = Effect.fnUntraced(function* (
  operator: OperatorPackage,
  options: RunPackageOptions,
): Effect.fn.Return<PackageRun, PackageFailure, Cluster> {
  const prepared = yield* prepare(operator, options)
  const chosen = yield* reportChoice(prepared, options)
  const { store, record, rendered } = prepared
  if (rendered === undefined) return { ...chosen, status: record.run.status, changes: [] }
  if (options.createNamespace && store.record === undefined)
    yield* createNamespace(operator, prepared)
  return { ...chosen, ...(yield* runRecorded(store, record, rendered, options)) }
})

const diffChecked = Effect.fnUntraced(function* (
  operator: OperatorPackage,
  options: InstanceOptions,
): Effect.fn.Return<PackageDiff, PackageFailure, Cluster> {
  const prepared = yield* prepare(operator, options)
  return { ...(yield* reportChoice(prepared, options)), ...(yield* diffOf(prepared, options)) }
})

/** Installs, updates or upgrades an instance as needed, or resumes its unfinished plan. */
export const runPackage = (
  operator: OperatorPackage,
  options: RunPackageOptions,
): Effect.Effect<PackageRun, PackageFailure, Cluster> =>
  withOptions(options, RUN_PACKAGE, (checked) => runChecked(operator, checked))

/** What `runPackage` would change, by server dry run. It writes nothing. */
export const diffPackage = (
  operator: OperatorPackage,
  options: InstanceOptions,
): Effect.Effect<PackageDiff, PackageFailure, Cluster> =>
  withOptions(options, DIFF_PACKAGE, (checked) => diffChecked(operator, checked))
