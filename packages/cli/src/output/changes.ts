import type { Change } from "kubeplan"
import { describeRef } from "#core"
import { withFlags } from "./flags.ts"
import type { Colour, Line } from "./Terminal.ts"

const COLOURS: Readonly<Record<Change["action"], Colour | undefined>> = {
  created: "green",
  configured: "yellow",
  replaced: "yellow",
  deleted: "red",
  unchanged: "dim",
  absent: "dim",
  skipped: undefined,
}

const changeLine = (change: Change): Line => ({
  text: `${describeRef(change)} ${change.action}${change.reason ? ` (${withFlags(change.reason)})` : ""}`,
  colour: COLOURS[change.action],
})

/** `2 created, 1 unchanged`. */
export function tally(changes: Iterable<Change>): string {
  const counts = new Map(Object.keys(COLOURS).map((action) => [action, 0]))
  for (const { action } of changes) counts.set(action, (counts.get(action) ?? 0) + 1)
  return [...counts].flatMap(([action, count]) => (count ? [`${count} ${action}`] : [])).join(", ")
}

export const changeLines = (changes: ReadonlyArray<Change>): Array<Line> =>
  changes.length > 1 ? [...changes.map(changeLine), tally(changes)] : changes.map(changeLine)
