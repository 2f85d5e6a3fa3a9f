import { isRecord } from "../object/json.ts"
import type { Readiness } from "./Readiness.ts"

export const ready: Readiness = { state: "Ready" }
export const readyWith = (note: string): Readiness => ({ state: "Ready", note })
export const inProgress = (reason: string): Readiness => ({ state: "InProgress", reason })
export const failed = (reason: string): Readiness => ({ state: "Failed", reason })

/** A user's verdict if it is well formed, or else a failure that says what is wrong with it. */
export function checkedVerdict(verdict: Readiness, groupKind: string): Readiness {
  const flaw = flawOf(verdict)
  if (flaw === undefined) return verdict
  const remedy =
    'return { state: "Ready" }, { state: "InProgress", reason }, { state: "Failed", reason } or undefined'
  return failed(`the readiness rule for ${groupKind} returned ${flaw}; ${remedy}`)
}

/** Nothing of the verdict is quoted, since a careless rule may return part of a Secret. */
function flawOf(verdict: unknown): string | undefined {
  if (verdict === null) return "null"
  if (Array.isArray(verdict)) return "an array"
  if (!isRecord(verdict)) return `a ${typeof verdict}`
  const { state, reason, note, then } = verdict
  if (typeof then === "function") return "a promise, but a rule must be synchronous"
  if (state === "Ready")
    return note === undefined || typeof note === "string" ? undefined : "a note that is not text"
  if (state !== "InProgress" && state !== "Failed") return "an object with no known state"
  return typeof reason === "string" ? undefined : `the state ${state} without a reason in text`
}
