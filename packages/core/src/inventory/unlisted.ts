import * as Effect from "effect/Effect"
import type { ListQuery } from "../cluster/Cluster.ts"
import { anyServed } from "../live/kinds.ts"
import type { Reader } from "../live/Reader.ts"
import { ownsEntry } from "../model/decisions/ownership.ts"
import type { ClusterError } from "../model/errors/cluster.ts"
import { appliedFields } from "../model/object/fieldSet.ts"
import { jsonEquals } from "../model/object/json.ts"
import { PART_OF } from "../model/object/marks.ts"
import { groupKindOf, identityOf, type ObjectRef, refOf } from "../model/object/ref.ts"
import { appliedMarkOf } from "../model/set/appliedMark.ts"
import type { SetIdentity } from "../model/set/identity.ts"
import type { Settings } from "../model/task/Settings.ts"
import type { RecordEdit, RecordStore } from "./RecordStore.ts"
import type { Unlisted } from "./SetRecord.ts"

export const covers = (place: Unlisted, ref: Omit<ObjectRef, "name">): boolean =>
  place.namespace === ref.namespace && groupKindOf(place) === groupKindOf(ref)

export const queryFor = (
  { apiVersion, kind, namespace }: Unlisted,
  set: SetIdentity,
): ListQuery => ({
  apiVersion,
  kind,
  namespace,
  labelSelector: `${PART_OF}=${set.id}`,
  metadataOnly: true,
})

/** The note that the record lists all of these objects by now. */
export const closing =
  (places: ReadonlyArray<Unlisted>): RecordEdit =>
  (draft) => {
    const rest = draft.unlisted.filter((it) => !places.some((place) => jsonEquals(place, it)))
    if (rest.length < draft.unlisted.length) draft.changed = true
    draft.unlisted = rest
  }

/** Lists, as intended members, the objects that a run created and did not live to record. */
export const recoverUnlisted = Effect.fnUntraced(function* (
  {
    store,
    reader,
    settings,
  }: { readonly store: RecordStore; readonly reader: Reader; readonly settings: Settings },
  isOurConcern: (place: Unlisted) => boolean,
): Effect.fn.Return<void, ClusterError> {
  for (const place of store.known?.unlisted.filter(isOurConcern) ?? []) {
    const { plan, fieldManager = settings.fieldManager, apiVersion, kind } = place
    const served = anyServed(yield* reader.resolve({ apiVersion, kind }, { fresh: true }))
    // A kind that has gone, or has come back with another scope, took its objects along.
    const { items } =
      served?.namespaced === (place.namespace !== undefined)
        ? yield* reader.list({ ...queryFor(place, store.set), apiVersion: served.apiVersion })
        : { items: [] }
    // Controllers and people copy labels, and a custom task does so under our own field manager.
    const created = items
      .filter((it) => ownsEntry(appliedFields(it, fieldManager), "labels", PART_OF))
      .map((it) => ({ ref: refOf(it), task: appliedMarkOf(it)?.task }))
      // Records whose places name no field manager are from before marks named their task.
      .filter(({ task }) => task !== undefined || place.fieldManager === undefined)
    const note: RecordEdit = (draft) => {
      for (const { ref, task } of created) {
        if (draft.members.has(identityOf(ref))) continue
        const step = plan === settings.plan ? settings.index.task(task)?.step : undefined
        draft.want(ref, task === undefined ? { plan } : { plan, task }, step)
      }
      closing([place])(draft)
    }
    store.defer(note, { canWait: false })
  }
})
