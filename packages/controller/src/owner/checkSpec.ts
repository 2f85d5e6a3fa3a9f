import * as Effect from "effect/Effect"
import type { Cluster, KubeObject } from "kubeplan"
import { cloneJson } from "#core"
import type { PlanForm } from "../model/Definition.ts"
import { callUser } from "../model/userCall.ts"
import type { NotRun } from "./runPlan.ts"

interface Issue {
  readonly message: string
  readonly path?: ReadonlyArray<PropertyKey | { readonly key: PropertyKey }> | undefined
}

interface Verdict {
  readonly issues?: ReadonlyArray<Issue> | undefined
}

const MAX_ISSUES = 5

function describeIssue({ message, path = [] }: Issue): string {
  const steps = Array.from(path, (step) => {
    const key = typeof step === "object" ? step.key : step
    return typeof key === "number" ? `[${key}]` : `.${String(key)}`
  })
  return `spec${steps.join("")}: ${message}`
}

function describeIssues(issues: ReadonlyArray<Issue>): string {
  const shown = Array.from(issues, describeIssue).slice(0, MAX_ISSUES).join("; ")
  return issues.length > MAX_ISSUES ? `${shown}; and ${issues.length - MAX_ISSUES} more` : shown
}

/**
 * The server cannot run every check of a schema, and does not look at stored objects again when
 * their CRD changes. So the schema itself is asked, before a plan relies on the owner's type.
 */
export function checkSpec(
  { validateSpec }: PlanForm,
  owner: KubeObject,
): Effect.Effect<void, NotRun, Cluster> {
  if (!validateSpec) return Effect.void
  const verdict = callUser(() => {
    const given = validateSpec(cloneJson(owner["spec"] ?? {})) as Verdict | Promise<Verdict>
    return given instanceof Promise ? Effect.promise(() => given) : Effect.succeed(given)
  })
  const reason = "InvalidSpec"
  return Effect.matchEffect(verdict, {
    onFailure: ({ message }) =>
      Effect.fail({ reason, message: `the schema threw: ${message}`, backsOff: true }),
    onSuccess: ({ issues }) =>
      issues
        ? Effect.fail({ reason, message: describeIssues(issues), backsOff: false })
        : Effect.void,
  })
}
