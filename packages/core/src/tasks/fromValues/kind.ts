import * as Effect from "effect/Effect"
import { isKept } from "../../model/apply/keep.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import type { InvalidPlan } from "../../model/errors/engine.ts"
import type { KubeObject, Manifest } from "../../model/object/KubeObject.ts"
import { bareObject, describeRef, identityOf, refOf } from "../../model/object/ref.ts"
import { TASK, TOGGLE } from "../../model/options/table.ts"
import type { Member } from "../../model/set/Member.ts"
import { copied, type ObjectTask } from "../../model/task/model.ts"
import type { ToggleOptions } from "../../model/task/options.ts"
import type { Outcome, Waiting } from "../../model/task/Outcome.ts"
import { noteWanted } from "../../model/task/Progress.ts"
import { isValue, nodeOf, type Value } from "../../model/value/nodes.ts"
import { likelyObjects } from "../../model/value/standIns.ts"
import { applyKind, possibleMembers } from "../apply/kind.ts"
import { restartReads } from "../apply/restartOn.ts"
import { invalidTask } from "../shared/invalidTask.ts"
import { withCount } from "../shared/label.ts"
import { notYetKnown } from "../shared/notYetKnown.ts"
import { opened, type OpenScope, type TaskKind } from "../TaskKind.ts"
import { toggleKind, type ToggleTask } from "../toggle/kind.ts"

/** An Apply or a Toggle whose objects or switch are read during the pass. */
export interface FromValuesTask extends ObjectTask<"FromValues", ToggleOptions> {
  /** Only a Toggle has one. */
  readonly enabled?: boolean | Value<boolean> | undefined
  /** It gives the objects that are not among the fixed `objects`. */
  readonly objectsValue?: Value<ReadonlyArray<Manifest>> | undefined
}

const asToggle = (
  { name, options }: FromValuesTask,
  enabled: boolean,
  objects: ReadonlyArray<KubeObject>,
): ToggleTask => ({ _tag: "Toggle", name, options, enabled, objects })

const likelyObjectsOf = ({
  objects,
  objectsValue,
  options,
}: FromValuesTask): ReadonlyArray<KubeObject> =>
  objectsValue
    ? [
        ...objects,
        ...likelyObjects(nodeOf(objectsValue)),
        ...copied(options.rights?.applies ?? []).objects,
      ]
    : objects

export const fromValuesKind: TaskKind<FromValuesTask> = {
  isDynamic: true,
  prunes: false,
  isCustom: false,
  runsOnceInFinalize: true,
  optionRules: { ...TOGGLE, ...TASK },
  problem: (task, context) =>
    task.problem ?? toggleKind.problem(asToggle(task, true, task.objects), context),
  revisionInput: ({ enabled }) => (isValue(enabled) ? "value" : (enabled ?? "apply")),
  wants: () => [],
  switchesOn: (task) => (task.enabled === true ? likelyObjectsOf(task) : []),
  drops: () => [],
  reliesOn: () => [],
  reads({ enabled, objectsValue, options }) {
    const values = [enabled, objectsValue].flatMap((it) => (isValue(it) ? nodeOf(it) : []))
    if (enabled === false) return { values }
    return {
      values: [...values, ...restartReads(options).values],
      objects: objectsValue && nodeOf(objectsValue),
    }
  },
  recordUse: () => "revision",
  names: ({ objects }) => objects,
  members: (task) => possibleMembers({ objects: likelyObjectsOf(task), options: task.options }),
  rights(task, needs) {
    const likely = asToggle(task, true, likelyObjectsOf(task))
    if (task.enabled === undefined) applyKind.rights({ ...likely, _tag: "Apply" }, needs)
    else toggleKind.rights(likely, needs)
  },
  label({ enabled, objects, objectsValue }) {
    const verb =
      enabled === undefined
        ? "apply"
        : `toggle ${isValue(enabled) ? "by a value" : enabled ? "on" : "off"}`
    if (!objectsValue) return withCount(verb, objects)
    return objects.length > 0
      ? `${withCount(verb, objects)} and more from values`
      : `${verb}, objects from a value`
  },
  execute: Effect.fnUntraced(function* (task, given) {
    const scope = yield* opened(given)
    const { inventory, reporter, values, progress, settings } = scope
    // The revision is recorded before any wait, so that an older run stops deleting.
    yield* inventory.recordIntent(reporter.path, [])
    const wait = (reason: Waiting): Outcome =>
      notYetKnown(scope, reason, () => likelyObjectsOf(task))
    const enabled = yield* switchOf(task, scope)
    if (typeof enabled !== "boolean") return wait(enabled)
    const held = enabled ? [] : inventory.heldBy(reporter.path)
    const read = yield* enabled ? objectsOf(task, scope) : objectsToDrop(task, scope, held)
    if (read._tag === "Waiting") return wait(read)

    const { objects, isSecret } = read
    const named = new Set(
      objects.flatMap((it) => inventory.find(refOf(it)) ?? []).map(({ ref }) => identityOf(ref)),
    )
    // With earlier values it may have applied objects of other names, which have to go too.
    const earlier = held
      .filter(({ ref }) => !named.has(identityOf(ref)))
      .map(({ ref }) => bareObject(ref))
    const toggle = asToggle(task, enabled, task.objectsValue ? [...objects, ...earlier] : objects)
    const problem = toggleKind.problem(toggle, {
      namespace: settings.namespace,
      inSet: !!inventory.set,
    })
    if (problem) return yield* invalid(scope, problem)
    // The likely objects are declared too, so that a Toggle which reads one of them learns that its
    // source is switched off.
    const declared = read.isPartial ? [...toggle.objects, ...likelyObjectsOf(task)] : toggle.objects
    values.declare({ objects: declared, role: enabled ? "wants" : "drops", isSecret })
    settings.index.noteKept(
      reporter.path,
      toggle.objects.filter((it) => task.options.keep || isKept(it)),
    )
    if (enabled) noteWanted(progress, objects, settings.namespace)
    const outcome = yield* toggleKind.execute(toggle, scope)
    // Until the new objects are ready, the old ones may still be in use.
    if (outcome._tag === "Done") inventory.releaseAllBut(reporter.path, progress.wanted)
    return outcome
  }),
}

