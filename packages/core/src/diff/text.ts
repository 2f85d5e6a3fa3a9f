import { describeRef } from "../object/ref.ts"
import { printable } from "../runtime/printable.ts"
import type { Action } from "../task/Change.ts"
import type { FieldChange } from "./fields.ts"
import type { ObjectDiff, PlanDiff } from "./Preview.ts"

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
  const tasks = diff.uncheckedTasks.map((task): Line => [
    0,
    "?",
    `task "${task}" is custom, and was not previewed`,
  ])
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
  // Of a long text, only the stretch between the first and the last difference is shown.
  let start = 0
  while (start < removed.length && removed[start] === added[start]) start++
  let end = 0
  while (
    start + end < Math.min(removed.length, added.length) &&
    removed.at(-1 - end) === added.at(-1 - end)
  )
    end++
  const stretch = (sign: Sign, lines: ReadonlyArray<string>): Array<Line> =>
    lines.slice(start, lines.length - end).map((line) => [6, sign, line])
  const sign = before === undefined ? "+" : after === undefined ? "-" : "~"
  return [[4, sign, `${path}:`], ...stretch("-", removed), ...stretch("+", added)]
}

function valueLines(value: unknown): ReadonlyArray<string> {
  if (value === undefined) return []
  if (typeof value === "string" && value.includes("\n")) return value.split("\n")
  const compact = JSON.stringify(value)
  return compact.length <= 80 ? [compact] : JSON.stringify(value, undefined, 2).split("\n")
}
