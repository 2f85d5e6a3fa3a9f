import { jsonEquals } from "#core"
import { ApiError } from "../rest/ApiError.ts"
import type { Shape } from "../shape/Shape.ts"
import type { Tree } from "../tree.ts"
import { compare, type Comparison } from "./compare.ts"
import {
  collapseAtomic,
  describePaths,
  difference,
  type Fields,
  type FieldSet,
  intersection,
  LEAF,
  setOfPaths,
  union,
  withDeclaredParents,
  withoutSubtrees,
} from "./FieldSet.ts"
import { fieldsOf, removeFields } from "./fieldsOf.ts"
import {
  capUpdaters,
  isSameWriter,
  ownerFrom,
  type Owner,
  type Owners,
  type Writer,
} from "./Managers.ts"
import { merge } from "./merge.ts"

/** One write, as field ownership sees it. */
export interface Tracking {
  readonly shape: Shape
  readonly writer: Writer
  readonly time: string
  /** What this endpoint cannot change, and so cannot own. */
  readonly ignored: Fields
  /** Owners under a version that no longer exists are forgotten. */
  readonly knowsVersion: (apiVersion: string) => boolean
}

export interface Conflict {
  readonly owner: Owner
  readonly fields: FieldSet
}

const SERVER_METADATA = ["name", "namespace", "creationTimestamp", "selfLink", "uid", "generation"]
const NEVER_OWNED = union(
  setOfPaths("apiVersion", "kind", "metadata", "metadata.managedFields"),
  setOfPaths(...[...SERVER_METADATA, "resourceVersion"].map((name) => `metadata.${name}`)),
)

/** What changed, as the owners under some version see it. Only the written one ignores fields. */
type Changes = (apiVersion: string) => Comparison

function changesOf({ shape, ignored, writer }: Tracking, before: Tree, after: Tree): Changes {
  const all = compare(shape, before, after) ?? { changed: undefined, removed: undefined }
  const [changed, removed] = [
    withoutSubtrees(all.changed, ignored),
    withoutSubtrees(all.removed, ignored),
  ]
  return (apiVersion) => (apiVersion === writer.apiVersion ? { changed, removed } : all)
}

function current(owners: Owners, { shape, knowsVersion }: Tracking): Owners {
  return owners
    .filter((owner) => owner.fields && knowsVersion(owner.apiVersion))
    .map((owner) => {
      const fields = collapseAtomic(owner.fields ?? LEAF, shape)
      return fields === owner.fields ? owner : { ...owner, fields }
    })
}

const afterLosing = (owners: Owners, changes: Changes): Owners =>
  owners.flatMap((owner) => {
    const { changed, removed } = changes(owner.apiVersion)
    const fields = difference(difference(owner.fields, changed), removed)
    return fields ? [ownerFrom(owner, owner.time, fields)] : []
  })

/** The owners after a write other than an apply: the writer takes whatever it changed. */
export function trackUpdate(tracking: Tracking, owners: Owners, live: Tree, next: Tree): Owners {
  const { writer, time } = tracking
  const changes = changesOf(tracking, live, next)
  const remaining = afterLosing(current(owners, tracking), changes)
  const taken = difference(changes(writer.apiVersion).changed, NEVER_OWNED)
  if (!taken) return capUpdaters(remaining)
  const fields = union(remaining.find((owner) => isSameWriter(owner, writer))?.fields, taken)
  const others = remaining.filter((owner) => !isSameWriter(owner, writer))
  return capUpdaters([...others, ownerFrom(writer, time, fields)])
}

export interface Applied {
  readonly object: Tree
  readonly owners: Owners
  /** What the apply took from others. Without force, it must be refused. */
  readonly conflicts: ReadonlyArray<Conflict>
}

export function trackApply(tracking: Tracking, owners: Owners, live: Tree, applied: Tree): Applied {
  const { shape, writer, ignored } = tracking
  const all = current(owners, tracking)
  const previous = all.find((owner) => isSameWriter(owner, writer))
  const others = all.filter((owner) => owner !== previous)
  const fields = withoutSubtrees(fieldsOf(shape, applied), ignored)
  let object = merge(shape, live, applied) as Tree
  if (previous?.fields && difference(previous.fields, fields)) {
    // The server restores what is owned one version at a time, beginning with the previous one.
    const owned = new Map<string, Fields>([
      [previous.apiVersion, undefined],
      [writer.apiVersion, fields],
    ])
    for (const { apiVersion, fields } of others)
      owned.set(apiVersion, union(owned.get(apiVersion), fields))
    object = removeAbandoned(shape, object, previous.fields, [...owned.values()])
  }
  const time = jsonEquals(live, object) ? (previous?.time ?? "") : tracking.time
  const mine = ownerFrom(writer, time, difference(fields, NEVER_OWNED))
  if (others.length === 0) return { object, owners: [mine], conflicts: [] }
  const changes = changesOf(tracking, live, object)
  const conflicts = others.flatMap((owner) => {
    const taken = intersection(owner.fields, changes(owner.apiVersion).changed)
    return taken ? [{ owner, fields: taken }] : []
  })
  return { object, owners: [...afterLosing(others, changes), mine], conflicts }
}

/** Removes what the applier owned before and nobody owns now. */
function removeAbandoned(
  shape: Shape,
  merged: Tree,
  before: FieldSet,
  owned: ReadonlyArray<Fields>,
): Tree {
  const whole = (set: Fields): Fields => withDeclaredParents(set, shape)
  const without = (set: Fields): unknown => (set ? removeFields(shape, merged, set) : merged)
  const present = whole(fieldsOf(shape, merged))
  const lostIn = (value: unknown): Fields => difference(present, whole(fieldsOf(shape, value)))
  const restored = owned.reduce<unknown>(
    (pruned, set) => without(difference(lostIn(pruned), whole(set))),
    without(whole(before)),
  )
  return without(intersection(lostIn(restored), whole(before))) as Tree
}

function describeOwner({ manager, subresource, operation, apiVersion }: Owner): string {
  const through = subresource ? ` with subresource "${subresource}"` : ""
  return `${JSON.stringify(manager)}${through}${operation === "Update" ? ` using ${apiVersion}` : ""}`
}

export function conflictError(conflicts: ReadonlyArray<Conflict>): ApiError {
  const groups = conflicts
    .map(({ owner, fields }) => ({ who: describeOwner(owner), paths: describePaths(fields) }))
    .sort((left, right) => (left.who < right.who ? -1 : 1))
  const causes = groups.flatMap(({ who, paths }) =>
    paths.map((field) => ({
      reason: "FieldManagerConflict",
      message: `conflict with ${who}`,
      field,
    })),
  )
  const lines = groups.flatMap(({ who, paths }) => [
    `conflicts with ${who}:`,
    ...paths.map((path) => `- ${path}`),
  ])
  const message =
    causes.length === 1
      ? `1 conflict: ${causes[0]?.message}: ${causes[0]?.field}`
      : `${causes.length} conflicts: ${lines.join("\n")}`
  return new ApiError(409, "Conflict", `Apply failed with ${message}`, { causes })
}
