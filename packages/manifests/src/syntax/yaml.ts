import { dump, loadAll, type LoadOptions, YAMLException } from "js-yaml"
import { arrayAt } from "#core"
import { MAX_DEPTH } from "../limits.ts"
import { ManifestError, type Source } from "../ManifestError.ts"
import type { AliasExpander } from "./aliases.ts"
import { type Document, Refusal } from "./Document.ts"
import { NodeTracker } from "./NodeTracker.ts"
import { readingSchema, writingSchema } from "./scalars.ts"
import { explainYamlError } from "./yamlErrors.ts"

const PARSER_LIMITS = { maxDepth: MAX_DEPTH, maxTotalMergeKeys: 1_000_000 }

/** Reads a piece of text that begins at `start`. */
export function readYaml(text: string, start: Source, aliases: AliasExpander): Array<Document> {
  const tracker = new NodeTracker()

  function located<A>(lineOfRefusal: () => number, read: () => A): A {
    try {
      return read()
    } catch (error) {
      if (!(error instanceof Refusal || error instanceof YAMLException)) throw error
      const { detail, line } =
        error instanceof Refusal
          ? { detail: error.message, line: lineOfRefusal() }
          : explainYamlError(error, text)
      throw new ManifestError({ file: start.file, line: start.line + line, detail })
    }
  }

  const options: LoadOptions = {
    schema: readingSchema,
    listener: tracker.listener,
    ...PARSER_LIMITS,
  }
  const values = located(
    () => tracker.currentLine,
    () => loadAll(text, null, options),
  )
  return values.map((value, index) => {
    const line = tracker.documentLines[index] ?? 0
    const expand = (): unknown => aliases.expand(value, index === 0 ? text.length : 0)
    return {
      value: tracker.hasAnchors ? located(() => line, expand) : value,
      line: start.line + line,
      itemLines: arrayAt(value, "items").map(
        (item) => start.line + (tracker.lineOf.get(item) ?? line),
      ),
    }
  })
}

/** YAML that kubectl and `parseYaml` read back as the same value. Lines are never folded. */
export function dumpYaml(value: unknown, options: { readonly sortKeys?: boolean } = {}): string {
  const { sortKeys = false } = options
  return dump(value, { schema: writingSchema, lineWidth: -1, noRefs: true, sortKeys })
}
