import { child, int, metaOf, nameOf, specOf, text, type Tree } from "../../server/tree.ts"
import { CLUSTER_ROWS } from "./cluster.ts"
import { columnsJson } from "./columns.generated.ts"
import { NETWORK_ROWS } from "./network.ts"
import { podConditions, podRow } from "./pod.ts"
import { type Column, type Printer, type Rows, since } from "./Printer.ts"
import { STORAGE_ROWS } from "./storage.ts"
import { WORKLOAD_ROWS } from "./workloads.ts"

const COLUMNS = JSON.parse(columnsJson) as Readonly<Record<string, ReadonlyArray<Column>>>
const ROWS: Rows = {
  pods: podRow,
  ...WORKLOAD_ROWS,
  ...NETWORK_ROWS,
  ...STORAGE_ROWS,
  ...CLUSTER_ROWS,
}

const createdAt = (object: Tree): string => text(metaOf(object), "creationTimestamp")

/** What a real server shows of a kind that has no columns of its own, such as a Role. */
const PLAIN: Printer = {
  columns: COLUMNS["roles"] ?? [],
  cells: (object) => [nameOf(object), createdAt(object)],
}

export const NAME_COLUMN = PLAIN.columns[0] as Column
export const CREATED_COLUMN = PLAIN.columns[1] as Column

const column = (name: string, type: string, description: string): Column => ({
  name,
  type,
  format: "",
  description,
  priority: 0,
})

export const SCALE_PRINTER: Printer = {
  columns: [
    { ...NAME_COLUMN, format: "" },
    column("Desired", "integer", "The number of replicas that are wanted."),
    column("Available", "integer", "The number of replicas that there are."),
    column("Age", "string", CREATED_COLUMN.description),
  ],
  cells: (scale, now) => [
    nameOf(scale),
    int(specOf(scale), "replicas"),
    int(child(scale, "status"), "replicas"),
    since(createdAt(scale), now),
  ],
}

export function builtInPrinter(plural: string): Printer {
  const [columns, row] = [COLUMNS[plural], ROWS[plural]]
  if (!Array.isArray(columns) || !row) return PLAIN
  return {
    columns,
    cells: (object, now) =>
      row({
        object,
        name: nameOf(object),
        spec: specOf(object),
        status: child(object, "status"),
        age: since(createdAt(object), now),
        now,
      }),
    conditions: plural === "pods" ? podConditions : undefined,
  }
}