const invalid = ({ reporter }: OpenScope, problem: string): InvalidPlan =>
  invalidTask(reporter.path, problem)

const switchOf = Effect.fnUntraced(function* (
  { enabled = true }: FromValuesTask,
  scope: OpenScope,
): Effect.fn.Return<boolean | Waiting, KubeplanError> {
  if (typeof enabled === "boolean") return enabled
  const read = yield* scope.values.read(nodeOf(enabled))
  if (read._tag === "Waiting") return read
  if (typeof read.value === "boolean") return read.value
  return yield* invalid(scope, `the switch must be true or false, not of type ${typeof read.value}`)
})

interface KnownObjects {
  readonly _tag: "Known"
  readonly objects: ReadonlyArray<KubeObject>
  readonly isSecret: boolean
  /** The objects that a value would have given are missing from the list. */
  readonly isPartial?: boolean
}

const objectsOf = Effect.fnUntraced(function* (
  { objects, objectsValue }: FromValuesTask,
  scope: OpenScope,
): Effect.fn.Return<KnownObjects | Waiting, KubeplanError> {
  if (!objectsValue) return { _tag: "Known", objects, isSecret: false }
  const read = yield* scope.values.read(nodeOf(objectsValue))
  if (read._tag === "Waiting") return read
  if (!Array.isArray(read.value)) return yield* invalid(scope, notAList(read.value))
  const made = copied(read.value as ReadonlyArray<Manifest>)
  if (made.problem) return yield* invalid(scope, made.problem)
  scope.reporter.hide(made.objects)
  if (read.isSecret) scope.reporter.hideDerived(made.objects)
  return { _tag: "Known", objects: [...objects, ...made.objects], isSecret: read.isSecret }
})

function notAList(value: unknown): string {
  if (value instanceof Promise)
    return "its value gives a promise; a function of a value must not be async"
  if (isValue(value)) return "its value gives another Value; combine the two with Value.all"
  return "its value must give an array of objects; for one object, put the value in an array"
}

/**
 * The sources of a Toggle that is off are often missing too. It does not wait for one if it has
 * applied nothing, or if the plan switches that source off. The record then tells what to delete.
 */
const objectsToDrop = Effect.fnUntraced(function* (
  task: FromValuesTask,
  scope: OpenScope,
  held: ReadonlyArray<Member>,
): Effect.fn.Return<KnownObjects | Waiting, KubeplanError> {
  const { inventory, values } = scope
  const fixed: KnownObjects = {
    _tag: "Known",
    objects: task.objects,
    isSecret: false,
    isPartial: true,
  }
  const read = yield* Effect.catchTag(objectsOf(task, scope), "UnknownKind", (error) =>
    inventory.set ? Effect.succeed(fixed) : Effect.fail(error),
  )
  if (read._tag === "Known") return read
  if (inventory.set && held.length === 0) return fixed
  const source = yield* values.droppedAmong(read.watch)
  if (!source) return read
  if (inventory.set) return fixed
  return yield* invalid(
    scope,
    `the plan switches off ${describeRef(source)}, from which its objects are made, so it needs a set or an owner to remember them`,
  )
})
