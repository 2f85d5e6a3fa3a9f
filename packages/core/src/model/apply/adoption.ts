import { difference, isApplyEntryOf, keyOfItem, leavesIn, union } from "../object/fieldSet.ts"
import { jsonEquals, valueAt } from "../object/json.ts"
import type { FieldSet, KubeObject, ManagedFieldsEntry } from "../object/KubeObject.ts"
import { LAST_APPLIED } from "../object/marks.ts"
import { isSecret } from "../object/ref.ts"
import {
  type Applier,
  type Entries,
  entriesOf,
  fieldSetOf,
  movedToUs,
  nodeAt,
  unionOf,
} from "./managedFields.ts"
import { rewritten } from "./rewrites.ts"

/** Managers that stand for a whole manifest, unlike `kubectl-edit` or `kubectl-label`. */
const DEPLOY_TOOLS = new Set(["kubectl", "kubectl-client-side-apply", "kubectl-create", "helm"])

const LAST_APPLIED_PATH = ["f:metadata", "f:annotations", `f:${LAST_APPLIED}`]

export interface Adoption {
  readonly fieldManager: string
  /** Managers that the user named. */
  readonly from: ReadonlyArray<string>
  readonly isJoining: boolean
}

/**
 * The managers that we replace: deploy tools, those the user named, and whoever owns kubectl's
 * last-applied annotation. Failing these, on joining, it is whoever wrote most of what the manifest
 * names, which is how a hand-written controller shows.
 */
export function predecessorsOf(live: KubeObject, desired: KubeObject, adoption: Adoption): Entries {
  const entries = (live.metadata.managedFields ?? []).filter((entry) => !entry.subresource)
  const names = new Set([...DEPLOY_TOOLS, ...adoption.from])
  for (const entry of entries.filter(ownsLastApplied))
    if (!isApplyEntryOf(entry, adoption.fieldManager)) names.add(entry.manager)
  const author = adoption.isJoining
    ? mainAuthor(entries, desired, adoption.fieldManager)
    : undefined
  const hasKnownAuthor = entries.some(({ manager }) => names.has(manager))
  if (author !== undefined && !hasKnownAuthor) names.add(author)
  return entries
    .filter((entry) => names.has(entry.manager) && !isApplyEntryOf(entry, adoption.fieldManager))
    .map((entry) => writtenByManifest(entry, live))
}

function mainAuthor(entries: Entries, desired: KubeObject, us: string): string | undefined {
  let best = { manager: undefined as string | undefined, share: 0 }
  for (const { manager, fieldsV1 } of entries) {
    // We win a tie, so that an adoption that was cut short does not go on to a bystander.
    const named = leavesIn(fieldsV1 ?? {}, desired).named.length
    const share = named > 0 && manager === us ? named + 0.5 : named
    if (share > best.share) best = { manager, share }
  }
  return best.manager
}

const ownsLastApplied = ({ fieldsV1 }: ManagedFieldsEntry): boolean =>
  nodeAt(fieldsV1, LAST_APPLIED_PATH) !== undefined

/**
 * `before-first-apply` stands for everyone who wrote to an object without `managedFields`, the
 * control plane too. The last-applied annotation tells which part of that was a manifest.
 */
function writtenByManifest(entry: ManagedFieldsEntry, live: KubeObject): ManagedFieldsEntry {
  if (entry.manager !== "before-first-apply" || !ownsLastApplied(entry)) return entry
  const named = namedBy(entry.fieldsV1 ?? {}, lastApplied(live)) ?? {}
  return { ...entry, fieldsV1: union(named, fieldSetOf(LAST_APPLIED_PATH)) }
}

function lastApplied(live: KubeObject): unknown {
  try {
    const manifest = JSON.parse(live.metadata.annotations?.[LAST_APPLIED] ?? "") as KubeObject
    return rewritten(manifest)
  } catch {
    // Anyone can write the annotation. One that holds no manifest names no field.
    return undefined
  }
}

/** The part of a set that `value` names. */
function namedBy(fields: FieldSet, value: unknown): FieldSet | undefined {
  if (value === undefined) return undefined
  const named = Object.entries(fields).flatMap(([key, node]) => {
    const item = Array.isArray(value)
      ? value.find((it) => keyOfItem({ [key]: node }, it))
      : valueAt(value, key.slice(2))
    const child = key === "." ? node : namedBy(node, item)
    return child ? [[key, child] as const] : []
  })
  const isOnlySelf = named.length === 1 && named[0]?.[0] === "."
  if (named.length === 0 && Object.keys(fields).length > 0) return undefined
  return isOnlySelf ? {} : Object.fromEntries(named)
}

/** Their fields become ours, so that our next apply removes those that the manifest leaves out. */
export function absorbed(live: KubeObject, predecessors: Entries, us: Applier): Entries {
  const entries = entriesOf(live)
  const losses = entries.flatMap((entry) =>
    predecessors
      .filter((it) => it.manager === entry.manager && it.operation === entry.operation)
      .filter((it) => it.apiVersion === entry.apiVersion && !entry.subresource)
      .map((it) => [entry, it.fieldsV1 ?? {}] as const),
  )
  const { "f:stringData": keys, ...fields } = unionOf(predecessors)
  // The server stores a Secret's `stringData` as `data`, and records no owner there.
  const gained = keys
    ? union(fields, { [isSecret(live) ? "f:data" : "f:stringData"]: keys })
    : fields
  return movedToUs(entries, new Map(losses), gained, us)
}

/**
 * The entries with our fields taken out of those that only record a past write; `undefined` if
 * they share none. A shared field would survive being dropped from our manifest.
 */
export function unshared(live: KubeObject, fieldManager: string): Entries | undefined {
  const entries = live.metadata.managedFields ?? []
  const ours = entries.find((entry) => isApplyEntryOf(entry, fieldManager))
  if (!ours?.fieldsV1 || entries.length === 1) return undefined
  const { fieldsV1: ourFields } = ours
  const result = entries.flatMap((entry) => {
    const isPastWrite = entry.operation === "Update" || DEPLOY_TOOLS.has(entry.manager)
    if (entry === ours || entry.subresource || !isPastWrite) return [entry]
    const rest = difference(entry.fieldsV1 ?? {}, ourFields)
    return rest ? [{ ...entry, fieldsV1: rest }] : []
  })
  return jsonEquals(result, entries) ? undefined : result
}
