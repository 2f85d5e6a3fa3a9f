import * as Clock from "effect/Clock"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Queue from "effect/Queue"
import * as Random from "effect/Random"
import * as Stream from "effect/Stream"
import { isLaterVersion } from "../../model/object/versions.ts"
import type { ListQuery, WatchEvent } from "../Cluster.ts"
import type { ApiResponse, RawWatchEvent, Transport } from "../Transport.ts"
import { type ClusterError, type Subject, Unavailable } from "../../model/errors/cluster.ts"
import { numberAt } from "../../model/object/json.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { errorFromResponse, errorFromTransport, isUnknownUrl } from "./failures.ts"
import { collectionOf, isExpired, listObjects, selectorsOf } from "./list.ts"
import { ACCEPT_METADATA, hasMetadata, withKind } from "./received.ts"
import { withDeadline } from "./Requester.ts"
import type { Resources } from "./Resources.ts"

const FIRST_PAUSE_MS = 100
const MAX_PAUSE_MS = 5000
const MAX_RETRY_AFTER_MS = 60_000
/** A connection that ends sooner, with no change seen, does not count as having worked. */
const HEALTHY_AFTER_MS = 1000
/** A server that has just restarted refuses everyone until it has loaded its accounts and RBAC rules. */
const REFUSALS_AFTER_OUTAGE_MS = 120_000
/** Of the time asked for. The server starts its timer a little apart from ours. */
const NEARLY_ALL = 0.99
const BUFFERED_EVENTS = 1024
const EVENT_TYPES = { ADDED: "Added", MODIFIED: "Modified", DELETED: "Deleted" } as const

/** Lets a cache shrink the items of a watch's list while later pages are still on their way. */
export const KeepListed = Context.Reference<(item: KubeObject) => KubeObject>(
  "kubeplan/KeepListed",
  {
    defaultValue: () => (item) => item,
  },
)

export interface WatchSource {
  readonly resources: Resources
  readonly transport: Transport
  /** The server is asked to end each connection after this long. */
  readonly watchTimeoutMs: number
  /** A connection still open this much later has gone silent. */
  readonly requestTimeoutMs: number
}

interface Watcher extends WatchSource {
  readonly query: ListQuery
  readonly changesOnly: boolean
  readonly emit: (event: WatchEvent) => Effect.Effect<unknown>
  /** Where to go on from. `undefined` calls for a list. */
  resourceVersion: string | undefined
  interrupted: boolean
  hasSynced: boolean
  /** Whether the current connection has delivered a change. */
  progressed: boolean
}

const synchronise = Effect.fnUntraced(function* (watcher: Watcher) {
  const { resources, query, changesOnly } = watcher
  const list = yield* changesOnly
    ? listObjects(resources, { ...query, metadataOnly: true }, { limit: 1 })
    : listObjects(resources, query, { keep: yield* KeepListed })
  yield* watcher.emit({ type: "Synced", objects: changesOnly ? [] : list.items })
  watcher.resourceVersion = list.resourceVersion
  watcher.hasSynced = true
  watcher.interrupted = false
})

/**
 * After a restore of etcd, the server accepts a watch from a version that it has not reached, and
 * says nothing until it gets there. Only its current version shows that.
 */
const checkVersion = Effect.fnUntraced(function* (watcher: Watcher) {
  const list = yield* listObjects(
    watcher.resources,
    { ...watcher.query, metadataOnly: true },
    { limit: 1 },
  )
  if (isLaterVersion(watcher.resourceVersion, list.resourceVersion))
    watcher.resourceVersion = undefined
})

const deliver = Effect.fnUntraced(function* (
  watcher: Watcher,
  subject: Subject,
  { type, object }: RawWatchEvent,
) {
  if (type === "ERROR") {
    const response = { status: numberAt(object, "code") ?? 500, body: object }
    // Whatever went wrong, the same version may meet it again.
    if (response.status !== 429) watcher.resourceVersion = undefined
    return yield* errorFromResponse(subject, { method: "GET" }, response)
  }
  if (!hasMetadata(object)) return
  if (isLaterVersion(watcher.resourceVersion, object.metadata.resourceVersion)) {
    watcher.resourceVersion = undefined
    return yield* new Unavailable({ subject, detail: "resource versions have gone backwards" })
  }
  if (type !== "BOOKMARK") {
    const { query } = watcher
    const received = withKind(object, query, query.metadataOnly)
    yield* watcher.emit({ type: EVENT_TYPES[type], object: received })
    watcher.progressed = true
  }
  watcher.resourceVersion = object.metadata.resourceVersion ?? watcher.resourceVersion
})

const explainRefusal = Effect.fnUntraced(function* (
  watcher: Watcher,
  subject: Subject,
  response: ApiResponse,
) {
  if (!isUnknownUrl(response)) return errorFromResponse(subject, { method: "GET" }, response)
  watcher.resourceVersion = undefined
  yield* watcher.resources.locate(collectionOf(watcher.query), { fresh: true })
  return new Unavailable({ subject, detail: "the watched collection has moved", status: 404 })
})

