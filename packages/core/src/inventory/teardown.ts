import * as Effect from "effect/Effect"
import { Conflict } from "../model/errors/cluster.ts"
import type { Teardown } from "./Inventory.ts"
import type { OwnerGuard } from "./OwnerGuard.ts"
import type { RecordError, RecordStore } from "./RecordStore.ts"
import { hasChangedSince, type SetRecord } from "./SetRecord.ts"

/** It matches no revision, so every run that was under way finds itself superseded. */
export const TORN_DOWN = ""

export const beginTeardown = Effect.fnUntraced(function* (
  store: RecordStore,
  owner: OwnerGuard,
): Effect.fn.Return<Teardown, RecordError> {
  const supersedeAll = (draft: SetRecord): boolean => {
    if (owner.isStale(draft)) return false
    owner.record(draft)
    const isFirst = [...draft.latestRevisions.values()].some((revision) => revision !== TORN_DOWN)
    for (const plan of draft.latestRevisions.keys()) draft.setLatestRevision(plan, TORN_DOWN)
    return isFirst
  }
  // Later passes cannot ask the members, since sparing one also takes its owner reference off.
  const mayAskMembers = store.set.owner?.isTerminating === true && !store.known?.isReferenced
  const [isFirst, basis] = yield* store.edit(supersedeAll, { fresh: true })
  yield* owner.check(basis)
  const orphan = (draft: SetRecord): void => {
    if (!draft.isOrphaned) draft.isOrphaned = draft.changed = true
  }
  return {
    isOrphaned: basis.isOrphaned || (isFirst && mayAskMembers ? undefined : false),
    orphan: Effect.asVoid(store.edit(orphan)),
    finish: store.unlessLockedOut(finish(store, basis)),
  }
})

const finish = Effect.fnUntraced(function* (
  store: RecordStore,
  basis: SetRecord,
): Effect.fn.Return<void, RecordError> {
  const end = (draft: SetRecord): "used" | "empty" | "listsSpared" => {
    const members = [...draft.members.values()]
    const isUsed =
      members.some((member) => hasChangedSince(basis, member)) ||
      [...draft.latestRevisions.values()].some((revision) => revision !== TORN_DOWN)
    if (isUsed) return "used"
    // A named set goes on listing what was spared. An owner's record would outlive its only reader.
    const onlySpared = members.every((member) => !member.pendingDelete)
    const isEmpty = members.length === 0 || (store.set.owner !== undefined && onlySpared)
    if (draft.isHeld || (!isEmpty && draft.hasHistory)) draft.changed = true
    draft.forgetHistory()
    draft.isReleased = true
    return isEmpty ? "empty" : "listsSpared"
  }
  const [state, rest] = yield* store.edit(end, { fresh: true })
  if (state === "empty") yield* store.remove(rest)
  if (state !== "used") return
  const detail = "another run used the set during its teardown"
  return yield* new Conflict({ subject: store.set.record, detail })
})
