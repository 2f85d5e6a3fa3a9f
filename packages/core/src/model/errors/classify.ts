import { numberAt, stringAt, valueAt } from "../object/json.ts"
import type { ClusterError } from "./cluster.ts"
import * as clusterErrors from "./cluster.ts"
import type { EngineError } from "./engine.ts"
import * as engineErrors from "./engine.ts"

export type KubeplanError = ClusterError | EngineError

/**
 * - `transient`: trying again may be enough.
 * - `blocked`: someone else must act first, by installing a CRD or granting a right. A controller
 *   keeps trying; a run that someone is waiting for soon gives up.
 * - `permanent`: the plan or the object must change.
 */
type Persistence = "transient" | "blocked" | "permanent"

const PERSISTENCE: Readonly<Record<KubeplanError["_tag"], Persistence>> = {
  DiscoveryUnavailable: "transient",
  Unavailable: "transient",
  Conflict: "transient",
  Terminating: "transient",
  UnknownKind: "blocked",
  NamespaceNotFound: "blocked",
  NotFound: "blocked",
  Forbidden: "blocked",
  Unauthorized: "blocked",
  ChecksNotPassed: "blocked",
  AlreadyExists: "permanent",
  FieldConflict: "permanent",
  InvalidObject: "permanent",
  ImmutableField: "permanent",
  Rejected: "permanent",
  InvalidPlan: "permanent",
  InvalidStatus: "permanent",
  InvalidRecord: "permanent",
  OwnedByOther: "permanent",
  EmptyInput: "permanent",
  ObjectFailed: "permanent",
  TimedOut: "permanent",
  TaskFailed: "permanent",
}

/** Under Jest, Node's own errors come from another realm, where `instanceof` does not see them. */
export const isError = (value: unknown): value is Error =>
  value instanceof Error || Object.prototype.toString.call(value) === "[object Error]"

export const tagOf = (error: unknown): string => stringAt(error, "_tag") ?? inheritedTag(error)

function inheritedTag(error: unknown): string {
  if (!isError(error)) return "Error"
  return "_tag" in error && typeof error._tag === "string" ? error._tag : error.name
}

const MAX_CAUSES_SHOWN = 5

const ownMessageOf = (error: unknown): string =>
  (isError(error) ? error.message : stringAt(error, "message")) ||
  (typeof error === "string" ? error : tagOf(error))

const aggregatedIn = (error: unknown): ReadonlyArray<unknown> =>
  isError(error) && "errors" in error && Array.isArray(error.errors)
    ? error.errors.filter(isCause)
    : []

const isCause = (value: unknown): boolean => isError(value) || typeof value === "string"

/** The errors at the ends of nested aggregates, in their order. */
function causesOf(error: unknown): ReadonlyArray<unknown> {
  // `fetch` keeps the failures of a host's addresses one level down.
  const pending = [error, isError(error) ? error.cause : undefined].flatMap(aggregatedIn).reverse()
  const seen = new Set<unknown>()
  while (pending.length > 0) {
    const cause = pending.pop()
    if (seen.has(cause)) continue
    seen.add(cause)
    for (const inner of aggregatedIn(cause).toReversed()) pending.push(inner)
  }
  return [...seen].filter((cause) => aggregatedIn(cause).length === 0)
}

/** An `AggregateError` says little or nothing itself, so the messages of its errors are added. */
export function messageOf(error: unknown): string {
  const own = ownMessageOf(error)
  const causes = [...new Set(causesOf(error).map(ownMessageOf))]
  const shown = causes.slice(0, MAX_CAUSES_SHOWN)
  if (shown.every((cause) => own.includes(cause))) return own
  const rest = causes.length > shown.length ? `; and ${causes.length - shown.length} more` : ""
  return `${own}: ${shown.join("; ")}${rest}`
}

const CLASSES = { ...clusterErrors, ...engineErrors }

/** It goes by class, since a user's error may well be tagged `NotFound` or `Conflict` too. */
const isKubeplanError = (error: unknown): error is KubeplanError =>
  Object.values(CLASSES).some((ours) => error instanceof ours)

/** Whether the connection was refused access. A proxy does that by redirecting to its login page. */
function isAccessRefused(tag: string, error: unknown): boolean {
  if (tag === "Rejected") return (numberAt(error, "status") ?? 400) < 400
  return (
    (tag === "DiscoveryUnavailable" || tag === "Unavailable") &&
    valueAt(error, "isRefused") === true
  )
}

/** An error of the user's own is permanent unless it has `transient: true`. */
export function persistenceOf(error: unknown): Persistence {
  const declared = valueAt(error, "transient")
  if (typeof declared === "boolean") return declared ? "transient" : "permanent"
  if (!isKubeplanError(error)) return "permanent"
  return isAccessRefused(error._tag, error) ? "blocked" : PERSISTENCE[error._tag]
}

/** An outage or a refusal, which says nothing of what the answer would have been. */
export const leavesDoubt = (error: unknown): boolean =>
  persistenceOf(error) === "transient" ||
  (isKubeplanError(error) &&
    (["Forbidden", "Unauthorized"].includes(error._tag) || isAccessRefused(error._tag, error)))

/** Whether `reconcile` asks to be called again after this error. */
export const isTransient = (error: unknown): boolean => persistenceOf(error) !== "permanent"

/** Of several errors, the one that says most about how the work will end. */
export function mostDecisive<E>(errors: ReadonlyArray<E>): E | undefined {
  const first = (wanted: Persistence): E | undefined =>
    errors.find((error) => persistenceOf(error) === wanted)
  return first("permanent") ?? first("blocked") ?? errors[0]
}
