import { digest } from "../object/encoding.ts"
import { appliedFields } from "../object/fieldSet.ts"
import { arrayAt, canonicalJson, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { APPLIED } from "../object/marks.ts"
import { groupKindOf, type KindRef } from "../object/ref.ts"

/** A Service has an ordered list and no generation, so its seal needs more than its metadata. */
export const sealNeedsBody = (kind: KindRef): boolean => groupKindOf(kind) === "Service"

/**
 * Changes whenever an apply might change the object. Whoever edits one of our fields takes it out
 * of our `managedFields` entry; reordering a list does not, but it raises the generation.
 */
export function sealOf(live: KubeObject, fieldManager: string): string {
  const { uid, generation, annotations } = live.metadata
  const ports = sealNeedsBody(live) ? arrayAt(live, "spec", "ports") : []
  const order = ports.map((port) => [valueAt(port, "port"), valueAt(port, "protocol")])
  const facts = [annotations?.[APPLIED], uid, generation, order, appliedFields(live, fieldManager)]
  return digest(canonicalJson(facts)).slice(0, 12)
}
