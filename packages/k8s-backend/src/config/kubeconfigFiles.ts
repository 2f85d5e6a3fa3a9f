import { DEFAULT_SCHEMA, loadAll, Type, YAMLException } from "js-yaml"
import { isRecord, mishapNear } from "#core"
import { Entry } from "./Entry.ts"
import { KubeconfigError } from "./errors.ts"
import { readText } from "./readText.ts"

/** Several files as one: the first to set the current context, or to define a name, wins. */
export interface Kubeconfig {
  readonly files: ReadonlyArray<string>
  readonly currentContext: string | undefined
  readonly entries: Readonly<Record<Section, ReadonlyMap<string, Entry>>>
}

export type Section = "cluster" | "user" | "context"

/** No field of a kubeconfig is a date, so what looks like one is text. */
const schema = DEFAULT_SCHEMA.extend({
  implicit: [new Type("tag:yaml.org,2002:timestamp", { kind: "scalar", resolve: () => false })],
})

function readIfPresent(file: string): string | undefined {
  try {
    return readText(file)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === "ENOENT" || code === "ENOTDIR") return undefined
    throw new KubeconfigError({ file, detail: `cannot be read (${code})` })
  }
}

/**
 * Describes a YAML error in our own words, since the parser's message may quote a token from the
 * file.
 */
function whereAndWhy(error: unknown, text: string): string {
  if (!(error instanceof YAMLException) || !error.mark) return ""
  const mishap = mishapNear(text, error.mark.line)
  const cause = mishap?.detail ?? (error.reason.startsWith("tab ") ? error.reason : undefined)
  return ` (line ${(mishap ?? error.mark).line + 1})${cause ? `: ${cause}` : ""}`
}

function parse(file: string, text: string): Entry {
  let document: unknown
  try {
    // Like kubectl, read the first document only.
    document = loadAll(text, null, { json: true, schema })[0] ?? {}
  } catch (error) {
    throw new KubeconfigError({ file, detail: `is not valid YAML${whereAndWhy(error, text)}` })
  }
  if (!isRecord(document)) throw new KubeconfigError({ file, detail: "is not a kubeconfig" })
  return new Entry(file, "kubeconfig", document)
}

function merge(documents: ReadonlyArray<Entry>, section: Section): ReadonlyMap<string, Entry> {
  const entries = new Map<string, Entry>()
  for (const item of documents.flatMap((document) => document.children(`${section}s`))) {
    const name = item.text("name") ?? ""
    if (entries.has(name)) continue
    const fields = item.child(section)?.fields ?? {}
    entries.set(name, new Entry(item.file, `${section} "${name}"`, fields))
  }
  return entries
}

export function readKubeconfig(
  files: ReadonlyArray<string>,
  { mustExist }: { readonly mustExist: boolean },
): Kubeconfig {
  const documents = files.flatMap((file) => {
    const text = readIfPresent(file)
    if (text !== undefined) return [parse(file, text)]
    if (mustExist) throw new KubeconfigError({ file, detail: "does not exist" })
    return []
  })
  return {
    files,
    currentContext: documents.map((document) => document.text("current-context")).find(Boolean),
    entries: {
      cluster: merge(documents, "cluster"),
      user: merge(documents, "user"),
      context: merge(documents, "context"),
    },
  }
}
