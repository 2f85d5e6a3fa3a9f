// The volume sources that Pods and PersistentVolumes share.
import type { Field } from "../../validation/Field.ts"
import { dnsLabel, dnsSubdomain, withoutBacksteps } from "../../validation/names.ts"

export type SourceCheck = (source: Field) => void

/** The real server misspells these names when it reports that a volume has a second source. */
const MISSPELT: Readonly<Record<string, string>> = { cephfs: "cephFS", downwardAPI: "downwarAPI" }

/** Checks the first source in the order of `checks`, and refuses any other. */
export function validateOneSource(
  holder: Field,
  checks: Readonly<Record<string, SourceCheck>>,
): void {
  let found = false
  for (const type in checks) {
    if (!holder.has(type)) continue
    if (found)
      holder.at(MISSPELT[type] ?? type).forbidden("may not specify more than 1 volume type")
    // The server reports the faults of this source under an older name.
    else if (type === "gcePersistentDisk")
      checks[type]?.(holder.at("persistentDisk").holding(holder.get(type)))
    else checks[type]?.(holder.at(type))
    found = true
  }
  if (!found) holder.required("must specify a volume type")
}

export const requiring =
  (...keys: ReadonlyArray<string>): SourceCheck =>
  (source) =>
    source.require(...keys)

export function validateDriverName(driver: Field): void {
  if (!driver.value) driver.required()
  driver.maxLength(63)
  driver.check((name) => dnsSubdomain(name.toLowerCase()))
}

const HOST_PATH_TYPES = [
  "",
  "BlockDevice",
  "CharDevice",
  "Directory",
  "DirectoryOrCreate",
  "File",
  "FileOrCreate",
  "Socket",
]

export const hostPath: SourceCheck = (source) => {
  source.at("path").requiredAs(withoutBacksteps)
  if (source.get("path")) source.at("type").oneOf(HOST_PATH_TYPES)
}

export const nfs: SourceCheck = (source) => {
  source.require("server", "path")
  source.at("path").check((path) => (path.startsWith("/") ? [] : ["must be an absolute path"]))
}

export const disk =
  (id: string): SourceCheck =>
  (source) => {
    source.require(id)
    source.at("partition").between(0, 255)
  }

const ISCSI_NAME =
  /^(?=iqn).*iqn\.\d{4}-\d{2}\.[A-Za-z\d.-]+:[^,;*&$|\s]+$|^eui.[A-Za-z\d]{16}$|^naa.[A-Za-z\d]{32}$/

const iscsiName = (name: string): ReadonlyArray<string> =>
  ISCSI_NAME.test(name) ? [] : ["must be valid format starting with iqn, eui, or naa"]

export const iscsi: SourceCheck = (source) => {
  source.require("targetPortal")
  source.at("iqn").requiredAs(iscsiName)
  source.at("lun").between(0, 255)
  if (source.get("chapAuthDiscovery") || source.get("chapAuthSession")) source.require("secretRef")
  if (source.has("initiatorName"))
    source.at("initiatorname").holding(source.get("initiatorName")).check(iscsiName)
}

export const fc: SourceCheck = (source) => {
  const names = source.at("targetWWNs")
  if (!names.isSet) {
    if (!source.has("wwids"))
      names.required("must specify either targetWWNs or wwids, but not both")
    return
  }
  if (source.has("wwids")) names.invalid("targetWWNs and wwids can not be specified simultaneously")
  if (source.has("lun")) source.at("lun").between(0, 255)
  else source.at("lun").required("lun is required if targetWWNs is specified")
}

export const flocker: SourceCheck = (source) => {
  const [byName, byId] = [source.has("datasetName"), source.has("datasetUUID")]
  if (!byName && !byId) source.required("one of datasetName and datasetUUID is required")
  if (byName && byId)
    source.invalid("datasetName and datasetUUID can not be specified simultaneously")
  source.at("datasetName").check((name) => (name.includes("/") ? ["must not contain '/'"] : []))
}

export const quobyte: SourceCheck = (source) => {
  source.require("registry", "volume")
  const registry = source.filled("registry")
  if (registry && source.at("tenant").text.length > 64) source.at("tenant").required()
  else if (registry?.text.split(",").some((pair) => !/^(\[[^[\]]*\]|[^:[\]]*):[^:]*$/.test(pair)))
    registry.invalid("must be a host:port pair or multiple pairs separated by commas")
}

export const flexVolume: SourceCheck = (source) => {
  source.require("driver")
  for (const option of source.entries("options")) {
    if (/^([^/]*\.)?(kubernetes|k8s)\.io(\/|$)/i.test(option.name))
      option.holding(option.name).invalid("kubernetes.io and k8s.io namespaces are reserved")
  }
}

export const azureDisk: SourceCheck = (source) => {
  source.require("diskName", "diskURI")
  source.at("cachingMode").oneOf(["None", "ReadOnly", "ReadWrite"])
  source.at("kind").oneOf(["Dedicated", "Managed", "Shared"])
  const start = source.get("kind") === "Managed" ? "/subscriptions/" : "https://"
  if (!source.at("diskURI").text.startsWith(start))
    source.at("diskURI").unsupported([`${start}...`])
}

export const storageos: SourceCheck = (source) => {
  source.at("volumeName").requiredAs(dnsLabel)
  source.filled("volumeNamespace")?.check(dnsLabel)
}

/** Adds to a check that the source's `secretRef`, if it has one, has these fields. */
export const withSecret =
  (check: SourceCheck, ...keys: ReadonlyArray<string>): SourceCheck =>
  (source) => {
    check(source)
    source.given("secretRef")?.require(...keys)
  }
