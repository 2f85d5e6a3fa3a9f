import { type Field, repeats } from "../../validation/Field.ts"
import { checkClaimMetadata } from "../../validation/metadata.ts"
import { dnsLabel, dnsSubdomain, type NameRule, relativePath } from "../../validation/names.ts"
import { validateClaimSpec } from "../storage/claim.ts"
import * as sources from "../storage/sources.ts"
import { validateFieldRef, validateResourceFieldRef } from "./environment.ts"

const { requiring, withSecret } = sources

/** The kubelet keeps its own files under names that start with two dots. */
const filePath: NameRule = (path) =>
  /^\.\.(?!\/)/.test(path)
    ? [...relativePath(path), "must not start with '..'"]
    : relativePath(path)

function validateMode(mode: Field | undefined): void {
  if (mode && (mode.int < 0 || mode.int > 0o777))
    mode.invalid("must be a number between 0 and 0777 (octal), both inclusive")
}

function validateFile(file: Field): void {
  file.at("path").requiredAs(filePath)
  validateMode(file.given("mode"))
}

const withKeys =
  (name: string): sources.SourceCheck =>
  (source) => {
    source.require(name)
    validateMode(source.given("defaultMode"))
    for (const item of source.items("items")) {
      item.require("key")
      validateFile(item)
    }
  }

const FILE_FIELDS = ["annotations", "labels", "name", "namespace", "uid"].map(
  (key) => `metadata.${key}`,
)

const downwardAPI: sources.SourceCheck = (source) => {
  validateMode(source.given("defaultMode"))
  for (const { value } of source.items("items")) {
    const file = source.holding(value)
    const [field, resource] = [file.given("fieldRef"), file.given("resourceFieldRef")]
    validateFile(file)
    if (field) validateFieldRef(field, FILE_FIELDS)
    else if (resource) validateResourceFieldRef(resource, { needsContainer: true })
    else file.required("one of fieldRef and resourceFieldRef is required")
    if (field && resource)
      file.invalid("fieldRef and resourceFieldRef can not be specified simultaneously")
  }
}

const PROJECTIONS = { secret: withKeys("name"), configMap: withKeys("name"), downwardAPI }

const projected: sources.SourceCheck = (volume) => {
  validateMode(volume.given("defaultMode"))
  const paths: Array<Field> = []
  for (const source of volume.items("sources")) {
    for (const [type, check] of Object.entries(PROJECTIONS)) {
      if (source.has(type)) check(source.at(type))
      paths.push(
        ...source
          .at(type)
          .items("items")
          .flatMap((item) => item.filled("path") ?? []),
      )
    }
    const token = source.given("serviceAccountToken")
    if (token) {
      const seconds = token.at("expirationSeconds")
      if (seconds.int < 600) seconds.invalid("may not specify a duration less than 10 minutes")
      if (seconds.int > 2 ** 32)
        seconds.invalid("may not specify a duration larger than 2^32 seconds")
      volume.at("path").holding(token.get("path")).requiredAs(filePath)
    }
    if (Object.keys(source.tree).length > 1)
      source.forbidden("may not specify more than 1 volume type per source")
  }
  for (const { text } of repeats(paths)) volume.holding(text).invalid("conflicting duplicate paths")
}

const ephemeral: sources.SourceCheck = (source) => {
  const template = source.at("volumeClaimTemplate")
  if (!template.isSet) return template.required()
  checkClaimMetadata(template.at("metadata"))
  validateClaimSpec(template.at("spec"))
}

/** In the order in which the server looks at them. */
const SOURCES: Readonly<Record<string, sources.SourceCheck>> = {
  emptyDir: (source) => {
    if (source.at("sizeLimit").text.startsWith("-"))
      source.at("sizeLimit").forbidden("SizeLimit field must be a valid resource quantity")
  },
  hostPath: sources.hostPath,
  gitRepo: (source) => {
    source.require("repository")
    source.at("directory").check(relativePath)
  },
  gcePersistentDisk: sources.disk("pdName"),
  awsElasticBlockStore: sources.disk("volumeID"),
  secret: withKeys("secretName"),
  nfs: sources.nfs,
  iscsi: sources.iscsi,
  glusterfs: requiring("endpoints", "path"),
  flocker: sources.flocker,
  persistentVolumeClaim: requiring("claimName"),
  rbd: requiring("monitors", "image"),
  cinder: withSecret(requiring("volumeID"), "name"),
  cephfs: requiring("monitors"),
  quobyte: sources.quobyte,
  downwardAPI,
  fc: sources.fc,
  flexVolume: sources.flexVolume,
  configMap: withKeys("name"),
  azureFile: requiring("secretName", "shareName"),
  vsphereVolume: requiring("volumePath"),
  photonPersistentDisk: requiring("pdID"),
  portworxVolume: requiring("volumeID"),
  azureDisk: sources.azureDisk,
  storageos: withSecret(sources.storageos, "name"),
  projected,
  scaleIO: requiring("gateway", "system", "volumeName"),
  csi: (source) => {
    sources.validateDriverName(source.at("driver"))
    const secret = source.given("nodePublishSecretRef")
    secret?.require("name")
    if (secret?.get("name")) source.at("name").holding(secret.get("name")).check(dnsSubdomain)
  },
  ephemeral,
  image: (source) => source.given("pullPolicy")?.oneOf(["Always", "IfNotPresent", "Never"]),
}

export type Volumes = ReadonlyMap<string, Field>

/** Validates the volumes, and returns the valid ones by name. `podName` is empty for a template. */
export function validateVolumes(volumes: ReadonlyArray<Field>, podName: string): Volumes {
  const sound = new Map<string, Field>()
  const claimOf = (volume: Field): string => `${podName}-${volume.at("name").text}`
  const generated = new Set(volumes.filter((one) => podName && one.has("ephemeral")).map(claimOf))
  for (const volume of volumes) {
    const name = volume.at("name")
    const isSound = volume.passes(() => {
      sources.validateOneSource(volume, SOURCES)
      name.requiredAs(dnsLabel)
      if (sound.has(name.text)) name.duplicate()
      if (podName && name.text && volume.has("ephemeral"))
        name.check(() => dnsSubdomain(claimOf(volume)))
      const target = volume.given("iscsi")
      if (
        target?.has("initiatorName") &&
        name.text.length + target.at("targetPortal").text.length > 63
      )
        name.invalid(
          "Total length of <volume name>:<iscsi.targetPortal> must be under 64 characters",
        )
    })
    if (isSound) sound.set(name.text, volume)
    const claim = volume.given("persistentVolumeClaim")?.at("claimName")
    if (claim && generated.has(claim.text))
      claim.invalid("must not reference a PVC that gets created for an ephemeral volume")
  }
  return sound
}
