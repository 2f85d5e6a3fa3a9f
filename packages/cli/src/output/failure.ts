import type { ObjectRef } from "kubeplan"
import type { Manifests } from "kubeplan/manifests"
import { arrayAt, isRecord, messageOf, numberAt, stringAt, tagOf } from "#core"
import type { CommandName } from "../usage/commands.ts"
import type { Flags } from "../usage/flags.ts"
import { withFlags } from "./flags.ts"

export interface Failure {
  readonly _tag: string
  readonly message: string
  readonly file?: string
  readonly line?: number
}

export interface FailureContext {
  readonly command?: CommandName | undefined
  readonly flags?: Flags
  readonly sourceOf?: Manifests["sourceOf"]
}

/** Bad usage or unreadable input. Nothing has been written. */
const REFUSALS: ReadonlySet<string> = new Set([
  "UsageError",
  "ManifestError",
  "InvalidPlan",
  "PackageError",
  "ParameterError",
  "TemplateError",
  "NoClusterConfigured",
  "KubeconfigError",
])

export const exitCodeOf = ({ _tag }: Failure, { command }: FailureContext): number =>
  command === "diff" || REFUSALS.has(_tag) ? 2 : 1

/** The engine says what went wrong; only the CLI knows which option answers it. */
function remedyFor(error: unknown, { command, flags = {} }: FailureContext): string | undefined {
  const applies = command === "apply" || command === "diff"
  switch (tagOf(error)) {
    case "NoClusterConfigured":
      return "pass --kubeconfig FILE, or --fake for an in-memory cluster"
    case "UnknownKind":
      if (command === "run" && arrayAt(error, "servedVersions").length > 0) {
        return "--map-version FROM=TO sends it as a served version"
      }
      return command === "delete" && flags.filename
        ? "--skip-unknown-kinds skips such objects"
        : undefined
    case "FieldConflict":
      return (applies || command === "run") && !flags.adopt && flags["on-conflict"] !== "fail"
        ? "--adopt takes such fields over"
        : undefined
    case "OwnedByOther":
      return command === "delete" && !flags.set
        ? "to delete it, name its set with --set NAME"
        : undefined
    case "ImmutableField":
      return (applies || command === "run") && !flags.recreate ? "--recreate does that" : undefined
    default:
      return undefined
  }
}

function subjectOf(error: unknown): ObjectRef | undefined {
  const subject = isRecord(error) ? error["subject"] : undefined
  return stringAt(subject, "name") === undefined ? undefined : (subject as ObjectRef)
}

export function describeFailure(error: unknown, context: FailureContext): Failure {
  const _tag = tagOf(error)
  const subject = subjectOf(error)
  const source = subject && context.sourceOf?.(subject)
  const remedy = remedyFor(error, context)
  const place = source ? `${source.file}:${source.line}: ` : ""
  const file = source?.file ?? stringAt(error, "file")
  const line = source?.line ?? numberAt(error, "line")
  return {
    _tag,
    message: `${place}${withFlags(messageOf(error))}${remedy ? `; ${remedy}` : ""}`,
    ...(file !== undefined && { file }),
    ...(line !== undefined && { line }),
  }
}
