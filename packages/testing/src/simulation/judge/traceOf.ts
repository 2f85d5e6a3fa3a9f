import { describeChange } from "#fake"
import { abridged, describeRequest, MOST_FIELDS, type Trace } from "../../report/Trace.ts"
import { describeSteadily, isSetRecord, nameOf } from "../../state/comparison.ts"
import { isCompared } from "../../state/Normalizer.ts"
import type { Change, Entry, Journal, Sender } from "../play/Journal.ts"

const MOST_LINES = 7
/** The weight of a line about a disturbance. */
const NOTE = 4
const VERBS = { created: "creates", changed: "changes", deleted: "deletes" } as const

interface Line {
  readonly text: string
  /** When a step has too many lines, those with the highest weight are shown. */
  weight: number
}

function viewOf({ pass }: Sender): string {
  const seen = pass?.seen
  if (!seen) return ""
  const { generation, resourceVersion, deletionTimestamp } = seen.metadata
  const state = deletionTimestamp ? "terminating" : generation && `generation ${generation}`
  return `, seeing ${nameOf(seen)} at version ${resourceVersion}${state ? ` (${state})` : ""},`
}

function textOf({ event, by }: Change): string {
  const { type, fields, resourceVersion } = describeChange(event)
  const who = typeof by === "string" ? "the cluster" : `${by.replica}${viewOf(by)}`
  const what = `${nameOf(event.object)} (version ${resourceVersion})`
  if (fields.includes("metadata.deletionTimestamp")) return `${who} begins to delete ${what}`
  // The engine's own progress would crowd out the fields that the user's code has written.
  const named = [...new Set(fields.map((it) => it.replace(/^status\.plan\..*/s, "status.plan")))]
  const changed = named.length > 0 ? `: ${abridged(named, MOST_FIELDS).join(", ")}` : ""
  return `${who} ${VERBS[type]} ${what}${changed}`
}

function lineOf(entry: Entry, findings: string): Line | undefined {
  if (entry.is === "step") return undefined
  if (entry.is === "note") return { text: entry.text, weight: NOTE }
  if (entry.is === "refusal") {
    const { by, status } = entry
    return { text: `${by.replica}'s ${describeRequest(by.request)} gets ${status}`, weight: 2 }
  }
  const { by, event } = entry
  const name = describeSteadily(event.object)
  const isBlamed = findings
    .split(name)
    .slice(1)
    .some((rest) => !/^[\w-]/.test(rest))
  if (by === "person") return undefined
  if (by !== "cluster")
    return { text: textOf(entry), weight: isBlamed ? 2 : isSetRecord(event.object) ? 0 : 1 }
  const isRelevant = isBlamed && event.type !== "MODIFIED" && isCompared(event.object)
  return isRelevant ? { text: textOf(entry), weight: 2 } : undefined
}

/** Keeps every line that weighs more than 2, and as many of the next heaviest as fit. */
function abridge(lines: ReadonlyArray<Line>): string[] {
  const ranked = lines.filter(({ weight }) => weight > 0).toSorted((a, b) => b.weight - a.weight)
  const told = new Set(ranked.filter(({ weight }, index) => weight > 2 || index < MOST_LINES))
  const hidden = ranked.length - told.size
  const texts = lines.filter((line) => told.has(line)).map(({ text }) => text)
  return hidden > 0 ? [...texts, `(and ${hidden} more)`] : texts
}

/** Writes who did what into the trace. The objects that the findings name get most room. */
export function traceOf(journal: Journal, findings: ReadonlyArray<string>, trace: Trace): Trace {
  const blamed = findings.join("\n")
  const steps: Array<{ readonly title: string; readonly lines: Line[] }> = []
  const opening: Line[] = []
  for (const entry of journal.entries) {
    if (entry.is === "step") steps.push({ title: entry.title, lines: [] })
    const lines = steps.at(-1)?.lines ?? opening
    const line = lineOf(entry, blamed)
    // The lines around a disturbance are always shown: they say where it began and what it did.
    const previous = entry.is === "note" ? lines.at(-1) : undefined
    if (previous) previous.weight = Math.max(previous.weight, 3)
    if (line && line.weight > 0 && lines.at(-1)?.weight === NOTE)
      line.weight = Math.max(line.weight, 3)
    if (line && line.text !== lines.at(-1)?.text) lines.push(line)
  }
  const last = steps.at(-1)?.lines.at(-1)
  if (last) last.weight = Math.max(last.weight, 3)
  if (opening.length > 0 || steps.length === 0)
    trace.step("The controller starts", abridge(opening))
  for (const { title, lines } of steps) trace.step(title, abridge(lines))
  return trace
}
