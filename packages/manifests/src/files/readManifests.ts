import { createReadStream } from "node:fs"
import { readdir, readFile, stat } from "node:fs/promises"
import { join } from "node:path"
import { getSystemErrorMap } from "node:util"
import { numberAt } from "#core"
import { MAX_INPUT_BYTES, tooLarge } from "../limits.ts"
import { ManifestError } from "../ManifestError.ts"
import { isNamedKustomization, type SourcedObject } from "../objects/extract.ts"
import { collect, type Manifests, sourcedObjects } from "../objects/Manifests.ts"

export interface ReadOptions {
  /** Also reads the folders inside a folder. Default: false. */
  readonly recursive?: boolean | undefined
  /** What the path `-` reads. Default: the process's standard input. */
  readonly stdin?: AsyncIterable<Uint8Array | string> | undefined
}

const STDIN = "<stdin>"
const MANIFEST_NAME = /\.(?:yaml|yml|json)$/

async function orUnreadable<A>(file: string, reading: Promise<A>): Promise<A> {
  try {
    return await reading
  } catch (error) {
    const cause = getSystemErrorMap().get(numberAt(error, "errno") ?? 0)?.[1]
    if (cause === undefined) throw error
    throw new ManifestError({ file, detail: `it cannot be read: ${cause}` })
  }
}

/** In byte order, as kubectl reads them. Links to folders are not followed, so none can loop. */
async function filesInFolder(folder: string, recursive: boolean): Promise<Array<string>> {
  const entries = await orUnreadable(folder, readdir(folder, { withFileTypes: true }))
  entries.sort((left, right) => Buffer.compare(Buffer.from(left.name), Buffer.from(right.name)))
  const files: Array<Array<string>> = []
  for (const entry of entries) {
    const path = join(folder, entry.name)
    if (entry.isDirectory()) files.push(recursive ? await filesInFolder(path, true) : [])
    else if (MANIFEST_NAME.test(entry.name)) files.push([path])
  }
  return files.flat()
}

async function filesAt(path: string, recursive: boolean): Promise<Array<string>> {
  if (path === "-") return [path]
  if (/^https?:\/\//.test(path)) {
    const detail = "URLs are not fetched; download the file, or pipe it to standard input"
    throw new ManifestError({ file: path, detail })
  }
  const stats = await orUnreadable(path, stat(path))
  return stats.isDirectory() ? filesInFolder(path, recursive) : [path]
}

async function drain(
  stream: AsyncIterable<Uint8Array | string>,
  file: string,
  room: number,
): Promise<Uint8Array> {
  const chunks: Array<Uint8Array> = []
  let length = 0
  for await (const chunk of stream) {
    const bytes = typeof chunk === "string" ? Buffer.from(chunk) : chunk
    if ((length += bytes.length) > room) throw tooLarge(file)
    chunks.push(bytes)
  }
  return Buffer.concat(chunks)
}

async function bytesOfFile(file: string, room: number): Promise<Uint8Array> {
  const stats = await stat(file)
  // A pipe has no size to check beforehand.
  if (!stats.isFile()) return drain(createReadStream(file), file, room)
  if (stats.size > room) throw tooLarge(file)
  return readFile(file)
}

/**
 * Reads files, the `.yaml`, `.yml` and `.json` files of folders, and standard input (`-`).
 * Rejects with `ManifestError`.
 */
export async function readManifests(
  paths: string | ReadonlyArray<string>,
  options: ReadOptions = {},
): Promise<Manifests> {
  const entries: Array<Array<SourcedObject>> = []
  let room = MAX_INPUT_BYTES
  let stdinRead = false
  for (const path of [paths].flat()) {
    const files = await filesAt(path, options.recursive ?? false)
    const parsed = new Map<string, Array<SourcedObject>>()
    // A kustomization is read first. Its error tells the user more than that of a patch file beside
    // it.
    for (const found of new Set([...files.filter(isNamedKustomization), ...files])) {
      const piped = found === "-"
      const file = piped ? STDIN : found
      if (piped && stdinRead) throw new ManifestError({ file, detail: "it can be read only once" })
      stdinRead ||= piped
      const bytes = await orUnreadable(
        file,
        piped ? drain(options.stdin ?? process.stdin, file, room) : bytesOfFile(file, room),
      )
      room -= bytes.length
      parsed.set(found, sourcedObjects(bytes, file))
    }
    entries.push(files.flatMap((file) => parsed.get(file) ?? []))
  }
  return collect(entries.flat())
}
