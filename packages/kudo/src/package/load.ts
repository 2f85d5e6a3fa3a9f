import { PackageError } from "../errors.ts"
import { openPath } from "./folder.ts"
import { LIMITS } from "./limits.ts"
import { type ChildTask, isPath, type OperatorPackage, operatorFile } from "./model.ts"
import type { PackageFiles } from "./PackageFiles.ts"
import { type ReadPackage, readPackage } from "./read.ts"
import { findInFolder } from "./repository.ts"

export interface LoadOptions {
  /** A folder of packages and archives, in which children that are named, not given by path, are found. */
  readonly packages?: string | undefined
}

interface Ancestor {
  readonly identity: string
  readonly name: string
}

/** A package and all its descendants, with every problem that stops them from loading. */
export async function readPackageTree(path: string, options: LoadOptions): Promise<ReadPackage> {
  const problems: PackageError[] = []
  let children = 0

  async function read(
    files: PackageFiles,
    above: ReadonlyArray<Ancestor>,
  ): Promise<OperatorPackage> {
    const { operator, problems: own } = await readPackage(files)
    problems.push(...own)
    const line = [...above, { identity: files.identity, name: operator.name }]
    const resolved = new Map<string, OperatorPackage | PackageError>()
    for (const task of operator.tasks.values()) {
      if (task.kind !== "KudoOperator") continue
      if (++children > LIMITS.children || line.length > LIMITS.childDepth) {
        const detail = `child packages exceed the limit of ${LIMITS.children} in all, or of ${LIMITS.childDepth} levels`
        problems.push(new PackageError({ file: operatorFile(files), detail }))
        break
      }
      try {
        resolved.set(task.name, await child(files, task, line))
      } catch (error) {
        if (!(error instanceof PackageError)) throw error
        problems.push(error)
      }
    }
    return { ...operator, children: resolved }
  }

  async function child(parent: PackageFiles, task: ChildTask, line: ReadonlyArray<Ancestor>) {
    const failure = (detail: string): PackageError =>
      new PackageError({ file: operatorFile(parent), detail: `task "${task.name}": ${detail}` })
    let files: PackageFiles | string
    if (/^\w+:\/\//.test(task.package)) files = "packages are not downloaded; give a path or a name"
    else if (isPath(task.package)) files = await parent.open(task.package)
    else if (options.packages !== undefined) files = await findInFolder(options.packages, task)
    else return failure(`finding the package ${task.package} needs a folder of packages`)
    if (typeof files === "string") throw failure(files)
    const { identity } = files
    const cycle = line.slice(line.findIndex((ancestor) => ancestor.identity === identity))
    if (cycle[0]?.identity !== identity) return read(files, line)
    const names = [...cycle, cycle[0]].map(({ name }) => name)
    throw failure(`the packages form a cycle: ${names.join(" -> ")}`)
  }

  return { operator: await read(await openPath(path), []), problems }
}

/** Reads a KUDO package, with its children, from a folder or a `.tgz`. Rejects with `PackageError`. */
export async function loadPackage(
  path: string,
  options: LoadOptions = {},
): Promise<OperatorPackage> {
  const { operator, problems } = await readPackageTree(path, options)
  if (problems[0] !== undefined) throw problems[0]
  return operator
}
