// What the laws look for in a cluster, be it that of a plan or of a controller.
import type { KubeObject } from "kubeplan"
import type { FakeCluster } from "kubeplan/fake"
import { isRecord, isSecret, jsonEquals, PART_OF, valueAt } from "#core"
import { changedFields, isSpared, nameOf, objectsOf, type State, timeless } from "./comparison.ts"

/** What is there that was not before, and is not spared on purpose. */
export function leftovers(
  before: State,
  after: State,
  records: ReadonlyArray<KubeObject>,
): string[] {
  const left = objectsOf(new Map([...after].filter(([identity]) => !before.has(identity))))
  // The record stays for as long as it lists something that was spared.
  const leaks = left.length > 0 ? left.filter((object) => !isSpared(object)) : records
  return leaks.map((object) => `${nameOf(object)} is left over`)
}

export function harmTo(cluster: FakeCluster, bystanders: ReadonlyArray<KubeObject>): string[] {
  return bystanders.flatMap((before) => {
    const after = cluster.get(before)
    if (!after) return [`${nameOf(before)} was deleted`]
    if (after.metadata.uid !== before.metadata.uid) return [`${nameOf(before)} was replaced`]
    if (after.metadata.resourceVersion === before.metadata.resourceVersion) return []
    return changedFields(timeless(before), timeless(after))
  })
}

/** The first field of `part` that `whole` does not have, if others have only added to it. */
function lostField(part: unknown, whole: unknown, path = ""): string | undefined {
  if (Array.isArray(part) && Array.isArray(whole)) {
    const isThere = (item: unknown): boolean =>
      whole.some((other) => lostField(item, other, path) === undefined)
    return part.every(isThere) ? undefined : path
  }
  if (!isRecord(part) || !isRecord(whole)) return jsonEquals(part, whole) ? undefined : path
  // An object that two sets share has the label of only one of them.
  return Object.keys(part)
    .filter((key) => key !== PART_OF)
    .map((key) => lostField(part[key], valueAt(whole, key), path ? `${path}.${key}` : key))
    .find((it) => it !== undefined)
}

/**
 * What one owner has when it is alone, but lacks beside another. Two owners may share an object, as
 * long as neither takes anything away from the other.
 */
export function collisions(owner: string, alone: State, together: State): string[] {
  return [...alone].flatMap(([identity, [own]]) => {
    const shared = together.get(identity) ?? []
    if (!own) return []
    const name = nameOf(own.object)
    if (shared.length === 0) return [`${name}, which ${owner} has when it is alone, is missing`]
    const isIntact = shared.some(
      (it) => !lostField(own.object, it.object) || !lostField(own.literal, it.literal),
    )
    if (isIntact) return []
    const field = lostField(own.object, shared[0]?.object) ?? ""
    const shown = isSecret(own.object) || field.includes("[") ? undefined : field.split(".")
    const values = [shared[0]?.object, own.object].map((it) => shown && valueAt(it, ...shown))
    const detail = values.every((it) => typeof it === "string")
      ? `is ${JSON.stringify(values[0])}, and ${JSON.stringify(values[1])}`
      : "is not as it is"
    return [`${name}: ${field} ${detail} when ${owner} is alone`]
  })
}
