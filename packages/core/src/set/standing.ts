import { digest } from "../object/encoding.ts"
import { appliedFields } from "../object/fieldSet.ts"
import { valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { PART_OF } from "../object/marks.ts"
import type { Member } from "./SetRecord.ts"

/** `ours` is a member of the run's set or, with no set, something that its manager has applied. */
export type Standing = "ours" | "free" | "foreign"

export const uidTag = (live: KubeObject): string => digest(live.metadata.uid ?? "").slice(0, 8)

export function standingOf(
  live: KubeObject,
  us: { readonly setId: string | undefined; readonly fieldManager: string },
  member: Member | undefined,
): Standing {
  const label = live.metadata.labels?.[PART_OF]
  const fields = appliedFields(live, us.fieldManager)
  if (label === undefined) return us.setId === undefined && fields ? "ours" : "free"
  if (label !== us.setId) return "foreign"
  // Controllers and people copy labels, so ours counts only if we wrote it on this very object.
  const weWroteIt = valueAt(fields, "f:metadata", "f:labels", `f:${PART_OF}`) !== undefined
  return weWroteIt || member?.uid === uidTag(live) ? "ours" : "free"
}
