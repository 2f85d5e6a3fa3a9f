import { ManifestError } from "kubeplan/manifests"
import { didYouMean } from "#core"
import { decodeText, parseYaml } from "#manifests"
import { PackageError } from "../errors.ts"
import { Refusal } from "../template/TemplateError.ts"
import { leavesRoot } from "./archive.ts"
import { decodePackage } from "./decode.ts"
import { Fields } from "./Fields.ts"
import { type OperatorPackage, operatorFile, templateFile, templatesOf } from "./model.ts"
import type { PackageFiles } from "./PackageFiles.ts"
import { isVersion } from "./version.ts"

const API_VERSION = "kudo.dev/v1beta1"

export interface ReadPackage {
  readonly operator: OperatorPackage
  /** Each of these stops the package from loading. `verifyPackage` reports them all. */
  readonly problems: ReadonlyArray<PackageError>
}

function reading<A>(file: string, read: () => A): A {
  try {
    return read()
  } catch (error) {
    if (error instanceof Refusal) throw new PackageError({ file, detail: error.message })
    if (!(error instanceof ManifestError)) throw error
    const place = error.line === undefined ? file : `${file}:${error.line}`
    throw new PackageError({ file: place, detail: error.detail })
  }
}

export async function readRootFile(files: PackageFiles, name: string): Promise<Fields> {
  const file = `${files.location}/${name}`
  const bytes = await files.read(name)
  if (bytes === undefined) {
    throw new PackageError({ file: files.location, detail: `a package needs ${name} at its root` })
  }
  const fields = new Fields(
    reading(file, () => parseYaml(bytes, file)),
    file,
  )
  const apiVersion = fields.text("apiVersion") ?? API_VERSION
  if (apiVersion === API_VERSION) return fields
  throw new PackageError({ file, detail: `apiVersion must be ${API_VERSION}, not ${apiVersion}` })
}

function whyAbsent(name: string, present: ReadonlyArray<string>): string {
  if (leavesRoot(name)) return "which leaves the package's templates folder"
  if (present.includes(name)) return 'but only files with ".yaml" in their name are templates'
  return `which is not in templates/${didYouMean(name, present)}`
}

/** One package, without its children. */
export async function readPackage(files: PackageFiles): Promise<ReadPackage> {
  const { location } = files
  const operatorFields = await readRootFile(files, "operator.yaml")
  const paramsFields = await readRootFile(files, "params.yaml")
  const { problems, ...decoded } = reading(`${location}/params.yaml`, () =>
    decodePackage(operatorFields, paramsFields),
  )
  for (const field of ["operatorVersion", "kubernetesVersion"] as const) {
    const version = decoded[field]
    if (!version) problems.push(`${field} is missing`)
    else if (!isVersion(version)) problems.push(`${field} "${version}" is not a version`)
  }

  const users = new Map(
    [...decoded.tasks.values()].flatMap((task) =>
      templatesOf(task).map((name) => [name, `task "${task.name}"`]),
    ),
  )
  if (decoded.namespaceManifest) users.set(decoded.namespaceManifest, "namespaceManifest")
  const present = (await files.listTemplates()).toSorted()
  const templates = new Map<string, string>()
  for (const name of present) {
    // Editors and archivers leave files such as `a.yaml.bak` and `._a.yaml` behind.
    if (!(users.has(name) ? name.includes(".yaml") : /(?:^|\/)[^./][^/]*\.yaml$/.test(name)))
      continue
    const file = templateFile(files, name)
    const bytes = await files.read(`templates/${name}`)
    if (bytes !== undefined)
      templates.set(
        name,
        reading(file, () => decodeText(bytes, file)),
      )
  }
  for (const [name, user] of users) {
    if (!templates.has(name)) problems.push(`${user} names ${name}, ${whyAbsent(name, present)}`)
  }
  return {
    operator: { ...decoded, location, templates, children: new Map() },
    problems: problems.map((detail) => new PackageError({ file: operatorFile(files), detail })),
  }
}
