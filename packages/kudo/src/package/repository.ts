import { readdir } from "node:fs/promises"
import { join } from "node:path"
import { PackageError } from "../errors.ts"
import { ifPresent, openPath } from "./folder.ts"
import type { ChildTask } from "./model.ts"
import type { PackageFiles } from "./PackageFiles.ts"
import { readRootFile } from "./read.ts"
import { compareVersions } from "./version.ts"

/** Enough for `NAME/VERSION/operator`. */
const DEEPEST = 3

async function candidatesIn(folder: string, name: string, depth = 0): Promise<string[]> {
  const entries = await ifPresent(folder, readdir(folder, { withFileTypes: true }))
  if (entries === undefined && depth === 0) {
    throw new PackageError({ file: folder, detail: "there is no such folder of packages" })
  }
  if (entries?.some((entry) => entry.name === "operator.yaml")) return [folder]
  const found: string[] = []
  for (const entry of entries ?? []) {
    const path = join(folder, entry.name)
    if (entry.name.endsWith(".tgz") && entry.name.startsWith(name)) found.push(path)
    else if (!entry.isFile() && !entry.name.startsWith(".") && depth < DEEPEST) {
      found.push(...(await candidatesIn(path, name, depth + 1)))
    }
  }
  return found.sort()
}

/** The highest appVersion, then operatorVersion, that the task's pins allow; or why there is none. */
export async function findInFolder(
  folder: string,
  task: ChildTask,
): Promise<PackageFiles | string> {
  const versions = []
  const unreadable: string[] = []
  for (const path of await candidatesIn(folder, task.package)) {
    try {
      const files = await openPath(path)
      const fields = await readRootFile(files, "operator.yaml")
      if (fields.text("name") !== task.package) continue
      const [operator, app] = [fields.text("operatorVersion"), fields.text("appVersion")]
      versions.push({ files, operator: operator ?? "", app: app ?? "" })
    } catch (error) {
      // A broken neighbour must not stop the search, unless it may be the package that is wanted.
      if (!(error instanceof PackageError) || path.slice(folder.length).includes(task.package))
        throw error
      unreadable.push(path)
    }
  }
  const allows = (pin: string | undefined, version: string): boolean =>
    pin === undefined || compareVersions(pin, version) === 0
  const [best] = versions
    .filter(
      ({ operator, app }) => allows(task.operatorVersion, operator) && allows(task.appVersion, app),
    )
    .sort((a, b) => compareVersions(b.app, a.app) || compareVersions(b.operator, a.operator))
  if (best !== undefined) return best.files

  const label = (operator?: string, app?: string): string =>
    [task.package, operator, app && `(app ${app})`].filter(Boolean).join(" ")
  const others = versions.map(({ operator, app }) => label(operator, app)).join(", ")
  return [
    `${label(task.operatorVersion, task.appVersion)} is not in ${folder}`,
    ...(others ? [`it has ${others}`] : []),
    ...unreadable.map((path) => `${path} could not be read`),
  ].join("; ")
}
