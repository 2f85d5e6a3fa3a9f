import { nanosOf } from "../../shape/quantity.ts"
import type { Field } from "../../validation/Field.ts"
import {
  asPrefix,
  configKey,
  dnsSubdomain,
  type NameRule,
  qualifiedName,
} from "../../validation/names.ts"

const VARIABLE_FIELDS = [
  "metadata.name",
  "metadata.namespace",
  "metadata.uid",
  "spec.nodeName",
  "spec.serviceAccountName",
  "status.hostIP",
  "status.hostIPs",
  "status.podIP",
  "status.podIPs",
]

/** The server recognizes these fields too, but refuses them in an environment variable. */
const OTHER_FIELDS = [
  "metadata.annotations",
  "metadata.labels",
  "spec.restartPolicy",
  "spec.schedulerName",
  "status.phase",
]

export function validateFieldRef(reference: Field, supported: ReadonlyArray<string>): void {
  const field = reference.at("fieldPath")
  if (!field.text) return field.required()
  const path = field.text === "spec.host" ? "spec.nodeName" : field.text
  const [, map, key = ""] = /^metadata\.(labels|annotations)\['(.*)'\]$/s.exec(path) ?? []
  const version = reference.at("apiVersion").text
  if (version !== "v1")
    field.invalid(`error converting fieldPath: unsupported pod version: ${version}`)
  else if (map) reference.holding(map === "labels" ? key : key.toLowerCase()).check(qualifiedName)
  else if (VARIABLE_FIELDS.includes(path) || OTHER_FIELDS.includes(path))
    field.holding(path).oneOf(supported)
  else field.invalid(`error converting fieldPath: field label not supported: ${path}`)
}

const RESOURCES = ["limits", "requests"].flatMap((list) =>
  ["cpu", "ephemeral-storage", "memory"].map((name) => `${list}.${name}`),
)

export function validateResourceFieldRef(reference: Field, { needsContainer = false } = {}): void {
  const [resource, divisor] = [reference.at("resource"), reference.at("divisor")]
  const isHugePages = /^(limits|requests)\.hugepages-/.test(resource.text)
  if (needsContainer && !reference.get("containerName")) reference.require("containerName")
  else if (!isHugePages) resource.requiredOneOf(RESOURCES)
  if (nanosOf(divisor.value) === 0n || !(isHugePages || RESOURCES.includes(resource.text))) return
  if (resource.text.endsWith(".cpu")) {
    if (!/^1m?$/.test(divisor.text))
      divisor.invalid("only divisor's values 1m and 1 are supported with the cpu resource")
  } else if (!/^1([kMGTPE]|[KMGTPE]i)?$/.test(divisor.text)) {
    divisor.invalid(
      "only divisor's values 1, 1k, 1M, 1G, 1T, 1P, 1E, 1Ki, 1Mi, 1Gi, 1Ti, 1Pi, 1Ei are supported",
    )
  }
}

const variableName: NameRule = (name) =>
  /^[ -<>-~]+$/.test(name)
    ? []
    : [
        "a valid environment variable name must consist only of printable ASCII characters other than '='",
      ]

const ONLY_ONE = "may not have more than one field specified at a time"

function validateVariable(variable: Field): void {
  variable.at("name").requiredAs(variableName)
  const source = variable.given("valueFrom")
  if (!source) return
  if (source.has("fieldRef")) validateFieldRef(source.at("fieldRef"), VARIABLE_FIELDS)
  if (source.has("resourceFieldRef")) validateResourceFieldRef(source.at("resourceFieldRef"))
  for (const kind of ["configMapKeyRef", "secretKeyRef"]) {
    const reference = source.given(kind)
    reference?.at("name").check(dnsSubdomain)
    reference?.at("key").requiredAs(configKey)
  }
  const [count, blank] = [Object.keys(source.tree).length, source.holding("")]
  if (count === 0)
    blank.invalid(
      "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`",
    )
  else if (variable.get("value")) blank.invalid("may not be specified when `value` is not empty")
  else if (count > 1) blank.invalid(ONLY_ONE)
}

export function validateEnvironment(container: Field): void {
  container.items("env").forEach(validateVariable)
  for (const source of container.items("envFrom")) {
    source.filled("prefix")?.check(variableName)
    const references = source.givenOf(["configMapRef", "secretRef"])
    for (const reference of references) reference.at("name").requiredAs(asPrefix(dnsSubdomain))
    if (references.length === 1) continue
    const detail = references[0] ? ONLY_ONE : "must specify one of: `configMapRef` or `secretRef`"
    container.at("envFrom").holding("").invalid(detail)
  }
}
