import type { KubeObject } from "kubeplan"
import {
  APPLIED,
  arrayAt,
  describeRef,
  fieldChanges,
  groupKindOf,
  holdsData,
  isKept,
  isRecord,
  isSecret,
  jsonEquals,
  RECORD_TYPE,
  recordAt,
  refOf,
  without,
} from "#core"

/** An object as two clusters must agree on it. */
export interface Compared {
  readonly object: KubeObject
  /**
   * The same object, but with no placeholders for node ports and set-once values, which can match
   * other text by accident. Two objects agree if either form does.
   */
  readonly literal: KubeObject
}

/**
 * The objects of a cluster by identity. Those with generated names share one, so there may be
 * several.
 */
export type State = ReadonlyMap<string, ReadonlyArray<Compared>>

const UID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g
/** What the server appends to a prefix. The Pods of a StatefulSet have a prefix too, and a number. */
const GENERATED_SUFFIX = /[bcdfghjklmnpqrstvwxz2456789]{5}$/
const HISTORY = [
  ...["uid", "resourceVersion", "generation", "creationTimestamp", "managedFields"].map((field) => [
    "metadata",
    field,
  ]),
  ["metadata", "annotations", APPLIED],
  ["metadata", "annotations", "deployment.kubernetes.io/revision"],
  ["metadata", "annotations", "deprecated.daemonset.template.generation"],
  ["status"],
]

export const nameOf = (object: KubeObject): string => describeRef(refOf(object))

export const isSetRecord = (object: KubeObject): boolean =>
  isSecret(object) && object["type"] === RECORD_TYPE

/** Toggle, prune and teardown leave these on purpose. */
export const isSpared = (object: KubeObject): boolean => holdsData(object) || isKept(object)

export const objectsOf = (state: State): KubeObject[] =>
  [...state.values()].flat().map(({ object }) => object)

/** The name, or for a generated one its prefix. */
export function steadyName({ metadata }: KubeObject): string {
  const prefix = recordAt(metadata)["generateName"]
  return typeof prefix === "string" && prefix && GENERATED_SUFFIX.test(metadata.name)
    ? `${prefix}*`
    : metadata.name
}

/** Like `nameOf`, but the same in every cluster. */
export const describeSteadily = (object: KubeObject): string =>
  describeRef({ ...refOf(object), name: steadyName(object) })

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
export function timeless(object: KubeObject, uids?: ReadonlySet<string>): KubeObject {
  const bare = HISTORY.reduce((rest, path) => without(rest, path), object)
  const settled = groupKindOf(bare) === "Service" ? withoutAllocations(bare) : bare
  const copy = JSON.parse(
    JSON.stringify(settled).replace(UID, (uid) => (uids?.has(uid) ? "<uid>" : uid)),
  ) as KubeObject
  const { annotations = {}, labels = {}, deletionTimestamp } = copy.metadata
  const deletion = deletionTimestamp && { deletionTimestamp: "<time>" }
  return {
    ...copy,
    metadata: { ...copy.metadata, annotations, labels, name: steadyName(copy), ...deletion },
  }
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

const agree = (left: Compared, right: Compared): boolean =>
  jsonEquals(left.object, right.object) || jsonEquals(left.literal, right.literal)

type Excuse = (object: KubeObject, identity: string) => boolean

export interface Tolerance {
  readonly mayRemain?: Excuse
  readonly mayLack?: Excuse
  readonly mayDiffer?: Excuse
}

export function differences(
  expected: State,
  actual: State,
  { mayRemain, mayLack, mayDiffer }: Tolerance = {},
): string[] {
  return [...new Set([...expected.keys(), ...actual.keys()])].flatMap((identity) => {
    const [wanted = [], found = []] = [expected.get(identity), actual.get(identity)]
    const [one, other] = [wanted[0]?.object, found[0]?.object]
    if (!one) return other && !mayRemain?.(other, identity) ? [`${nameOf(other)} is left over`] : []
    if (!other) return mayLack?.(one, identity) ? [] : [`${nameOf(one)} is missing`]
    if (mayDiffer?.(one, identity)) return []
    if (wanted.length !== found.length)
      return [`there are ${found.length} of ${nameOf(one)}, not ${wanted.length}`]
    // Nothing says which of several namesakes is which, so only their number is compared.
    const [left, right] = [wanted[0], found[0]]
    return wanted.length > 1 || !left || !right || agree(left, right)
      ? []
      : changedFields(one, other)
  })
}
