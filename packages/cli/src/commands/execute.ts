import * as Effect from "effect/Effect"
import {
  type Cluster,
  type DiffOptions,
  formatDiff,
  Plan,
  type PlanDiff,
  type RunOptions,
  type RunResult,
} from "kubeplan"
import { onCluster } from "../cluster/connect.ts"
import { changeLines } from "../output/changes.ts"
import { withFlagsInReason } from "../output/flags.ts"
import type { Report } from "../output/Report.ts"
import type { Colour, Line } from "../output/Terminal.ts"
import type { Session } from "../Session.ts"

/** The engine's options, as the flags set them. */
export const runOptions = ({ flags, timeoutMs, progress }: Session): RunOptions => ({
  set: flags.set,
  timeout: timeoutMs,
  wait: !flags["no-wait"],
  alwaysApply: flags["always-apply"],
  waitForKinds: flags["wait-for-kinds"],
  onEvent: progress.onEvent,
})

/** What a preview would change has not happened, so it is kept out of the progress. */
export const diffOptions = ({ flags, progress }: Session): DiffOptions => ({
  set: flags.set,
  onEvent: (event) => event.type === "Warning" && progress.warn(event.message),
})

/** A package's instance names its set. */
export const withoutSet = <Options extends DiffOptions>({
  set: _set,
  ...options
}: Options): Omit<Options, "set"> => options

export const runReport = ({ changes }: Pick<RunResult, "changes">): Report =>
  changes.length === 0 ? { changes, lines: ["Nothing to do."] } : { changes }

type Planned = Effect.Effect<Plan.Plan, unknown, Cluster>

export function runPlan(session: Session, planned: Planned): Effect.Effect<Report, unknown> {
  const run = Effect.flatMap(planned, (plan) => Plan.run(plan, runOptions(session)))
  return Effect.map(onCluster(session, run), runReport)
}

export function previewPlan(session: Session, planned: Planned): Effect.Effect<PlanDiff, unknown> {
  const diff = Effect.flatMap(planned, (plan) => Plan.diff(plan, diffOptions(session)))
  return session.withinTimeout(onCluster(session, diff))
}

export const dryRunReport = (diff: PlanDiff): Report => ({
  changes: diff.changes.map(({ fields: _fields, ...change }) => change),
  lines: [...changeLines(diff.changes), "Dry run: nothing was written."],
  fields: { dryRun: true },
})

const SIGN_COLOURS: Readonly<Record<string, Colour>> = { "+": "green", "-": "red", "~": "yellow" }

const coloured = (text: string): Line => ({ text, colour: SIGN_COLOURS[text.trimStart()[0] ?? ""] })

export const diffReport = (diff: PlanDiff): Report => ({
  changes: diff.changes,
  lines: formatDiff({ ...diff, changes: diff.changes.map(withFlagsInReason) })
    .split("\n")
    .slice(0, -1)
    .map(coloured),
  fields: { hasChanges: diff.hasChanges },
  exitCode: diff.hasChanges ? 1 : 0,
})
