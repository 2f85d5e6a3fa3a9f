import * as Data from "effect/Data"
import type { KubeObject } from "kubeplan"
import {
  arrayAt,
  cloneJson,
  describeRef,
  identityOf,
  isRecord,
  refOf,
  stringAt,
  valueAt,
} from "#core"
import { CRD, isKind } from "../client/Kinds.ts"
import type { Catalogue, ServerState } from "../server/ApiServer.ts"

const FORMAT = "kubeplan-fake-snapshot"
const VERSION = 1

/** A cluster's state as JSON. Apart from `format` and `version`, its fields are not an API. */
export interface Snapshot {
  readonly format: string
  readonly version: number
  readonly [field: string]: unknown
}

export interface SnapshotContents {
  /** Milliseconds since the epoch. */
  readonly time: number
  /** Left out for the bundled one. */
  readonly catalogue: Catalogue | undefined
  readonly state: ServerState
  /** Whether its workloads make Pods. */
  readonly pods?: boolean
}

/** The snapshot is damaged, or was written by a newer kubeplan. */
export class InvalidSnapshot extends Data.TaggedError("InvalidSnapshot")<{
  readonly detail: string
}> {
  override get message(): string {
    return `The snapshot cannot be opened: ${this.detail}`
  }
}

export const writeSnapshot = ({ time, catalogue, state, pods }: SnapshotContents): Snapshot =>
  cloneJson({
    format: FORMAT,
    version: VERSION,
    time: new Date(time).toISOString(),
    resourceVersion: state.resourceVersion,
    objects: state.objects,
    catalogue,
    pods: pods || undefined,
  })

function refuse(detail: string): never {
  throw new InvalidSnapshot({ detail })
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    // The parser's message quotes the text, which may be a Secret's.
    return refuse("it is not JSON, or it was cut short")
  }
}

const REQUIRED = [
  ["apiVersion"],
  ["kind"],
  ["metadata", "name"],
  ["metadata", "uid"],
  ["metadata", "resourceVersion"],
]
const REQUIRED_OF_CRD = [["group"], ["scope"], ["names", "kind"], ["names", "plural"]]

const isListOf = (value: unknown, test: (item: unknown) => boolean): boolean =>
  value === undefined || (Array.isArray(value) && value.every(test))

/** The first field that the server or a controller relies on, and that is not as it should be. */
function damagedField(object: KubeObject): string | undefined {
  const { finalizers, ownerReferences, managedFields } = object.metadata
  const isVersioned = (entry: unknown): boolean => stringAt(entry, "apiVersion") !== undefined
  if (!isListOf(finalizers, (name) => typeof name === "string")) return "metadata.finalizers"
  if (!isListOf(ownerReferences, isVersioned)) return "metadata.ownerReferences"
  if (!isListOf(managedFields, isVersioned)) return "metadata.managedFields"
  if (!isKind(object, CRD)) return undefined
  const isNamed = (version: unknown): boolean => stringAt(version, "name") !== undefined
  if (!isListOf(valueAt(object, "spec", "versions") ?? null, isNamed)) return "spec.versions"
  const missing = REQUIRED_OF_CRD.find((path) => !stringAt(object, "spec", ...path))
  return missing && `spec.${missing.join(".")}`
}

function checkObjects(objects: unknown, newest: number): ReadonlyArray<KubeObject> {
  if (!Array.isArray(objects)) return refuse('"objects" is not a list')
  const seen = new Set<string>()
  for (const [index, entry] of objects.entries()) {
    const missing = REQUIRED.find((path) => !stringAt(entry, ...path))
    if (missing) refuse(`objects[${index}] has no ${missing.join(".")}`)
    const { metadata } = entry as KubeObject
    const ref = refOf(entry)
    const damaged = damagedField(entry)
    if (damaged) refuse(`${damaged} of ${describeRef(ref)} is damaged`)
    if (!(Number(metadata.resourceVersion) <= newest))
      refuse(`${describeRef(ref)} is newer than the snapshot`)
    for (const key of [identityOf(ref), `${metadata.uid}`]) {
      if (seen.has(key)) refuse(`${describeRef(ref)}, or its UID, is there twice`)
      seen.add(key)
    }
  }
  return objects
}

function checkCatalogue(catalogue: unknown): Catalogue | undefined {
  if (catalogue === undefined) return undefined
  const groupVersions = arrayAt(catalogue, "groupVersions")
  const types = valueAt(catalogue, "types")
  const whole =
    isRecord(valueAt(catalogue, "version")) &&
    isRecord(types) &&
    Object.values(types).every((type) => isRecord(valueAt(type, "fields"))) &&
    groupVersions.length > 0 &&
    groupVersions.every(
      (entry) => stringAt(entry, "apiVersion") && Array.isArray(valueAt(entry, "resources")),
    )
  return whole ? (catalogue as Catalogue) : refuse("its catalogue of kinds is damaged")
}

export function readSnapshot(input: Snapshot | string): SnapshotContents {
  const snapshot = typeof input === "string" ? parse(input) : cloneJson(input)
  if (!isRecord(snapshot) || snapshot["format"] !== FORMAT)
    return refuse(`its "format" is not "${FORMAT}"`)
  const { version, resourceVersion } = snapshot
  if (typeof version === "number" && version > VERSION) {
    refuse(
      `it has format version ${version} and this kubeplan reads up to ${VERSION}; upgrade kubeplan`,
    )
  }
  if (version !== VERSION) refuse(`its "version" is ${JSON.stringify(version)}`)
  const time = Date.parse(stringAt(snapshot, "time") ?? "")
  if (Number.isNaN(time)) refuse('its "time" is not a timestamp')
  if (typeof resourceVersion !== "number" || !Number.isSafeInteger(resourceVersion)) {
    return refuse('its "resourceVersion" is not a whole number')
  }
  const objects = checkObjects(snapshot["objects"], resourceVersion)
  return {
    time,
    catalogue: checkCatalogue(snapshot["catalogue"]),
    state: { resourceVersion, objects },
    pods: snapshot["pods"] === true,
  }
}
