import { readdir, readFile, realpath, stat } from "node:fs/promises"
import { isAbsolute, join, relative } from "node:path"
import { stringAt } from "#core"
import { PackageError } from "../errors.ts"
import { leavesRoot, openArchive } from "./archive.ts"
import { LIMITS, TOO_LARGE, TOO_MANY_FILES } from "./limits.ts"
import type { PackageFiles } from "./PackageFiles.ts"

/** `undefined` when the file is absent. Any other failure is an error that names the file. */
export async function ifPresent<A>(file: string, access: Promise<A>): Promise<A | undefined> {
  try {
    return await access
  } catch (error) {
    const code = stringAt(error, "code")
    if (code === "ENOENT" || code === "ENOTDIR") return undefined
    throw new PackageError({ file, detail: `it cannot be read (${code ?? String(error)})` })
  }
}

function openFolder(location: string, root: string): PackageFiles {
  let bytes = 0
  let files = 0

  async function locate(path: string) {
    const file = join(location, path)
    const real = await ifPresent(file, realpath(join(root, path)))
    if (real === undefined) return undefined
    if (leavesRoot(relative(root, real))) {
      throw new PackageError({ file, detail: "this link leaves the package" })
    }
    const stats = await ifPresent(file, stat(real))
    return stats && { file, real, stats }
  }

  async function list(path: string, above: ReadonlyArray<string>): Promise<string[]> {
    if (++files > LIMITS.files) throw new PackageError({ file: location, detail: TOO_MANY_FILES })
    const found = await locate(path)
    if (found === undefined) return []
    if (!found.stats.isDirectory()) return above.length > 0 ? [path] : []
    if (above.includes(found.real)) {
      throw new PackageError({ file: found.file, detail: "this link leads back to its own folder" })
    }
    const paths: string[] = []
    for (const name of (await ifPresent(found.file, readdir(found.real))) ?? []) {
      paths.push(...(await list(`${path}/${name}`, [...above, found.real])))
    }
    return paths
  }

  return {
    location,
    identity: root,
    listTemplates: async () =>
      (await list("templates", [])).map((path) => path.slice("templates/".length)),
    read: async (path) => {
      const found = await locate(path)
      if (found === undefined) return undefined
      const { file, real, stats } = found
      if (!stats.isFile()) throw new PackageError({ file, detail: "this is not a regular file" })
      if ((bytes += stats.size) > LIMITS.bytes) throw new PackageError({ file, detail: TOO_LARGE })
      return ifPresent(file, readFile(real))
    },
    open: (path) => openPath(isAbsolute(path) ? path : join(location, path)),
  }
}

/** A folder, or an archive. */
export async function openPath(path: string): Promise<PackageFiles> {
  const file = path.replace(/(?<=.)[\\/]+$/, "")
  const refuse = (detail: string): PackageError => new PackageError({ file, detail })
  if (/^\w+:\/\//.test(path))
    throw refuse("packages are not downloaded; give a folder or .tgz file")
  const real = await ifPresent(file, realpath(path))
  const stats = real === undefined ? undefined : await ifPresent(file, stat(real))
  if (real === undefined || stats === undefined) throw refuse("there is no such folder or file")
  if (stats.isDirectory()) return openFolder(file, real)
  if (!stats.isFile() || /\.ya?ml$/.test(file)) {
    throw refuse("a package is a folder that holds operator.yaml, or a .tgz archive of one")
  }
  if (stats.size > LIMITS.bytes) throw refuse(TOO_LARGE)
  return openArchive((await ifPresent(file, readFile(real))) ?? new Uint8Array(), file)
}
