import * as Effect from "effect/Effect"
import {
  type Cluster,
  type Outcome,
  Plan,
  type PlanDiff,
  type PlanEvent,
  type PlanStatus,
  type ReconcileOptions,
  Task,
} from "kubeplan"
import { fromBase64, isWrite, mostDecisive } from "#core"
import { compilePlan, type PackageFailure } from "../plan/compile.ts"
import type { RenderedChild, RenderedPlan } from "../render/renderPlan.ts"
import { childRequest, packageOf, prepare, type Prepared, type Request } from "./prepare.ts"
import type { InstanceRecord } from "./record.ts"

/** Where the results of children go. The engine knows nothing of them, since each is a set of its own. */
export interface ChildReports {
  readonly onEvent: (event: PlanEvent) => void
  readonly onDiff?: (diff: PlanDiff) => void
}

export const keyOf = ({ key }: InstanceRecord): Uint8Array => fromBase64(key) ?? new Uint8Array()

export const engineOptions = (
  { instance, namespace }: RenderedPlan,
  { run }: InstanceRecord,
  { wait, readiness, fieldManager, onEvent }: Request,
): ReconcileOptions => ({
  set: instance,
  namespace,
  status: run.status,
  revision: run.id,
  retryFailed: true,
  wait,
  readiness,
  fieldManager,
  onEvent,
})

/** The engine's plan for an instance, with tasks that drive its children. */
export const instancePlan = (
  rendered: RenderedPlan,
  hashKey: Uint8Array,
  request: Request,
  reports: ChildReports,
): Plan.Plan<PackageFailure> =>
  compilePlan(rendered, {
    hashKey,
    adopt: request.adopt,
    recreate: request.recreate,
    pruneData: request.pruneData,
    advanceChild: Effect.fnUntraced(function* (child: RenderedChild, { preview, namespace }) {
      const onEvent = (event: PlanEvent): void => {
        // The parent's own task already says what the child is waiting for.
        if (event.type === "Warning") reports.onEvent(event)
        else if (event.type === "Change")
          reports.onEvent({ ...event, task: `${child.instance}:${event.task}` })
      }
      const inner = { ...childRequest(request, child), namespace, onEvent }
      const prepared = yield* prepare(yield* packageOf(child), inner)
      if (!preview) return yield* advance(prepared, inner, reports)
      const diff = yield* diffOf(prepared, inner)
      reports.onDiff?.(diff)
      return Task.done
    }),
  })

export const diffOf = Effect.fnUntraced(function* (
  { rendered, record }: Prepared,
  request: Request,
): Effect.fn.Return<PlanDiff, PackageFailure, Cluster> {
  const diffs: PlanDiff[] = []
  if (rendered !== undefined) {
    const reports = {
      onEvent: request.onEvent ?? (() => {}),
      onDiff: (diff: PlanDiff) => diffs.push(diff),
    }
    const plan = instancePlan(rendered, keyOf(record), request, reports)
    diffs.unshift(yield* Plan.diff(plan, engineOptions(rendered, record, request)))
  }
  const changes = diffs.flatMap((diff) => diff.changes)
  const uncheckedTasks = diffs.flatMap((diff) => diff.uncheckedTasks)
  return { changes, uncheckedTasks, hasChanges: changes.some(({ action }) => isWrite(action)) }
})

/** The parent's task does the backing off. Were the child to do so too, its error would go unseen. */
const dueNow = (status: PlanStatus | undefined): PlanStatus | undefined =>
  status && {
    ...status,
    tasks: status.tasks.map((task) => (task.retryAt ? { ...task, retryAt: 0 } : task)),
  }

/** One pass of a child. Its errors become its parent's, so a failed child fails the parent. */
const advance = Effect.fnUntraced(function* (
  { store, record, rendered }: Prepared,
  request: Request,
  reports: ChildReports,
): Effect.fn.Return<Outcome, PackageFailure, Cluster> {
  if (rendered === undefined) return Task.done
  yield* store.save(record)
  const plan = instancePlan(rendered, keyOf(record), request, reports)
  const options = { ...engineOptions(rendered, record, request), status: dueNow(record.run.status) }
  const { status, errors, watch, requeueAfter } = yield* Plan.reconcile(plan, options)
  yield* store.saveStatus(status)
  const error = mostDecisive(errors.map((failed) => failed.error))
  if (error !== undefined) return yield* Effect.fail(error)
  if (status.state === "Complete") return Task.done
  const awaited = status.tasks.flatMap(({ message }) => message ?? []).join("; ")
  return Task.waiting(`instance ${request.instance}: ${awaited}`, {
    watch,
    after: requeueAfter || 1,
  })
})
