import { groupKindOf, type KindRef } from "../object/ref.ts"
import type { ReadinessChecks } from "./Readiness.ts"

/** Warns of keys such as `Deployment` or `apps/v1/Deployment`, whose rule would never be used. */
export function readinessKeyWarnings(
  readiness: ReadinessChecks,
  objects: ReadonlyArray<KindRef>,
): ReadonlyArray<string> {
  const kinds = new Map(objects.map((it) => [groupKindOf(it), it.kind]))
  return Object.keys(readiness).flatMap((key) => {
    // `Kind.group` is well formed, and may mean a kind of the same name in another group.
    if (kinds.has(key) || /^[A-Z][^./]*\.[^/]+$/.test(key)) return []
    const words = key.toLowerCase().split(/[./]/)
    const meant = [...kinds].find(([, kind]) => words.includes(kind.toLowerCase()))?.[0]
    return meant
      ? `the readiness rule for "${key}" matches no object; did you mean "${meant}"?`
      : []
  })
}
