import { readFile } from "node:fs/promises"
import { loadPackage, type OperatorPackage, type RenderOptions } from "kubeplan/kudo"
import { ManifestError } from "kubeplan/manifests"
import { isRecord, type JsonRecord } from "#core"
import { parseYaml } from "#manifests"
import type { Session } from "../../Session.ts"
import type { Flags } from "../../usage/flags.ts"
import { fileError, UsageError } from "../../usage/UsageError.ts"

const API_VERSION = /^(?:[a-z0-9.-]+\/)?v\d+(?:(?:alpha|beta)\d+)?$/

/** A malformed one is not quoted: it may be a bare password. */
function parameterIn(argument: string): [string, string] {
  const at = argument.indexOf("=")
  const [name, value] = [argument.slice(0, at), argument.slice(at + 1)]
  if (at < 1) throw new UsageError({ message: "-p takes KEY=VALUE" })
  if (value !== "") return [name, value]
  // It is usually an unset shell variable.
  throw new UsageError({
    message: `-p ${name}= has no value; an empty one goes in --parameter-file`,
  })
}

async function parametersInFile(file: string): Promise<JsonRecord> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw fileError(file, "read", error)
  })
  const values = parseYaml(bytes, file) ?? {}
  if (isRecord(values)) return values
  throw new ManifestError({
    file,
    detail: "a parameter file must be a YAML map of names to values",
  })
}

function mappingIn(argument: string): [string, string] {
  const [from = "", to = "", ...rest] = argument.split("=")
  if (API_VERSION.test(from) && API_VERSION.test(to) && rest.length === 0) return [from, to]
  const example = "such as policy/v1beta1=policy/v1"
  throw new UsageError({ message: `--map-version takes FROM=TO, ${example}, not "${argument}"` })
}

async function optionsIn(flags: Flags): Promise<RenderOptions> {
  const files = await Promise.all((flags["parameter-file"] ?? []).map(parametersInFile))
  const given = [
    ...files.flatMap((file) => Object.entries(file)),
    ...(flags.parameter ?? []).map(parameterIn),
  ]
  return {
    instance: flags.set ?? "",
    namespace: flags.namespace,
    plan: flags.plan,
    parameters: Object.fromEntries(given),
    mapVersions: Object.fromEntries((flags["map-version"] ?? []).map(mappingIn)),
  }
}

/** Reads all input, before any cluster is asked. */
export async function readArguments({ flags, packagePath = "" }: Session): Promise<{
  readonly operator: OperatorPackage
  readonly options: RenderOptions
}> {
  const options = await optionsIn(flags)
  return { operator: await loadPackage(packagePath, { packages: flags.packages }), options }
}
