import type { YAMLException } from "js-yaml"
import { type Explanation, mishapNear } from "#core"
import { TOO_DEEP } from "../limits.ts"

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

/** The cause in words that quote no value. */
export function explainYamlError({ reason, mark }: YAMLException, text: string): Explanation {
  if (reason === "duplicated mapping key") {
    return { detail: duplicateKey(text.slice(mark.position, mark.position + 200)), line: mark.line }
  }
  const reworded = REWORDED.find(([pattern]) => pattern.test(reason))?.[1]
  if (reworded !== undefined) return { detail: reworded, line: mark.line }
  return mishapNear(text, mark.line) ?? { detail: `invalid YAML: ${reason}`, line: mark.line }
}
