import { stringAt, valueAt } from "../object/json.ts"
import type { ClusterError } from "./cluster.ts"
import type { EngineError } from "./engine.ts"

export type KubeplanError = ClusterError | EngineError

/**
 * - `transient`: trying again may be enough.
 * - `blocked`: someone else must act first, by installing a CRD or granting a right. A controller
 *   keeps trying; a run that someone is waiting for soon gives up.
 * - `permanent`: the plan or the object must change.
 */
export type Persistence = "transient" | "blocked" | "permanent"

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

export const tagOf = (error: unknown): string => stringAt(error, "_tag") ?? inheritedTag(error)

function inheritedTag(error: unknown): string {
  if (!(error instanceof Error)) return "Error"
  return "_tag" in error && typeof error._tag === "string" ? error._tag : error.name
}

export const messageOf = (error: unknown): string =>
  (error instanceof Error ? error.message : stringAt(error, "message")) ||
  (typeof error === "string" ? error : tagOf(error))

const persistenceOfTag = (tag: string): Persistence =>
  (valueAt(PERSISTENCE, tag) as Persistence | undefined) ?? "permanent"

/** An error of the user's own is permanent unless it has `transient: true`. */
export function persistenceOf(error: unknown): Persistence {
  const declared = valueAt(error, "transient")
  if (typeof declared === "boolean") return declared ? "transient" : "permanent"
  return persistenceOfTag(tagOf(error))
}

/** Whether `reconcile` asks to be called again after this error. */
export const isTransient = (error: unknown): boolean => persistenceOf(error) !== "permanent"

/** Of several errors, the one that says most about how the work will end. */
export function mostDecisive<E>(errors: ReadonlyArray<E>): E | undefined {
  const first = (wanted: Persistence): E | undefined =>
    errors.find((error) => persistenceOf(error) === wanted)
  return first("permanent") ?? first("blocked") ?? errors[0]
}
