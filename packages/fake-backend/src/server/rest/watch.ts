import { jsonEquals } from "#core"
import type { WatchSink } from "../ApiServer.ts"
import { CRD, groupKindDefinedBy } from "../custom/definition.ts"
import { type Change, revisionOf } from "../store/Store.ts"
import { metaOf, withMeta } from "../tree.ts"
import { ApiError } from "./ApiError.ts"
import type { Call } from "./Call.ts"
import { objectsAt, requestedRevision, selectorOf } from "./list.ts"
import { isSet } from "./options.ts"
import { presenterOf } from "./present.ts"

/** Sends what has happened since the requested version, then each change. Gives how to stop. */
export function startWatch(call: Call, sink: WatchSink): () => void {
  const { server, resource, query } = call
  const { store } = server
  const { groupKind, apiVersion, kind } = resource
  const matches = selectorOf(call)
  const present = presenterOf(call)
  const requested = requestedRevision(call)
  const streamsList = isSet(query["sendInitialEvents"])
  const sendsState = streamsList || (requested === 0 && query["sendInitialEvents"] === undefined)
  const since = sendsState || requested === 0 ? store.revision : requested
  let open = true

  function fail(error: ApiError): void {
    stop()
    sink.event({ type: "ERROR", object: error.status })
    sink.end()
  }

  function send({ type, object: stored, previous: storedBefore }: Change): void {
    const object = resource.fromStorage(stored)
    const previous = storedBefore && resource.fromStorage(storedBefore)
    const was = previous !== undefined && matches(previous)
    if (type !== "DELETED" && matches(object)) {
      sink.event({ type: was ? "MODIFIED" : "ADDED", object: present(object) })
    } else if (was) {
      const { resourceVersion } = metaOf(object)
      sink.event({ type: "DELETED", object: present(withMeta(previous, { resourceVersion })) })
    }
  }

  // An object that cannot be shown at this version must end the watch, and not fail the writer.
  function deliver(change: Change): void {
    try {
      if (open) send(change)
    } catch (error) {
      if (!(error instanceof ApiError)) throw error
      fail(error)
    }
  }

  const unsubscribe = store.subscribe((change) => {
    if (revisionOf(change.object) > since) deliver(change)
  }, groupKind)

  // The storage behind a CRD is rebuilt when its spec changes, which ends its watches.
  const unguard = store.subscribe(({ type, object, previous }) => {
    if (groupKindDefinedBy(object) !== groupKind) return
    if (type !== "DELETED" && jsonEquals(object["spec"], previous?.["spec"])) return
    stop()
    sink.end()
  }, CRD)

  function stop(): void {
    open = false
    unsubscribe()
    unguard()
  }

  const missed = store.changesSince(groupKind, since)
  if (!missed) {
    const message = `too old resource version: ${since} (${store.floorOf(groupKind)})`
    fail(new ApiError(410, "Expired", message))
  }
  for (const [, object] of (sendsState && objectsAt(call, since)) || []) {
    deliver({ type: "ADDED", object })
  }
  if (streamsList && open) {
    const annotations = { "k8s.io/initial-events-end": "true" }
    const metadata = { resourceVersion: String(since), annotations }
    sink.event({ type: "BOOKMARK", object: present({ kind, apiVersion, metadata }) })
  }
  missed?.forEach(deliver)
  return stop
}
