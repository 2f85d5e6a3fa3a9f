import type { KubeObject } from "../object/KubeObject.ts"

const HOOK = "helm.sh/hook"

/** The events at which Helm would create the object; empty if it is no hook. */
export function hookEventsOf({ metadata }: KubeObject): ReadonlyArray<string> {
  const events: unknown = metadata.annotations?.[HOOK]
  if (typeof events !== "string") return []
  return events.split(",").flatMap((event) => event.trim().toLowerCase() || [])
}

/** Helm creates such a hook only for a delete, a rollback or a test, never for an install. */
export function isHookForLater(object: KubeObject): boolean {
  const events = hookEventsOf(object)
  return events.length > 0 && events.every((it) => /^((pre|post)-(delete|rollback)$|test)/.test(it))
}
