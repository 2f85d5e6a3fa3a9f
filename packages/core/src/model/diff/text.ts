import { diffArrays } from "diff"
import { describeRef } from "../object/ref.ts"
import { printable } from "../runtime/printable.ts"
import type { Action } from "../task/Change.ts"
import type { FieldChange } from "./fields.ts"
import type { ObjectDiff, PlanDiff } from "./PlanDiff.ts"

/** Comparing costs the square of this number. Beyond it, both texts are shown whole. */
const MAX_EDITED_LINES = 2000

const COLOURS = { "+": 32, "-": 31, "~": 33, "?": 36 } as const
type Sign = keyof typeof COLOURS
type Line = readonly [indent: number, sign: Sign, text: string]

const SIGNS: Readonly<Record<Action, Sign | undefined>> = {
  created: "+",
  deleted: "-",
  configured: "~",
  replaced: "~",
  skipped: "?",
  unchanged: undefined,
  absent: undefined,
}

/** A diff for people. It leaves out what is unchanged, and is empty when all is. */
export function formatDiff(
  diff: PlanDiff,
  options: { readonly color?: boolean | undefined } = {},
): string {
  const reasons = new Map(diff.notYetKnown?.map(({ task, reason }) => [task, reason]))
  const tasks = diff.uncheckedTasks.map((task): Line => {
    const reason = reasons.get(task)
    const why = reason
      ? `needs a value that is not yet known: ${reason}`
      : "is custom, and was not previewed"
    return [0, "?", `task "${task}" ${why}`]
  })
  return [...diff.changes.flatMap(objectLines), ...tasks]
    .map(([indent, sign, text]) => {
      const line = `${" ".repeat(indent)}${sign} ${printable(text)}`
      return options.color ? `\u001b[${COLOURS[sign]}m${line}\u001b[0m\n` : `${line}\n`
    })
    .join("")
}

function objectLines(change: ObjectDiff): Array<Line> {
  const sign = SIGNS[change.action]
  if (!sign) return []
  const reason = change.reason ? ` (${change.reason})` : ""
  const lines: Array<Line> = [[0, sign, `${describeRef(change)} ${change.action}${reason}`]]
  if (change.unchecked) lines.push([4, "?", `not checked by the server: ${change.unchecked}`])
  return [...lines, ...change.fields.flatMap(fieldLines)]
}

function fieldLines({ path, before, after }: FieldChange): Array<Line> {
  const [removed, added] = [valueLines(before), valueLines(after)]
  const side = (sign: Sign, lines: ReadonlyArray<string>): Array<Line> =>
    lines.map((line) => [4, sign, `${path}: ${line}`])
  if (removed.length <= 1 && added.length <= 1) return [...side("-", removed), ...side("+", added)]
  const sign = before === undefined ? "+" : after === undefined ? "-" : "~"
  return [[4, sign, `${path}:`], ...changedLines(removed, added)]
}

/** Only the lines that differ, with `...` where equal ones lie between them. */
function changedLines(removed: ReadonlyArray<string>, added: ReadonlyArray<string>): Array<Line> {
  const all = (sign: Sign, lines: ReadonlyArray<string>): Array<Line> =>
    lines.map((line) => [6, sign, line])
  const parts = diffArrays([...removed], [...added], { maxEditLength: MAX_EDITED_LINES })
  if (!parts) return [...all("-", removed), ...all("+", added)]
  return parts.flatMap((part, index) => {
    if (part.added || part.removed) return all(part.added ? "+" : "-", part.value)
    return index > 0 && index < parts.length - 1 ? all("~", ["..."]) : []
  })
}

function valueLines(value: unknown): ReadonlyArray<string> {
  if (value === undefined) return []
  if (typeof value === "string" && value.includes("\n")) return value.split("\n")
  const compact = JSON.stringify(value)
  return compact.length <= 80 ? [compact] : JSON.stringify(value, undefined, 2).split("\n")
}
