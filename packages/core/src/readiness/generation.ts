import { valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import type { Readiness } from "./Readiness.ts"
import { inProgress } from "./verdicts.ts"

/** Some operators write it as a string. */
export function observedGenerationOf(object: KubeObject): number | undefined {
  const value = valueAt(object, "status", "observedGeneration")
  if (typeof value === "number") return value
  return typeof value === "string" && /^\d+$/.test(value) ? Number(value) : undefined
}

/** In progress, when `observed` shows that a status describes an earlier spec. */
export function awaitingGeneration(
  { metadata: { generation } }: KubeObject,
  observed: number | undefined,
): Readiness | undefined {
  if (generation === undefined || observed === undefined || observed >= generation) return undefined
  return inProgress(`its controller has not yet observed generation ${generation}`)
}