/** One connection, from `resourceVersion` to its end. */
const follow = Effect.fnUntraced(function* (watcher: Watcher) {
  const { query, watchTimeoutMs } = watcher
  const { subject, path } = yield* watcher.resources.locate(collectionOf(query))
  const connection = Effect.gen(function* () {
    const reply = yield* watcher.transport.watch({
      method: "GET",
      path,
      query: {
        ...selectorsOf(query),
        watch: "true",
        resourceVersion: watcher.resourceVersion ?? "",
        allowWatchBookmarks: "true",
        timeoutSeconds: String(Math.ceil(watchTimeoutMs / 1000)),
      },
      ...(query.metadataOnly && { headers: ACCEPT_METADATA }),
    })
    if (reply._tag === "Refused") {
      return yield* Effect.flatMap(explainRefusal(watcher, subject, reply.response), Effect.fail)
    }
    if (watcher.interrupted) yield* watcher.emit({ type: "Resumed" })
    watcher.interrupted = false
    const events = Stream.runForEach(reply.events, (event) => deliver(watcher, subject, event))
    yield* withDeadline(events, watchTimeoutMs + watcher.requestTimeoutMs)
  })
  yield* Effect.catchTag(Effect.scoped(connection), "TransportFailure", (failure) =>
    Effect.fail(errorFromTransport(subject, failure)),
  )
})

const isOutage = ({ _tag }: ClusterError): boolean =>
  _tag === "Unavailable" || _tag === "DiscoveryUnavailable"

const isTurnedAway = (error: ClusterError): boolean =>
  "isRefused" in error && error.isRefused === true

const isRefusal = ({ _tag }: ClusterError): boolean =>
  _tag === "Forbidden" || _tag === "Unauthorized"

const pause = Effect.fnUntraced(function* (failures: number, error: ClusterError | undefined) {
  const backoff = Math.min(FIRST_PAUSE_MS * 2 ** failures, MAX_PAUSE_MS)
  const asked = error?._tag === "Unavailable" ? (error.retryAfterMs ?? 0) : 0
  const jittered = backoff * (0.5 + (yield* Random.next) / 2)
  yield* Effect.sleep(Math.max(Math.round(jittered), Math.min(asked, MAX_RETRY_AFTER_MS)))
})

const keepWatching = Effect.fnUntraced(function* (
  watcher: Watcher,
): Effect.fn.Return<never, ClusterError> {
  let failures = 0
  let bearRefusalsUntil = -Infinity
  let endedEarly = false
  for (;;) {
    let connectedAt = Infinity
    watcher.progressed = false
    const attempt = Effect.gen(function* () {
      if (endedEarly && watcher.resourceVersion !== undefined) yield* checkVersion(watcher)
      if (watcher.resourceVersion === undefined) yield* synchronise(watcher)
      connectedAt = yield* Clock.currentTimeMillis
      yield* follow(watcher)
    })
    const result = yield* Effect.result(attempt)
    const error = result._tag === "Failure" ? result.failure : undefined
    const now = yield* Clock.currentTimeMillis
    const lastedMs = now - connectedAt
    // A connection that lasted as long as was asked shows that the server has not restarted.
    endedEarly = error !== undefined || lastedMs < watcher.watchTimeoutMs * NEARLY_ALL
    const worked = !watcher.interrupted && (watcher.progressed || lastedMs >= HEALTHY_AFTER_MS)
    if (worked) [failures, bearRefusalsUntil] = [0, -Infinity]
    if (!error && worked) continue

    // A watch that has never been let in is misconfigured. One that has outlasts a rotation.
    const isMisconfigured = !watcher.hasSynced && error !== undefined && isTurnedAway(error)
    if (!error || (isOutage(error) && !isMisconfigured))
      bearRefusalsUntil = now + REFUSALS_AFTER_OUTAGE_MS
    else if (!(isMisconfigured || isRefusal(error)) || now > bearRefusalsUntil) return yield* error
    if (error && isExpired(error)) watcher.resourceVersion = undefined
    if (!watcher.interrupted) yield* watcher.emit({ type: "Interrupted" })
    watcher.interrupted = true
    yield* pause(failures++, error)
  }
})

/** Lists, then follows changes over as many connections as it takes. */
export const watchObjects = (
  source: WatchSource,
  query: ListQuery,
  { changesOnly = false } = {},
): Stream.Stream<WatchEvent, ClusterError> =>
  Stream.callback<WatchEvent, ClusterError>(
    (queue) =>
      keepWatching({
        ...source,
        query,
        changesOnly,
        emit: (event) => Queue.offer(queue, event),
        resourceVersion: undefined,
        interrupted: false,
        hasSynced: false,
        progressed: false,
      }).pipe(Effect.catchCause((cause) => Queue.failCause(queue, cause))),
    { bufferSize: BUFFERED_EVENTS },
  )
