import { escape as escapeQuery } from "node:querystring"
import type { ApiRequest } from "#core"

/** The server reads an apply's body as YAML, which refuses these or takes them for line breaks. */
const UNSAFE_IN_YAML = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g

const escape = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`

/** JSON that means the same when it is read as YAML. */
export const encodeBody = (body: unknown): string =>
  JSON.stringify(body).replace(UNSAFE_IN_YAML, escape)

export function pathWithQuery({ path, query }: ApiRequest): string {
  let search = ""
  for (const name in query)
    search += `${search ? "&" : "?"}${name}=${escapeQuery(query[name] ?? "")}`
  return path + search
}
