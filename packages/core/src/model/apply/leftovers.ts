import { appliedFields, difference } from "../object/fieldSet.ts"
import type { FieldSet, KubeObject } from "../object/KubeObject.ts"
import { describeRef, refOf } from "../object/ref.ts"
import { appliedMarkOf } from "../set/appliedMark.ts"
import { hasDerivedDefaults, spellingsOf } from "./defaults.ts"
import {
  describePath,
  type Entries,
  entriesOf,
  type FieldPath,
  isLeaf,
  nodeAt,
} from "./managedFields.ts"

const MAX_NAMED = 5

/** Says which fields have left the manifest and may still be in the object, if there are any. */
export function leftoverWarning(
  before: KubeObject,
  after: KubeObject,
  { fieldManager, predecessors }: { readonly fieldManager: string; readonly predecessors: Entries },
): string | undefined {
  const name = describeRef(refOf(after))
  const [was, is] = [appliedFields(before, fieldManager), appliedFields(after, fieldManager)]
  if (!was) {
    const [previous, current] = [before, after].map((it) => appliedMarkOf(it)?.hash)
    return previous !== undefined && previous !== current
      ? `${name}: its managedFields do not record our last apply, so any field that has left the manifest since then stays`
      : undefined
  }
  // A dry run still shows the managers that an adoption replaces.
  const others = entriesOf(after).filter(
    ({ manager, operation }) =>
      manager !== fieldManager &&
      !predecessors.some((it) => it.manager === manager && it.operation === operation),
  )
  const staying = leavesOf(difference(was, is ?? {}) ?? {}, []).flatMap((path) => {
    const paths = hasDerivedDefaults(after) ? spellingsOf(path) : [path]
    const owner = others.find(({ fieldsV1 }) => paths.some((it) => isLeaf(nodeAt(fieldsV1, it))))
    const isOurs = paths.some((it) => nodeAt(is, it))
    return owner && !isOurs ? [`${describePath(path)} ("${owner.manager}")`] : []
  })
  if (staying.length === 0) return undefined
  const more = staying.length > MAX_NAMED ? ` and ${staying.length - MAX_NAMED} more` : ""
  const fields = staying.slice(0, MAX_NAMED).join(", ") + more
  return `${name}: what has left the manifest stays where another manager owns it too: ${fields}`
}

const leavesOf = (fields: FieldSet, path: FieldPath): ReadonlyArray<FieldPath> =>
  Object.entries(fields).flatMap(([key, node]) => {
    if (key === ".") return []
    return isLeaf(node) ? [[...path, key]] : leavesOf(node, [...path, key])
  })
