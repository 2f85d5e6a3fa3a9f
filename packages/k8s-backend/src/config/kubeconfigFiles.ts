import { readFileSync } from "node:fs"
import { load, YAMLException } from "js-yaml"
import { isRecord } from "#core"
import { Entry } from "./Entry.ts"
import { KubeconfigError } from "./errors.ts"

/** Several files as one: the first to set the current context, or to define a name, wins. */
export interface Kubeconfig {
  readonly files: ReadonlyArray<string>
  readonly currentContext: string | undefined
  readonly entries: Readonly<Record<Section, ReadonlyMap<string, Entry>>>
}

export type Section = "cluster" | "user" | "context"

function readText(file: string): string | undefined {
  try {
    const bytes = readFileSync(file)
    // Windows PowerShell redirects output as UTF-16.
    return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8")
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === "ENOENT" || code === "ENOTDIR") return undefined
    throw new KubeconfigError({ file, detail: `cannot be read (${code})` })
  }
}

function parse(file: string, text: string): Entry {
  let document: unknown
  try {
    document = load(text, { json: true }) ?? {}
  } catch (error) {
    // The parser's own message quotes the lines around the fault.
    const line = error instanceof YAMLException && error.mark ? error.mark.line + 1 : undefined
    throw new KubeconfigError({ file, detail: `is not valid YAML${line ? ` (line ${line})` : ""}` })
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
    const text = readText(file)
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
