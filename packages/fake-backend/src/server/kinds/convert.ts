import { notModelled } from "../rest/ApiError.ts"
import type { Resource } from "../rest/Call.ts"
import { text, type Tree } from "../tree.ts"

/** A built-in object under another version, which works where the two have the same fields. */
export function convertBuiltIn(stored: Tree, to: Resource): Tree {
  const lost: Array<string> = []
  const converted = to.decode({ ...stored, apiVersion: to.apiVersion }, lost)
  if (lost.length === 0) return converted
  const from = text(stored, "apiVersion")
  throw notModelled(`the conversion of a ${to.kind} from ${from} to ${to.apiVersion}; use ${from}`)
}
