// `v1` and `events.k8s.io/v1` are two views of the same Events, which are stored as `v1`.
import type { KubeObject } from "kubeplan"
import { groupKindOf } from "#core"
import { type Tree, withMeta } from "../tree.ts"
import type { Resource, Server } from "./Call.ts"

/** The fields that `events.k8s.io` names differently, by their names in `v1`. */
const RENAMED: ReadonlyArray<readonly [core: string, events: string]> = [
  ["involvedObject", "regarding"],
  ["message", "note"],
  ["source", "deprecatedSource"],
  ["firstTimestamp", "deprecatedFirstTimestamp"],
  ["lastTimestamp", "deprecatedLastTimestamp"],
  ["count", "deprecatedCount"],
  ["reportingComponent", "reportingController"],
]
const TO_EVENTS = new Map(RENAMED)
const TO_CORE = new Map(RENAMED.map(([core, events]) => [events, core]))

function renamed(event: Tree, names: ReadonlyMap<string, string>, apiVersion: string): Tree {
  const entries = Object.entries(event).map(([key, value]) => [names.get(key) ?? key, value])
  return { ...Object.fromEntries(entries), apiVersion }
}

/** Makes the Events of `events.k8s.io` read and write the collection of `v1`. */
export function sharingEvents(resource: Resource, core: Resource): Resource {
  const { apiVersion, decode } = resource
  return {
    ...resource,
    groupKind: "Event",
    toStorage: (event) => core.decode(renamed(event, TO_CORE, "v1")),
    fromStorage: (stored) => decode(renamed(stored, TO_EVENTS, apiVersion)),
  }
}

export const isOfEventsGroup = (object: KubeObject): boolean =>
  object.kind === "Event" && groupKindOf(object) === "Event.events.k8s.io"

/**
 * An older snapshot may store the Events of `events.k8s.io` separately. If one has the name of a
 * `v1` Event, its UID is added as a suffix, so that both are kept.
 */
export function loadEvent({ store, findResource }: Server, event: KubeObject): void {
  const { namespace = "", name, uid } = event.metadata
  const stored = findResource("v1", "events")?.decode(renamed(event, TO_CORE, "v1")) ?? event
  const isTaken = store.get("Event", namespace, name) !== undefined
  store.load("Event", isTaken ? withMeta(stored, { name: `${name}.${uid}` }) : stored)
}
