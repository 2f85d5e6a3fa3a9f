import { child, int, items, metaOf, optional, specOf, text, texts, type Tree } from "../../tree.ts"
import { validateAnnotations, validateLabels, validateSelector } from "../../validation/metadata.ts"
import { dnsLabel, dnsSubdomain, labelValue, qualifiedName } from "../../validation/names.ts"
import type { Problems } from "../../validation/Problems.ts"
import {
  validateContainer,
  validateRelativePath,
  validateSecurityContext,
  validateUnion,
} from "./validateContainer.ts"

/** The common sources in the order in which the server looks at them, with what each must name. */
const VOLUME_SOURCES: Readonly<Record<string, ReadonlyArray<string>>> = {
  emptyDir: [],
  hostPath: ["path"],
  secret: ["secretName"],
  nfs: ["server", "path"],
  persistentVolumeClaim: ["claimName"],
  downwardAPI: [],
  configMap: ["name"],
  projected: [],
  csi: ["driver"],
  ephemeral: ["volumeClaimTemplate"],
}

function validateProjection(problems: Problems, path: string, index: number, source: Tree): void {
  const at = `${path}.sources[${index}]`
  if (child(source, "serviceAccountToken")["path"] === "") problems.required(`${path}.path`)
  for (const type of ["secret", "configMap"]) {
    if (source[type] && !child(source, type)["name"]) problems.required(`${at}.${type}.name`)
  }
  for (const file of items(child(source, "downwardAPI"), "items")) {
    if (!file["path"]) problems.required(`${at}.downwardAPI.path`)
    if (child(file, "fieldRef")["fieldPath"] === "")
      problems.required(`${at}.downwardAPI.fieldRef.fieldPath`)
    if (file["fieldRef"] || file["resourceFieldRef"]) continue
    problems.required(`${at}.downwardAPI`, "one of fieldRef and resourceFieldRef is required")
  }
}

function validateVolumeSource(problems: Problems, path: string, volume: Tree): void {
  const types = Object.keys(VOLUME_SOURCES)
  validateUnion(problems, path, volume, types, "volume")
  const type = types.find((one) => volume[one]) ?? ""
  const [source, at] = [child(volume, type), `${path}.${type}`]
  for (const key of VOLUME_SOURCES[type] ?? []) if (!source[key]) problems.required(`${at}.${key}`)
  const mode = int(source, "defaultMode")
  if (mode < 0 || mode > 0o777) {
    problems.invalid(
      `${at}.defaultMode`,
      mode,
      "must be a number between 0 and 0777 (octal), both inclusive",
    )
  }
  items(source, "sources").forEach((one, index) => validateProjection(problems, at, index, one))
  if (type !== "secret" && type !== "configMap") return
  items(source, "items").forEach((item, index) => {
    for (const key of ["key", "path"])
      if (!item[key]) problems.required(`${at}.items[${index}].${key}`)
    validateRelativePath(problems, `${at}.items[${index}].path`, text(item, "path"))
  })
}

/** Gives the names of the sound ones. */
function validateVolumes(
  problems: Problems,
  path: string,
  volumes: ReadonlyArray<Tree>,
): Set<string> {
  const names = new Set<string>()
  volumes.forEach((volume, index) => {
    const [at, name, before] = [`${path}[${index}]`, text(volume, "name"), problems.all.length]
    validateVolumeSource(problems, at, volume)
    problems.requiredAs(`${at}.name`, name, dnsLabel)
    if (names.has(name)) problems.duplicate(`${at}.name`, name)
    if (problems.all.length === before) names.add(name)
  })
  return names
}

function validateTolerations(
  problems: Problems,
  path: string,
  tolerations: ReadonlyArray<Tree>,
): void {
  tolerations.forEach((toleration, index) => {
    const at = `${path}[${index}]`
    const { key, operator = "Equal", effect, tolerationSeconds } = toleration
    if (key) problems.check(`${at}.key`, text(toleration, "key"), qualifiedName)
    else if (operator !== "Exists") {
      problems.invalid(`${at}.operator`, operator, "operator must be Exists when `key` is empty")
    }
    if (tolerationSeconds !== undefined && effect !== "NoExecute") {
      problems.invalid(
        `${at}.effect`,
        effect,
        "effect must be 'NoExecute' when `tolerationSeconds` is set",
      )
    }
    if (operator === "Equal")
      problems.check(`${at}.operator`, text(toleration, "value"), labelValue)
    else if (operator === "Exists" && toleration["value"]) {
      problems.invalid(
        `${at}.operator`,
        toleration["value"],
        "value must be empty when `operator` is 'Exists'",
      )
    }
    problems.oneOf(`${at}.operator`, operator, ["Equal", "Exists"])
    problems.oneOf(`${at}.effect`, effect, ["NoSchedule", "PreferNoSchedule", "NoExecute"])
  })
}

