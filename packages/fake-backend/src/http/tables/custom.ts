import { type JsonValue, query } from "jsonpath-rfc9535"
import { int, items, metaOf, text, type Tree } from "../../server/tree.ts"
import { CREATED_COLUMN, NAME_COLUMN } from "./builtIn.ts"
import { type Cell, type Column, type Printer, since } from "./Printer.ts"

const AGE = {
  name: "Age",
  type: "date",
  description: CREATED_COLUMN.description,
  jsonPath: ".metadata.creationTimestamp",
}

/**
 * Matches a name after one or two dots. It also matches quoted text and decimals, so that their
 * dots are left alone.
 */
const TOKEN = /"[^"]*"|'[^']*'|(?<=[=<>]\s{0,9})-?\d+\.\d+|(\.\.?)((?:\\.|[^\s.[\]()=!<>,*@$\\])+)/g

/**
 * Converts a Kubernetes JSONPath, whose names may hold dashes, slashes and escaped dots, to a
 * standard one.
 */
const standardPath = (path: string): string =>
  `$${path}`.replace(TOKEN, (token, dots?: string, name?: string) =>
    name ? `${dots === ".." ? dots : ""}[${JSON.stringify(name.replace(/\\(.)/g, "$1"))}]` : token,
  )

function firstMatch(object: Tree, path: string): unknown {
  try {
    return query(object as JsonValue, path)[0]
  } catch {
    // A real server also leaves the cell empty when it cannot follow the path.
    return undefined
  }
}

/** Go writes the keys of a map in order. */
const sortedJson = (value: unknown): string =>
  JSON.stringify(value, (_key, inner: unknown) =>
    typeof inner === "object" && inner !== null && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([left], [right]) => (left < right ? -1 : 1)))
      : inner,
  )

/** A value of another type than the column's is left out, except in a column of text. */
function cellOf(type: string, value: unknown, now: number): Cell {
  if (value === null && type === "string") return "<no value>"
  if (value === undefined || value === null) return null
  if (type === "string") return typeof value === "string" ? value : sortedJson(value)
  if (type === "date") return typeof value === "string" ? since(value, now) : null
  if (type === "boolean") return typeof value === "boolean" ? value : null
  if (typeof value !== "number") return null
  return type === "integer" ? Math.trunc(value) : value
}

const columnOf = (given: Tree): Column => ({
  name: text(given, "name"),
  type: text(given, "type"),
  format: text(given, "format"),
  description:
    text(given, "description") ||
    `Custom resource definition column (in JSONPath format): ${text(given, "jsonPath")}`,
  priority: int(given, "priority"),
})

/** The printer columns of one version of a CRD. */
export function customPrinter(version: Tree): Printer {
  const given = items(version, "additionalPrinterColumns")
  const columns = given.length > 0 ? given : [AGE]
  const sources = columns.map(
    (one) => [text(one, "type"), standardPath(text(one, "jsonPath"))] as const,
  )
  return {
    columns: [NAME_COLUMN, ...columns.map(columnOf)],
    cells: (object, now) => [
      text(metaOf(object), "name"),
      ...sources.map(([type, path]) => cellOf(type, firstMatch(object, path), now)),
    ],
  }
}
