import { difference, isApplyEntryOf, leavesIn, union } from "../object/fieldSet.ts"
import { jsonEquals } from "../object/json.ts"
import type { KubeObject, ManagedFieldsEntry } from "../object/KubeObject.ts"

/** Managers that stand for a whole manifest, unlike `kubectl-edit` or `kubectl-label`. */
const DEPLOY_TOOLS = new Set(["kubectl", "kubectl-client-side-apply", "kubectl-create", "helm"])

type Entries = ReadonlyArray<ManagedFieldsEntry>

export interface Adoption {
  readonly fieldManager: string
  /** Managers that the user named. */
  readonly from: ReadonlyArray<string>
  readonly isJoining: boolean
}

/**
 * The managers that we replace: deploy tools, those the user named and, on joining, whoever wrote
 * most of what the manifest names, which is how a hand-written controller shows.
 */
export function predecessorsOf(live: KubeObject, desired: KubeObject, adoption: Adoption): Entries {
  const entries = (live.metadata.managedFields ?? []).filter((entry) => !entry.subresource)
  const names = new Set([...DEPLOY_TOOLS, ...adoption.from])
  const author = adoption.isJoining
    ? mainAuthor(entries, desired, adoption.fieldManager)
    : undefined
  const hasKnownAuthor = entries.some(({ manager }) => names.has(manager))
  if (author !== undefined && !hasKnownAuthor) names.add(author)
  return entries.filter(
    (entry) => names.has(entry.manager) && !isApplyEntryOf(entry, adoption.fieldManager),
  )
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

/** Their fields become ours, so that our next apply removes those that the manifest leaves out. */
export function absorbed(
  live: KubeObject,
  predecessors: Entries,
  us: { readonly fieldManager: string; readonly apiVersion: string },
): Entries {
  const entries = live.metadata.managedFields ?? []
  const merged = entries.filter(
    (entry) => predecessors.includes(entry) || isApplyEntryOf(entry, us.fieldManager),
  )
  const ours: ManagedFieldsEntry = {
    ...merged[0],
    manager: us.fieldManager,
    operation: "Apply",
    apiVersion: us.apiVersion,
    fieldsV1: merged.map((entry) => entry.fieldsV1 ?? {}).reduce(union),
  }
  return [ours, ...entries.filter((entry) => !merged.includes(entry))]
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