function validatePlacement(problems: Problems, path: string, spec: Tree): void {
  validateLabels(problems, `${path}.nodeSelector`, child(spec, "nodeSelector"))
  validateTolerations(problems, `${path}.tolerations`, items(spec, "tolerations"))
  items(spec, "topologySpreadConstraints").forEach((constraint, index) => {
    const at = `${path}.topologySpreadConstraints[${index}]`
    if (int(constraint, "maxSkew") <= 0)
      problems.invalid(`${at}.maxSkew`, constraint["maxSkew"], "must be greater than zero")
    if (!constraint["topologyKey"]) problems.required(`${at}.topologyKey`, "can not be empty")
    problems.oneOf(`${at}.whenUnsatisfiable`, constraint["whenUnsatisfiable"], [
      "DoNotSchedule",
      "ScheduleAnyway",
    ])
    validateSelector(problems, `${at}.labelSelector`, child(constraint, "labelSelector"))
  })
}

const NAMES = [
  ["serviceAccountName", dnsSubdomain],
  ["nodeName", dnsSubdomain],
  ["hostname", dnsLabel],
  ["subdomain", dnsLabel],
  ["priorityClassName", dnsSubdomain],
  ["runtimeClassName", dnsSubdomain],
] as const

export function validatePodSpec(problems: Problems, path: string, spec: Tree): void {
  const volumes = validateVolumes(problems, `${path}.volumes`, items(spec, "volumes"))
  if (items(spec, "containers").length === 0) problems.required(`${path}.containers`)
  const names = new Set<string>()
  for (const list of ["containers", "initContainers"]) {
    items(spec, list).forEach((container, index) => {
      const [at, name] = [`${path}.${list}[${index}]`, text(container, "name")]
      validateContainer(problems, at, container, { volumes, isInit: list !== "containers" })
      if (names.has(name)) problems.duplicate(`${at}.name`, name)
      names.add(name)
    })
  }
  problems.oneOf(`${path}.restartPolicy`, spec["restartPolicy"], ["Always", "OnFailure", "Never"])
  problems.oneOf(`${path}.dnsPolicy`, spec["dnsPolicy"], [
    "ClusterFirstWithHostNet",
    "ClusterFirst",
    "Default",
    "None",
  ])
  if (spec["dnsPolicy"] === "None" && !spec["dnsConfig"]) {
    problems.required(`${path}.dnsConfig`, "must provide `dnsConfig` when `dnsPolicy` is None")
  } else if (
    spec["dnsPolicy"] === "None" &&
    texts(child(spec, "dnsConfig"), "nameservers").length === 0
  ) {
    problems.required(
      `${path}.dnsConfig.nameservers`,
      "must provide at least one DNS nameserver when `dnsPolicy` is None",
    )
  }
  validateSecurityContext(problems, `${path}.securityContext`, child(spec, "securityContext"))
  validatePlacement(problems, path, spec)
  for (const [key, rule] of NAMES)
    if (spec[key]) problems.check(`${path}.${key}`, text(spec, key), rule)
  problems.between(`${path}.activeDeadlineSeconds`, spec["activeDeadlineSeconds"], 1, 2 ** 31 - 1)
}

export function validateTemplate(problems: Problems, path: string, template: Tree): void {
  validateLabels(problems, `${path}.labels`, child(metaOf(template), "labels"))
  validateAnnotations(problems, `${path}.annotations`, child(metaOf(template), "annotations"))
  validatePodSpec(problems, `${path}.spec`, specOf(template))
  if (optional(template, "spec")?.["ephemeralContainers"]) {
    problems.forbidden(
      `${path}.spec.ephemeralContainers`,
      "ephemeral containers not allowed in pod template",
    )
  }
}
