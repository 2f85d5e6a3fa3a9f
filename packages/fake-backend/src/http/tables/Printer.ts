import { child, items, metaOf, text, type Tree } from "../../server/tree.ts"

export type Cell = string | number | boolean | null

export interface Column {
  readonly name: string
  readonly type: string
  readonly format: string
  readonly description: string
  /** kubectl shows a column above 0 only with `-o wide`. */
  readonly priority: number
}

/** How the objects of one resource become rows. `now` is in milliseconds. */
export interface Printer {
  readonly columns: ReadonlyArray<Column>
  readonly cells: (object: Tree, now: number) => ReadonlyArray<Cell>
  readonly conditions?: ((object: Tree) => ReadonlyArray<Tree> | undefined) | undefined
}

/** An object, with the parts that most columns are made from. */
export interface Subject {
  readonly object: Tree
  readonly name: string
  readonly spec: Tree
  readonly status: Tree
  readonly age: string
  readonly now: number
}

/** The cells of each built-in resource, by its plural, in the order of the generated columns. */
export type Rows = Readonly<Record<string, (subject: Subject) => ReadonlyArray<Cell>>>

export const NONE = "<none>"
export const UNSET = "<unset>"
export const UNKNOWN = "<unknown>"

const UNITS = { s: 1, m: 60, h: 3600, d: 86_400, y: 31_536_000 }
type Unit = keyof typeof UNITS

/** A duration below each limit, in seconds, is written in the units beside that limit. */
const PRECISIONS: ReadonlyArray<readonly [number, Unit, Unit?]> = [
  [2 * UNITS.m, "s"],
  [10 * UNITS.m, "m", "s"],
  [3 * UNITS.h, "m"],
  [8 * UNITS.h, "h", "m"],
  [2 * UNITS.d, "h"],
  [8 * UNITS.d, "d", "h"],
  [2 * UNITS.y, "d"],
  [8 * UNITS.y, "y", "d"],
]

export function humanDuration(milliseconds: number): string {
  const signed = Math.trunc(milliseconds / 1000)
  if (!(signed >= -1)) return "<invalid>"
  const seconds = Math.max(signed, 0)
  const [, large = "y", small] = PRECISIONS.find(([limit]) => seconds < limit) ?? []
  const rest = small ? Math.floor((seconds % UNITS[large]) / UNITS[small]) : 0
  return `${Math.floor(seconds / UNITS[large])}${large}${rest ? `${rest}${small}` : ""}`
}

export const since = (time: string, now: number): string =>
  time ? humanDuration(now - Date.parse(time)) : UNKNOWN

/** Formats a number or a non-empty string. Any other value gives the stand-in. */
export const orElse = (value: unknown, standIn: string): string =>
  typeof value === "number" || (typeof value === "string" && value) ? String(value) : standIn

export const pluck = (list: ReadonlyArray<Tree>, key: string): ReadonlyArray<string> =>
  list.map((item) => text(item, key))

export const formatLabels = (labels: Tree): string =>
  Object.keys(labels)
    .sort()
    .map((key) => `${key}=${text(labels, key)}`)
    .join(",") || NONE

/** Lists the first three items, and says how many more there are. */
export const abridged = (list: ReadonlyArray<string>): string =>
  list.slice(0, 3).join(",") + (list.length > 3 ? ` + ${list.length - 3} more...` : "")

export const conditionIn = (status: Tree, type: string): Tree | undefined =>
  items(status, "conditions").find((condition) => condition["type"] === type)

export const holds = (status: Tree, type: string): boolean =>
  conditionIn(status, type)?.["status"] === "True"

export const isTerminating = (object: Tree): boolean => "deletionTimestamp" in metaOf(object)

export const annotationOf = (object: Tree, key: string): string =>
  text(child(metaOf(object), "annotations"), key)
