import type { YAMLException } from "js-yaml"
import { TOO_DEEP } from "../limits.ts"

export const UNRENDERED_TEMPLATE =
  "this looks like a template that has not been rendered ({{ ... }})"

/** Some of js-yaml's reasons quote the text, which may be a password that starts with * or !. */
const REWORDED: ReadonlyArray<readonly [RegExp, string]> = [
  [/^unidentified alias/, "an alias has no anchor; put a value that starts with * in quotes"],
  [/\btag\b/, "a tag is unknown or misused; put a value that starts with ! in quotes"],
  [/maxDepth/, TOO_DEEP],
  [/maxTotalMergeKeys/, "its merge keys (<<) expand to far more data than is written"],
]

function duplicateKey(rest: string): string {
  const key = /^["']?([\w./-]{1,100})["']?\s*:/.exec(rest)?.[1]
  const hint = /^(?:apiVersion|kind|metadata)$/.test(key ?? "") ? "; is a --- line missing?" : ""
  return `${key === undefined ? "a key" : `the key "${key}"`} is written twice${hint}`
}

/** The cause in words that quote no value, and its line, counted from 0. */
export function explainYamlError(
  { reason, mark }: YAMLException,
  text: string,
): { readonly detail: string; readonly line: number } {
  const lines = text.split(/\r\n?|\n/, mark.line + 1)
  // The parser notices a template on its line or on the next one that has content.
  const earlier = lines.slice(0, -1).findLastIndex((line) => line.trim() !== "")
  const template = [mark.line, earlier].find((line) => /^[^"'#]*\{[{%]/.test(lines[line] ?? ""))
  if (reason === "duplicated mapping key") {
    return { detail: duplicateKey(text.slice(mark.position, mark.position + 200)), line: mark.line }
  }
  const reworded = REWORDED.find(([pattern]) => pattern.test(reason))?.[1]
  if (reworded !== undefined) return { detail: reworded, line: mark.line }
  if (template !== undefined) return { detail: UNRENDERED_TEMPLATE, line: template }
  return { detail: `invalid YAML: ${reason}`, line: mark.line }
}
