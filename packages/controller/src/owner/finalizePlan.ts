import type { KubeObject } from "kubeplan"
import { arrayAt, isRecord, isTask, kindOf, stringAt, valueAt } from "#core"
import type { OwnersPlan } from "../model/Definition.ts"

/** What is malformed is left as it is, for the engine to report. */
function oncePerOwner(node: unknown, uid: string | undefined): unknown {
  if (!isRecord(node)) return node
  if (Array.isArray(node["items"]))
    return { ...node, items: arrayAt(node, "items").map((item) => oncePerOwner(item, uid)) }
  const options = node["options"]
  const once = valueAt(options, "once") ?? (isTask(node) && kindOf(node).runsOnceInFinalize)
  const isKey = once === true || typeof once === "string" || typeof once === "number"
  return isKey && isRecord(options)
    ? { ...node, options: { ...options, once: `${once} ${uid}` } }
    : node
}

/**
 * Under a name of its own, the plan's prune cannot take what the owner's other plan has applied.
 * What it applies runs once, so a retry replaces a failed Job. The key holds the owner's UID,
 * because a namesake that takes over an orphaned set also takes over what has run in it.
 */
export function asFinalizePlan(plan: OwnersPlan, { metadata }: KubeObject): OwnersPlan {
  if (!stringAt(plan, "name")) return plan
  return { ...(oncePerOwner(plan, metadata.uid) as OwnersPlan), name: `finalize:${plan.name}` }
}
