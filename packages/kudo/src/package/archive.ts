import { posix } from "node:path"
import { gunzipSync } from "node:zlib"
import { PackageError } from "../errors.ts"
import { LIMITS, TOO_LARGE, TOO_MANY_FILES } from "./limits.ts"
import type { PackageFiles } from "./PackageFiles.ts"

type Entries = ReadonlyMap<string, Uint8Array>

/** Shared by an archive and those inside it. */
interface Allowance {
  bytes: number
}

export const leavesRoot = (path: string): boolean =>
  /^(?:\/|[A-Za-z]:[\\/]|\.\.(?:\/|$))/.test(posix.normalize(path.replaceAll("\\", "/")))

function gunzip(bytes: Uint8Array, file: string, allowance: Allowance): Uint8Array {
  try {
    const tar = gunzipSync(bytes, { maxOutputLength: Math.max(allowance.bytes, 1) })
    allowance.bytes -= tar.length
    return tar
  } catch (error) {
    const detail = error instanceof RangeError ? TOO_LARGE : "this is not a whole .tgz archive"
    throw new PackageError({ file, detail })
  }
}

/** In memory: nothing of an archive is ever written to disk. */
async function unpack(tar: Uint8Array, file: string): Promise<Entries> {
  const { createTarDecoder } = await import("modern-tar")
  const entries = new Map<string, Uint8Array>()
  let count = 0
  try {
    const stream = new Blob([tar]).stream().pipeThrough(createTarDecoder({ strict: true }))
    for await (const { header, body } of stream) {
      const { name, type = "file", linkname = "" } = header
      const refuse = (detail: string): PackageError => new PackageError({ file, detail })
      if (++count > LIMITS.files) throw refuse(TOO_MANY_FILES)
      if (leavesRoot(name)) throw refuse(`the entry ${JSON.stringify(name)} leaves the package`)
      const target = type === "symlink" ? posix.join(posix.dirname(name), linkname) : linkname
      if (linkname.startsWith("/") || leavesRoot(target)) {
        throw refuse(`the link ${JSON.stringify(name)} leaves the package`)
      }
      if (type !== "file") await body.cancel()
      else
        entries.set(posix.normalize(name), new Uint8Array(await new Response(body).arrayBuffer()))
    }
  } catch (error) {
    if (error instanceof PackageError) throw error
    throw new PackageError({ file, detail: "this is not a whole .tgz archive" })
  }
  return entries
}

function folderIn(
  entries: Entries,
  folder: string,
  archive: string,
  allowance: Allowance,
): PackageFiles {
  const location = posix.join(archive, folder)
  const templates = `${posix.join(folder, "templates")}/`
  return {
    location,
    identity: location,
    listTemplates: async () =>
      [...entries.keys()]
        .filter((name) => name.startsWith(templates))
        .map((name) => name.slice(templates.length)),
    read: async (path) => entries.get(posix.join(folder, path)),
    open: async (path) => {
      const inner = posix.join(folder, path).replace(/\/$/, "")
      if (posix.isAbsolute(path) || leavesRoot(inner)) {
        throw new PackageError({ file: location, detail: `the path ${path} leaves the archive` })
      }
      const nested = entries.get(inner)
      if (nested === undefined) return folderIn(entries, inner, archive, allowance)
      return openArchive(nested, posix.join(archive, inner), allowance)
    },
  }
}

export async function openArchive(
  bytes: Uint8Array,
  file: string,
  allowance: Allowance = { bytes: LIMITS.bytes },
): Promise<PackageFiles> {
  const entries = await unpack(gunzip(bytes, file, allowance), file)
  // `tar czf x.tgz folder` wraps the package in its folder.
  const wrapped = [...entries.keys()].filter((name) => /^[^/]+\/operator\.yaml$/.test(name))
  const [only] = entries.has("operator.yaml") || wrapped.length > 1 ? [] : wrapped
  return folderIn(entries, only === undefined ? "." : posix.dirname(only), file, allowance)
}
