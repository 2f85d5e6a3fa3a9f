import { isRecord } from "#core"
import { child, own, type Tree } from "../tree.ts"
import { childPath } from "./schema.ts"

export interface Field {
  /** The path in the form that error messages use. */
  readonly path: string
  readonly schema: Tree
}

const STEP = /\.([^.[\]]+)|\['((?:\\.|[^'\\])*)'\]|[^]/g

/** The field that a path such as `.a['b.c']` leads to, or why it leads to none. */
export function fieldAt(root: Tree, jsonPath: string): Field | string {
  let field: Field = { path: "", schema: root }
  for (const { 1: name, 2: quoted, index } of jsonPath.matchAll(STEP)) {
    const key = name ?? quoted?.replace(/\\(.)/g, "$1")
    if (key === undefined)
      return `expected [ or . but got: ${/^[^.[\]]*/.exec(jsonPath.slice(index))?.[0]}`
    const { schema, path } = field
    const below = schema["properties"]
      ? own(child(schema, "properties"), key)
      : schema["additionalProperties"]
    if (!isRecord(below)) return "does not refer to a valid field"
    field = { path: childPath(schema, path, key), schema: below }
  }
  return field
}
