import type { KubeObject } from "kubeplan"
import {
  APPLIED,
  arrayAt,
  describeRef,
  fieldChanges,
  groupKindOf,
  holdsData,
  identityOf,
  isKept,
  isRecord,
  isSecret,
  recordAt,
  refOf,
  stringAt,
  without,
} from "#core"

/** By identity. Objects with generated names share one, so there may be several. */
export type State = ReadonlyMap<string, ReadonlyArray<KubeObject>>

const UID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g
const HISTORY = [
  ...["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"].map((field) => [
    "metadata",
    field,
  ]),
  ["metadata", "annotations", APPLIED],
  ["status"],
]

export const nameOf = (object: KubeObject): string => describeRef(refOf(object))

export const isSetRecord = (object: KubeObject): boolean =>
  isSecret(object) && object["type"] === "kubeplan.dev/set"

/** Toggle, prune and teardown leave these on purpose. */
export const isSpared = (object: KubeObject): boolean => holdsData(object) || isKept(object)

function withoutAllocations(service: KubeObject): KubeObject {
  const {
    clusterIP,
    clusterIPs: _,
    healthCheckNodePort: _port,
    ...spec
  } = recordAt(service, "spec")
  const ports = arrayAt(spec, "ports").map((port) =>
    isRecord(port) ? without(port, ["nodePort"]) : port,
  )
  return { ...service, spec: { ...spec, ports, ...(clusterIP === "None" && { clusterIP }) } }
}

/** What two clusters must agree on: not UIDs, versions, times, status or allocated addresses. */
export function timeless(object: KubeObject, uids: ReadonlySet<string>): KubeObject {
  const bare = HISTORY.reduce((rest, path) => without(rest, path), object)
  const settled = groupKindOf(bare) === "Service" ? withoutAllocations(bare) : bare
  const copy = JSON.parse(
    JSON.stringify(settled).replace(UID, (uid) => (uids.has(uid) ? "<uid>" : uid)),
  ) as KubeObject
  const prefix = stringAt(copy, "metadata", "generateName")
  const { annotations = {}, labels = {}, name } = copy.metadata
  return {
    ...copy,
    metadata: { ...copy.metadata, annotations, labels, name: prefix ? `${prefix}*` : name },
  }
}

export function stateOf(objects: ReadonlyArray<KubeObject>): State {
  const state = new Map<string, KubeObject[]>()
  for (const object of objects) {
    const identity = identityOf(refOf(object))
    state.set(identity, [...(state.get(identity) ?? []), object])
  }
  return state
}

export function changedFields(expected: KubeObject, actual: KubeObject): string[] {
  const shown = (value: unknown): string =>
    value === undefined ? "not set" : JSON.stringify(value)
  return fieldChanges(expected, actual).map(({ path, before, after }) =>
    isSecret(actual)
      ? `${nameOf(actual)}: ${path} differs`
      : `${nameOf(actual)}: ${path} is ${shown(after)}; expected: ${shown(before)}`,
  )
}

export function differences(
  expected: State,
  actual: State,
  mayRemain: (object: KubeObject) => boolean = () => false,
): string[] {
  return [...new Set([...expected.keys(), ...actual.keys()])].flatMap((identity) => {
    const [wanted = [], found = []] = [expected.get(identity), actual.get(identity)]
    const [[one], [other]] = [wanted, found]
    if (!one) return other && !mayRemain(other) ? [`${nameOf(other)} is left over`] : []
    if (!other) return [`${nameOf(one)} is missing`]
    if (wanted.length !== found.length)
      return [`there are ${found.length} of ${nameOf(one)}, not ${wanted.length}`]
    return wanted.length === 1 ? changedFields(one, other) : []
  })
}
