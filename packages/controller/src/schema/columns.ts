import { didYouMean, valueAt } from "#core"
import type { PrinterColumn, StructuralSchema } from "./model.ts"
import { PRESERVES } from "./Node.ts"
import type { Place } from "./Place.ts"

const ofReady = (name: string, field: string): PrinterColumn => ({
  name,
  type: "string",
  jsonPath: `.status.conditions[?(@.type=="Ready")].${field}`,
})

const FIRST = [ofReady("Ready", "status"), ofReady("Reason", "reason")]
const LAST: ReadonlyArray<PrinterColumn> = [
  { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
]

const STEP = /\[[^\]]*\]|\.(?:\\.|[^.[\\])*/g

/** The schema at a path, or `undefined` where the CRD does not say. A misspelt field is refused. */
function schemaAt(
  root: StructuralSchema,
  path: string,
  place: Place,
): StructuralSchema | undefined {
  if (/^\.(?:metadata|kind|apiVersion)\b|\.\.|\.\*|\[['"]/.test(path)) return undefined
  let schema = root
  for (const step of path.match(STEP) ?? []) {
    const name = step.slice(1).replaceAll("\\", "")
    const below = step.startsWith("[")
      ? schema.items
      : (valueAt(schema, "properties", name) ?? schema["additionalProperties"])
    if (below) schema = below as StructuralSchema
    else {
      const hint = didYouMean(name, Object.keys(schema.properties ?? {}))
      if (!schema[PRESERVES]) place.refuse(`the schema has no field ${path}${hint}`)
      return undefined
    }
  }
  return schema
}

function withType(column: PrinterColumn, root: StructuralSchema, place: Place): PrinterColumn {
  const { type, format } = schemaAt(root, column.jsonPath, place) ?? {}
  const own = type === "integer" || type === "number" || type === "boolean" ? type : "string"
  const isTime = format === "date-time" || column.jsonPath.endsWith("Timestamp")
  return { ...column, type: column.type ?? (own === "string" && isTime ? "date" : own) }
}

/** A column of the user's replaces one of ours that has its name. */
export function printerColumns(
  columns: ReadonlyArray<PrinterColumn>,
  root: StructuralSchema,
  place: Place,
): ReadonlyArray<PrinterColumn> {
  const isFree = ({ name }: PrinterColumn): boolean =>
    !columns.some((column) => column.name.toLowerCase() === name.toLowerCase())
  return [
    ...FIRST.filter(isFree),
    ...columns.map((column) => withType(column, root, place.field(column.name))),
    ...LAST.filter(isFree),
  ]
}
