import * as Effect from "effect/Effect"
import { Conflict } from "../model/errors/cluster.ts"
import type { Target } from "../model/object/ref.ts"
import type { Deletions } from "./Inventory.ts"
import type { RecordEdit, RecordStore } from "./RecordStore.ts"
import { hasChangedSince, sameMember, type SetRecord } from "./SetRecord.ts"

/**
 * Two runs can overlap: an old one is about to delete an object that a new one wants. If the new
 * run recorded its wish first, the entry differs from `basis`, and the old run stops here. If it
 * comes later, it finds the mark and writes to the object, so the old run's delete is refused.
 */
export function pendingDeletions(
  store: RecordStore,
  basis: SetRecord,
  isSuperseded: (record: SetRecord) => boolean,
): Deletions {
  const mark = (draft: SetRecord, targets: ReadonlyArray<Target>): boolean | Target => {
    if (isSuperseded(draft)) return false
    const changed = targets.find(({ identity }) => {
      const member = draft.members.get(identity)
      return member && hasChangedSince(basis, member)
    })
    if (changed) return changed
    for (const { identity } of targets) {
      const member = draft.members.get(identity)
      if (member) draft.put({ ...member, pendingDelete: true })
    }
    return true
  }
  return {
    markPendingDelete: Effect.fnUntraced(function* (targets) {
      const [result] = yield* store.edit((draft) => mark(draft, targets), { fresh: true })
      if (typeof result === "boolean") return result
      const detail = "another run of the set has just applied it"
      return yield* new Conflict({ subject: result.ref, detail })
    }),
    forget(targets) {
      if (targets.length === 0) return
      // An entry that some run has wanted or applied since is no longer marked, and stays.
      const note: RecordEdit = (draft) => {
        for (const { identity } of targets)
          if (draft.members.get(identity)?.pendingDelete) draft.forget(identity)
      }
      store.defer(note, { canWait: true })
    },
  }
}

/** An explicit Delete skips the pending-delete step. It only removes the entries afterwards. */
export const explicitDeletions = (store: RecordStore, basis: SetRecord): Deletions => ({
  markPendingDelete: () => Effect.succeed(true),
  forget(targets) {
    const note: RecordEdit = (draft) => {
      for (const { identity } of targets) {
        const member = draft.members.get(identity)
        if (member && sameMember(basis.members.get(identity), member)) draft.forget(identity)
      }
    }
    if (targets.some(({ identity }) => basis.members.has(identity)))
      store.defer(note, { canWait: true })
  },
})
