import * as Effect from "effect/Effect"
import type { Session } from "../engine/Session.ts"
import { Conflict } from "../errors/cluster.ts"
import type { Target } from "../live/read.ts"
import { isOvertaken } from "../set/claims.ts"
import type { RecordError, RecordStore } from "../set/RecordStore.ts"
import { hasMoved, type SetRecord } from "../set/SetRecord.ts"
import type { Removal } from "./verdict.ts"

/**
 * Announces deletions in the record. It comes after the objects were read and before they are
 * deleted at the version read: a run that wants one later revives it with a write that fails our
 * precondition, and one that wanted it earlier has changed its entry, which stops us here.
 */
export const doom = Effect.fnUntraced(function* (
  session: Session,
  store: RecordStore,
  intent: {
    readonly targets: ReadonlyArray<Target>
    readonly basis: SetRecord
    readonly mode: Removal["mode"]
  },
): Effect.fn.Return<"doomed" | "overtaken", RecordError> {
  const { targets, basis, mode } = intent
  const edit = (draft: SetRecord): "doomed" | "overtaken" | Target => {
    if (mode !== "teardown" && isOvertaken(session, draft)) return "overtaken"
    const moved = targets.find(({ identity }) => {
      const member = draft.members.get(identity)
      return member && hasMoved(basis, member)
    })
    if (moved) return moved
    for (const { identity } of targets) {
      const member = draft.members.get(identity)
      if (member) draft.put({ ...member, doomed: true })
    }
    return "doomed"
  }
  const [result] = yield* store.edit(edit, { confirm: true })
  if (typeof result === "string") return result
  return yield* new Conflict({
    subject: result.ref,
    detail: "another run of the set has just applied it",
  })
})

/** An entry that was revived or confirmed since it was doomed stays. */
export function forgetDoomed(store: RecordStore, targets: ReadonlyArray<Target>): void {
  if (targets.length === 0) return
  store.defer((draft) => {
    for (const { identity } of targets)
      if (draft.members.get(identity)?.doomed) draft.forget(identity)
  })
}
