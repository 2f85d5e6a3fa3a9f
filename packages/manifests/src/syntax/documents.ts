import { ManifestError } from "../ManifestError.ts"
import { AliasExpander } from "./aliases.ts"
import { countLineBreaks, decodeText } from "./decode.ts"
import type { Document } from "./Document.ts"
import { readLeadingJson } from "./json.ts"
import { readYaml } from "./yaml.ts"

// Like kubectl, cut at these lines before parsing, so that each piece may be JSON or YAML.
// Files joined with `cat` may carry a byte order mark there.
const SEPARATOR = /(?<=^|[\r\n]\uFEFF?)---[ \t]*(?:#[^\r\n]*)?(?=[\r\n]|$)/

export const UNNAMED_INPUT = "<input>"

/** The documents of a YAML or JSON stream, without the empty ones. Throws `ManifestError`. */
export function parseDocuments(
  input: string | Uint8Array,
  file: string = UNNAMED_INPUT,
): Array<Document> {
  const text = decodeText(input, file)
  const pieces = text.includes("---") ? text.split(SEPARATOR) : [text]
  const aliases = new AliasExpander()
  let line = 1
  return pieces.flatMap((piece, index) => {
    const content = piece.replace(/^([\r\n]+)\uFEFF/, "$1")
    const { documents, rest, restLine } = readLeadingJson(
      content.endsWith("\uFEFF") ? content.slice(0, -1) : content,
      { file, line },
    )
    if (index < pieces.length - 1) line += countLineBreaks(piece)
    const others = /\S/.test(rest) ? readYaml(rest, { file, line: restLine }, aliases) : []
    return documents.concat(others.filter(({ value }) => value !== null && value !== undefined))
  })
}

/** One plain value, or `null` for an empty text. Throws `ManifestError`. */
export function parseYaml(input: string | Uint8Array, file: string = UNNAMED_INPUT): unknown {
  const [first, second] = parseDocuments(input, file)
  if (second === undefined) return first === undefined ? null : first.value
  throw new ManifestError({ file, line: second.line, detail: "only one document is expected" })
}
