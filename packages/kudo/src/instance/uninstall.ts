import { randomUUID } from "node:crypto"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { type Change, type Cluster, Plan } from "kubeplan"
import { millisecondsOf, withOptions } from "#core"
import { catching, InstanceError, PackageError } from "../errors.ts"
import type { OperatorPackage } from "../package/model.ts"
import { compareVersions } from "../package/version.ts"
import type { PackageFailure } from "../plan/compile.ts"
import { describeMapping, renderPlan } from "../render/renderPlan.ts"
import { CLEANUP, suppliedIn } from "./choosePlan.ts"
import { InstanceStore } from "./InstanceStore.ts"
import { UNINSTALL } from "./options.ts"
import { childrenIn, lookAhead } from "./prepare.ts"
import type { InstanceRecord } from "./record.ts"
import { type RunPackageOptions, runRecorded } from "./run.ts"

export interface UninstallOptions extends Pick<
  RunPackageOptions,
  | "instance"
  | "namespace"
  | "mapVersions"
  | "wait"
  | "timeout"
  | "readiness"
  | "fieldManager"
  | "onEvent"
> {
  /** The instance's package. Without it, a `cleanup` plan is skipped, with a warning. */
  readonly package?: OperatorPackage | undefined
  /** Also deletes the instance's Namespaces, CRDs, claims and volumes. */
  readonly pruneData?: boolean | undefined
}

const isPackageOf = (record: InstanceRecord, operator: OperatorPackage): boolean =>
  operator.name === record.operator &&
  compareVersions(operator.operatorVersion, record.operatorVersion) === 0

const uninstallChecked = Effect.fnUntraced(function* (
  options: UninstallOptions,
): Effect.fn.Return<{ readonly changes: ReadonlyArray<Change> }, PackageFailure, Cluster> {
  const { wait, pruneData, fieldManager, onEvent, mapVersions } = options
  const changes: Change[] = []
  const limit = millisecondsOf(options.timeout ?? "5 minutes")
  const deadline = (yield* Clock.currentTimeMillis) + (limit ?? 0)
  const timeLeft = Effect.map(Clock.currentTimeMillis, (now) =>
    limit === undefined ? options.timeout : Math.max(deadline - now, 1),
  )
  const warn = (message: string): Effect.Effect<void> =>
    onEvent ? Effect.sync(() => onEvent({ type: "Warning", message })) : Effect.logWarning(message)

  const cleanUp = Effect.fnUntraced(function* (
    store: InstanceStore,
    stored: InstanceRecord,
    operator: OperatorPackage | undefined,
  ) {
    const isResumed = stored.run.occasion === "uninstall"
    const run = isResumed
      ? stored.run
      : ({ id: randomUUID(), plan: CLEANUP, occasion: "uninstall" } as const)
    if (run.status?.state === "Complete") return
    if (!operator?.plans.has(CLEANUP)) {
      const skipped = `instance ${store.name.instance}: its cleanup plan is skipped, since its package was not given`
      if (stored.hasCleanup && operator === undefined) yield* warn(skipped)
      return yield* store.save({ ...stored, run })
    }
    const request = { ...store.name, plan: CLEANUP, supplied: suppliedIn(stored), mapVersions }
    const rendered = yield* catching(() => renderPlan(operator, request))
    // Whatever the caller says, cleanup is awaited: the teardown would delete its Jobs.
    const awaited = { ...options, ...store.name, wait: true, timeout: yield* timeLeft }
    for (const use of yield* lookAhead(rendered, awaited)) yield* warn(describeMapping(use))
    const children = [
      ...new Set([...stored.children, ...childrenIn(rendered).map((child) => child.instance)]),
    ]
    changes.push(
      ...(yield* runRecorded(store, { ...stored, children, run }, rendered, awaited)).changes,
    )
  })

  const remove: (
    store: InstanceStore,
    operator: OperatorPackage | undefined,
    above: ReadonlyArray<string>,
  ) => Effect.Effect<void, PackageFailure, Cluster> = Effect.fnUntraced(
    function* (store, operator, above) {
      const { instance, namespace } = store.name
      if (store.record) yield* cleanUp(store, store.record, operator)
      const teardown = {
        set: instance,
        namespace,
        wait,
        fieldManager,
        onEvent,
        timeout: yield* timeLeft,
      }
      changes.push(...(yield* Plan.run(Plan.teardown({ pruneData }), teardown)).changes)
      for (const name of store.record?.children.toReversed() ?? []) {
        const child = yield* InstanceStore.open({ instance: name, namespace })
        const { record } = child
        if (record?.parent !== instance || above.includes(name)) continue
        const childPackage = [...(operator?.children.values() ?? [])].find(
          (candidate): candidate is OperatorPackage =>
            !(candidate instanceof PackageError) && isPackageOf(record, candidate),
        )
        yield* remove(child, childPackage, [...above, instance])
      }
      if (store.record) yield* store.remove()
    },
  )

  const store = yield* InstanceStore.open(options)
  const { record } = store
  if (record && options.package && !isPackageOf(record, options.package)) {
    const { name, operatorVersion } = options.package
    const detail = `it runs ${record.operator} ${record.operatorVersion}, not ${name} ${operatorVersion}`
    return yield* new InstanceError({ instance: options.instance, detail })
  }
  yield* remove(store, options.package, [])
  return { changes }
})

/** Runs `cleanup`, then deletes the instance's objects, its children and its record. It can be run again. */
export const uninstallPackage = (
  options: UninstallOptions,
): Effect.Effect<{ readonly changes: ReadonlyArray<Change> }, PackageFailure, Cluster> =>
  withOptions(options, UNINSTALL, uninstallChecked)
