import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { ClusterError, KubeObject, PlanStatus } from "kubeplan"
import { jsonEquals, type JsonRecord, nodeOfItem, recordAt, stringAt, valueAt } from "#core"
import { STATUS_FIELDS } from "../model/kind.ts"
import { OUR_TYPES, stamped, storedConditions, type WantedCondition } from "./conditions.ts"
import type { OwnerPass } from "./OwnerPass.ts"
import type { OwnFields } from "./ownStatus.ts"

/** What is left out stays as it is stored. */
export interface StatusUpdate {
  readonly plan?: PlanStatus | undefined
  /** Ready, Reconciling and Stalled. With them, the status speaks of the owner's generation. */
  readonly conditions?: ReadonlyArray<WantedCondition> | undefined
  /** Despite the conditions, `observedGeneration` stays as it is. */
  readonly isUnobserved?: boolean | undefined
  readonly paused?: WantedCondition | undefined
  readonly own?: OwnFields | undefined
}

type FieldSet = Parameters<typeof nodeOfItem>[0]

/** The part of the status that our last apply still owns. */
const ownedFields = ({ metadata }: KubeObject, fieldManager: string): FieldSet =>
  metadata.managedFields?.find(
    ({ manager, operation, subresource }) =>
      manager === fieldManager && operation === "Apply" && subresource === "status",
  )?.fieldsV1?.["f:status"] ?? {}

/** Every retry moves these. Were they stored, an owner that keeps failing would be written for ever. */
const withoutBackoff = (status: PlanStatus): PlanStatus => ({
  ...status,
  tasks: status.tasks.map(({ attempts: _attempts, retryAt: _retryAt, ...task }) => task),
})

const typeOf = (condition: object): string => stringAt(condition, "type") ?? ""

/** The conditions to send, and whether they change the stored ones. */
function conditionsAfter(
  owner: KubeObject,
  { conditions, paused, own }: StatusUpdate,
  { owned, now }: { readonly owned: FieldSet; readonly now: number },
): { readonly sent: ReadonlyArray<object>; readonly isChanged: boolean } {
  const wanted = [...(conditions ?? []), ...(paused ? [paused] : []), ...(own?.conditions ?? [])]
  const fresh = new Map(wanted.map((it) => [it.type, stamped(owner, it, now)]))
  const stored = new Map(storedConditions(owner).map((it) => [typeOf(it), it]))
  const list = owned["f:conditions"] ?? {}
  // In a list that is keyed by type, the server keeps others' conditions. In a plain one we must.
  const isKeyed = Object.keys(list).some((key) => key.startsWith("k:"))
  const isOurs = (type: string): boolean => OUR_TYPES.includes(type) || !!nodeOfItem(list, { type })
  const isDropped = (type: string): boolean =>
    !fresh.has(type) && isOurs(type) && (type === "Paused" || (!!own && !OUR_TYPES.includes(type)))
  const kept = [...stored].filter(
    ([type]) => !fresh.has(type) && !isDropped(type) && (isOurs(type) || !isKeyed),
  )
  // The order does not depend on the owner's history.
  const rank = ([type]: readonly [string, object]): number =>
    [...OUR_TYPES, ...fresh.keys(), type].indexOf(type)
  return {
    sent: [...fresh, ...kept].sort((a, b) => rank(a) - rank(b)).map(([, it]) => it),
    isChanged:
      [...fresh].some(([type, it]) => !jsonEquals(it, stored.get(type))) ||
      [...stored.keys()].some(isDropped),
  }
}

/** Writes the status if that changes it, and never over a newer version of the owner. */
export const writeStatus = Effect.fnUntraced(function* (
  pass: OwnerPass,
  owner: KubeObject,
  update: StatusUpdate,
): Effect.fn.Return<KubeObject, ClusterError> {
  const { fieldManager, memory } = pass
  const stored = recordAt(owner, "status")
  const owned = ownedFields(owner, fieldManager)
  const ownedBefore = Object.keys(stored).filter((field) => Object.hasOwn(owned, `f:${field}`))
  const ownBefore = ownedBefore.filter((field) => !STATUS_FIELDS.includes(field))
  const own = update.own?.fields ?? Object.fromEntries(ownBefore.map((it) => [it, stored[it]]))
  const plan = update.plan && pass.isRemembered ? withoutBackoff(update.plan) : update.plan
  const fields: JsonRecord = {
    ...own,
    plan: plan ?? stored["plan"],
    observedGeneration:
      update.conditions && !update.isUnobserved
        ? owner.metadata.generation
        : stored["observedGeneration"],
  }
  const now = yield* Clock.currentTimeMillis
  const conditions = conditionsAfter(owner, update, { owned, now })
  const differsFrom = (status: JsonRecord): boolean =>
    [...Object.keys(fields), ...ownBefore].some(
      (field) => !jsonEquals(fields[field] ?? undefined, valueAt(status, field) ?? undefined),
    )
  const { name, namespace, uid, resourceVersion } = owner.metadata
  const wasSent =
    memory.sent?.resourceVersion === resourceVersion && jsonEquals(memory.sent?.status, fields)

  let written = owner
  if (conditions.isChanged || (differsFrom(stored) && !wasSent)) {
    const status = { ...fields, conditions: conditions.sent }
    const metadata = { name, namespace, uid, resourceVersion } as KubeObject["metadata"]
    const body = { apiVersion: owner.apiVersion, kind: owner.kind, metadata, status }
    const apply = pass.cluster.apply(body, { subresource: "status", force: true, fieldManager })
    written = yield* pass.save(Effect.map(apply, ({ object }) => object))
    memory.sent = differsFrom(recordAt(written, "status"))
      ? { status: fields, resourceVersion: written.metadata.resourceVersion }
      : undefined
  }
  if (update.plan) {
    const nowStored = valueAt(written, "status", "plan")
    memory.plan = jsonEquals(nowStored, update.plan)
      ? undefined
      : { stored: nowStored, latest: update.plan }
  }
  return written
})
