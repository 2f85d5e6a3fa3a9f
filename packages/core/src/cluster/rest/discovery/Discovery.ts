import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { ClusterService, Resolution, ServedKind } from "../../Cluster.ts"
import type { Transport } from "../../Transport.ts"
import { DiscoveryUnavailable } from "../../../model/errors/cluster.ts"
import { groupOf, type KindRef } from "../../../model/object/ref.ts"
import { rootPath } from "../paths.ts"
import { DiscoveryReader, type Outage } from "./DiscoveryReader.ts"
import type { RootDocument } from "./documents.ts"

/** Longer than a starting server has been seen to leave installed kinds out of discovery. */
const CONFIRMATION_PAUSE_MS = 3000
/** No API server restarts this fast. */
const READINESS_LASTS_MS = 500
/** A server that has just restarted refuses everyone until it has loaded its accounts and roles. */
const REFUSALS_AFTER_OUTAGE_MS = 30_000
const FRESH = { fresh: true }

export interface Discovery {
  readonly resolve: ClusterService["resolve"]
  readonly cached: (kind: KindRef) => ServedKind | undefined
  readonly forget: (kind: KindRef) => void
}

const servedAs = (served: ServedKind): Resolution => ({ _tag: "Served", served })

const findIn = (root: RootDocument, { apiVersion, kind }: KindRef): ServedKind | undefined =>
  root.versions.find((entry) => entry.apiVersion === apiVersion)?.kinds?.get(kind)

/** The cheapest way to find a served kind. Finding nothing proves nothing. */
const findServed = Effect.fnUntraced(function* (
  reader: DiscoveryReader,
  kind: KindRef,
  options: { readonly fresh: boolean },
): Effect.fn.Return<ServedKind | undefined, Outage> {
  if (!reader.isLegacy()) {
    const root = yield* reader.roots.read(rootPath(kind.apiVersion), options)
    if (root.aggregated) return findIn(root, kind)
  }
  return (yield* reader.versions.read(kind.apiVersion, options)).get(kind.kind)
})

/** What the documents say now, of all versions of the kind's group. */
const readGroup = Effect.fnUntraced(function* (
  reader: DiscoveryReader,
  kind: KindRef,
): Effect.fn.Return<Resolution, Outage> {
  const root = yield* reader.roots.read(rootPath(kind.apiVersion), FRESH)
  const versions = root.versions.filter((it) => groupOf(it.apiVersion) === groupOf(kind.apiVersion))
  const stale = versions.find((it) => it.stale)?.apiVersion
  const down = stale && {
    detail: `the API server cannot reach what serves ${stale}`,
    isGroupDown: true,
  }
  // The version's own document can be ahead of the root.
  const ownDocument = Effect.mapError(
    reader.versions.read(kind.apiVersion, FRESH),
    (outage) => down || outage,
  )
  const served = findIn(root, kind) ?? (yield* ownDocument).get(kind.kind)
  if (served) return servedAs(served)
  if (down) return yield* Effect.fail(down)

  const others: Array<ServedKind> = []
  for (const { apiVersion, kinds } of versions) {
    if (apiVersion === kind.apiVersion) continue
    const other = (kinds ?? (yield* reader.versions.read(apiVersion, FRESH))).get(kind.kind)
    if (other) others.push(other)
  }
  const [best, ...rest] = others
  return best ? { _tag: "OtherVersions", served: [best, ...rest] } : { _tag: "NotInstalled" }
})

/**
 * A starting server answers discovery with 200 and leaves installed kinds out. So only a server
 * that was ready beforehand is believed when it does not list a kind.
 */
const investigate = Effect.fnUntraced(function* (
  reader: DiscoveryReader,
  kind: KindRef,
  { isConfirmation }: { readonly isConfirmation: boolean },
): Effect.fn.Return<Resolution, Outage> {
  const askedAt = yield* Clock.currentTimeMillis
  const readiness = yield* Effect.result(reader.readiness())
  if (readiness._tag === "Failure") {
    const served = yield* findServed(reader, kind, FRESH)
    return served ? servedAs(served) : yield* Effect.fail(readiness.failure)
  }
  const resolution = yield* readGroup(reader, kind)
  if (resolution._tag === "Served") return resolution
  if (readiness.success === "hidden") {
    if (isConfirmation) return resolution
    yield* Effect.sleep(CONFIRMATION_PAUSE_MS)
    return yield* investigate(reader, kind, { isConfirmation: true })
  }
  if ((yield* Clock.currentTimeMillis) - askedAt > READINESS_LASTS_MS) yield* reader.readiness()
  return resolution
})

export function makeDiscovery(transport: Transport): Discovery {
  const reader = new DiscoveryReader(transport)
  // Only saves the quick lookup that would miss again. The answer is always looked up anew.
  const missedLastTime = new Set<string>()

  const lookUp = Effect.fnUntraced(function* (kind: KindRef, fresh: boolean) {
    const key = `${kind.apiVersion} ${kind.kind}`
    const served = missedLastTime.has(key) ? undefined : yield* findServed(reader, kind, { fresh })
    if (served) return servedAs(served)
    const resolution = yield* investigate(reader, kind, { isConfirmation: false })
    if (resolution._tag === "Served") missedLastTime.delete(key)
    else missedLastTime.add(key)
    return resolution
  })

  let bearRefusalsUntil = -Infinity
  function errorFor(subject: KindRef, { isRefused, ...why }: Outage, now: number) {
    if (!isRefused && !why.isGroupDown) bearRefusalsUntil = now + REFUSALS_AFTER_OUTAGE_MS
    const isLasting = isRefused && now > bearRefusalsUntil
    return new DiscoveryUnavailable({ subject, ...why, ...(isLasting && { isRefused }) })
  }

  return {
    cached: (kind) => reader.cached(kind),
    forget: (kind) => reader.forget(kind),
    resolve: ({ apiVersion, kind }, { fresh = false } = {}) =>
      Clock.clockWith((clock) => {
        const subject = { apiVersion, kind }
        const cached = fresh ? undefined : reader.cached(subject)
        if (cached) return Effect.succeed(servedAs(cached))
        const unavailable = (why: Outage) => errorFor(subject, why, clock.currentTimeMillisUnsafe())
        return Effect.mapError(lookUp(subject, fresh), unavailable)
      }),
  }
}
