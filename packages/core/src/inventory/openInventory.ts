import * as Effect from "effect/Effect"
import type { Reader } from "../live/Reader.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import type { Settings } from "../model/task/Settings.ts"
import type { Inventory, InventorySource } from "./Inventory.ts"
import { OwnerGuard } from "./OwnerGuard.ts"
import type { RecordStore } from "./RecordStore.ts"
import { SetInventory } from "./SetInventory.ts"
import type { SetRecord } from "./SetRecord.ts"
import { recoverUnlisted } from "./unlisted.ts"

/** Thousands of small records are cheaper to decode again than to hold twice. */
const MIN_KEPT_DECODED = 100
const decoded = new WeakMap<KubeObject, SetRecord>()

/** A run's access to a set. With `trustsCache`, the record may come from the watch cache. */
export function setInventory(
  store: RecordStore,
  reader: Reader,
  settings: Settings,
  { trustsCache }: { readonly trustsCache: boolean },
): InventorySource {
  let opened: Inventory | undefined
  const fromCache = Effect.gen(function* () {
    const secret = yield* reader.cachedRecord(store.set.record)
    const cached = secret && (decoded.get(secret)?.draft() ?? (yield* store.decode(secret)))
    if (cached && cached.members.size >= MIN_KEPT_DECODED) decoded.set(secret, cached.draft())
    // A cached record from another revision may not yet list what we have to delete.
    return cached?.latestRevisions.get(settings.plan) === settings.revision ? cached : undefined
  })
  const load = Effect.gen(function* () {
    const record = yield* store.load(trustsCache ? yield* fromCache : undefined)
    const owner = yield* OwnerGuard.make(store.set, record, reader, source)
    yield* owner.check(record)
    const parts = { store, record, reader, settings, source, owner }
    yield* recoverUnlisted(parts, ({ plan }) => plan === settings.plan || settings.speaksForSet)
    return (opened ??= new SetInventory(parts))
  })
  const source: InventorySource = {
    open: Effect.suspend(() => (opened ? Effect.succeed(opened) : load)),
    flush: Effect.suspend(() => opened?.flush ?? Effect.void),
    hasRecordedRevision: false,
    staleOwner: undefined,
  }
  return source
}
