import { nanosOf } from "../../shape/quantity.ts"
import { child, int, items, optional, text, texts, type Tree } from "../../tree.ts"
import {
  configKey,
  dnsLabel,
  dnsSubdomain,
  type NameRule,
  portName,
  qualifiedName,
} from "../../validation/names.ts"
import type { Problems } from "../../validation/Problems.ts"
import { PROBES } from "./defaults.ts"

export const PROTOCOLS = ["SCTP", "TCP", "UDP"]

const POD_FIELDS =
  /^(metadata\.(name|namespace|uid|(labels|annotations)\['.+'\])|spec\.(nodeName|serviceAccountName|host)|status\.(hostIP|podIP)s?)$/
const STANDARD_RESOURCE = /^(cpu|memory|ephemeral-storage|hugepages-.*)$/

export function validatePort(problems: Problems, path: string, port: unknown): void {
  if (typeof port === "string") problems.check(path, port, portName)
  else problems.between(path, port, 1, 65_535)
}

/** Reports each member of a union after the first, and gives whether there is any. */
export function validateUnion(
  problems: Problems,
  path: string,
  union: Tree,
  members: ReadonlyArray<string>,
  noun: string,
): boolean {
  const given = members.filter((member) => union[member] !== undefined)
  for (const extra of given.slice(1)) {
    problems.forbidden(`${path}.${extra}`, `may not specify more than 1 ${noun} type`)
  }
  return given.length > 0
}

export function validateRelativePath(problems: Problems, path: string, value: string): void {
  if (value.startsWith("/")) problems.invalid(path, value, "must be a relative path")
  if (value.split("/").includes("..")) problems.invalid(path, value, "must not contain '..'")
}

function validateHandler(problems: Problems, path: string, handler: Tree): void {
  const members = ["exec", "httpGet", "tcpSocket", "grpc", "sleep"]
  if (!validateUnion(problems, path, handler, members, "handler")) {
    return problems.required(path, "must specify a handler type")
  }
  const type = members.find((member) => handler[member]) ?? ""
  const action = child(handler, type)
  if (type === "exec" && texts(action, "command").length === 0)
    problems.required(`${path}.exec.command`)
  validatePort(problems, `${path}.${type}.port`, action["port"])
  problems.oneOf(`${path}.${type}.scheme`, action["scheme"], ["HTTP", "HTTPS"])
}

const PROBE_COUNTS = [
  "initialDelaySeconds",
  "timeoutSeconds",
  "periodSeconds",
  "successThreshold",
  "failureThreshold",
]

function validateHooks(
  problems: Problems,
  path: string,
  container: Tree,
  runsToEnd: boolean,
): void {
  for (const name of ["lifecycle", ...PROBES]) {
    const [hook, at] = [optional(container, name), `${path}.${name}`]
    if (!hook) continue
    if (runsToEnd) {
      problems.forbidden(at, "may not be set for init containers without restartPolicy=Always")
    } else if (name === "lifecycle") {
      for (const event of ["postStart", "preStop"]) {
        if (hook[event]) validateHandler(problems, `${at}.${event}`, child(hook, event))
      }
    } else {
      validateHandler(problems, at, hook)
      for (const count of PROBE_COUNTS) problems.nonNegative(`${at}.${count}`, hook[count])
      if (name !== "readinessProbe" && hook["successThreshold"] !== 1) {
        problems.invalid(`${at}.successThreshold`, hook["successThreshold"], "must be 1")
      }
    }
  }
}

const variableName: NameRule = (name) =>
  /^[ -<>-~]+$/.test(name)
    ? []
    : [
        "a valid environment variable name must consist only of printable ASCII characters other than '='",
      ]

function validateVariable(problems: Problems, path: string, variable: Tree): void {
  problems.requiredAs(`${path}.name`, text(variable, "name"), variableName)
  const [source, at] = [optional(variable, "valueFrom"), `${path}.valueFrom`]
  if (!source) return
  const field = text(child(source, "fieldRef"), "fieldPath")
  if (source["fieldRef"] && !field) problems.required(`${at}.fieldRef.fieldPath`)
  else if (field && !POD_FIELDS.test(field)) {
    problems.invalid(
      `${at}.fieldRef.fieldPath`,
      field,
      `error converting fieldPath: field label not supported: ${field}`,
    )
  }
  if (child(source, "resourceFieldRef")["resource"] === "")
    problems.required(`${at}.resourceFieldRef.resource`)
  for (const kind of ["configMapKeyRef", "secretKeyRef"].filter((key) => source[key])) {
    problems.check(`${at}.${kind}.name`, text(child(source, kind), "name"), dnsSubdomain)
    problems.requiredAs(`${at}.${kind}.key`, text(child(source, kind), "key"), configKey)
  }
  const count = Object.keys(source).length
  if (count === 0) {
    problems.invalid(
      at,
      "",
      "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`",
    )
  } else if (variable["value"])
    problems.invalid(at, "", "may not be specified when `value` is not empty")
  else if (count > 1)
    problems.invalid(at, "", "may not have more than one field specified at a time")
}

function validateEnvironment(problems: Problems, path: string, container: Tree): void {
  items(container, "env").forEach((one, index) =>
    validateVariable(problems, `${path}.env[${index}]`, one),
  )
  items(container, "envFrom").forEach((source, index) => {
    const kinds = ["configMapRef", "secretRef"].filter((kind) => source[kind])
    for (const kind of kinds) {
      problems.requiredAs(
        `${path}.envFrom[${index}].${kind}.name`,
        text(child(source, kind), "name"),
        dnsSubdomain,
      )
    }
    if (kinds.length === 1) return
    problems.invalid(
      `${path}.envFrom`,
      "",
      "must specify exactly one of: `configMapRef` or `secretRef`",
    )
  })
}

function validatePorts(problems: Problems, path: string, ports: ReadonlyArray<Tree>): void {
  const names = new Set<string>()
  ports.forEach((port, index) => {
    const [at, name] = [`${path}[${index}]`, text(port, "name")]
    if (name) problems.check(`${at}.name`, name, portName)
    if (names.has(name)) problems.duplicate(`${at}.name`, name)
    if (name && portName(name).length === 0) names.add(name)
    if (int(port, "containerPort") === 0) problems.required(`${at}.containerPort`)
    else validatePort(problems, `${at}.containerPort`, port["containerPort"])
    validatePort(problems, `${at}.hostPort`, port["hostPort"])
    problems.oneOf(`${at}.protocol`, port["protocol"], PROTOCOLS)
  })
}

function validateMounts(
  problems: Problems,
  path: string,
  container: Tree,
  volumes: ReadonlySet<string>,
): void {
  const places = new Set<string>()
  items(container, "volumeMounts").forEach((mount, index) => {
    const [at, name, place] = [`${path}[${index}]`, text(mount, "name"), text(mount, "mountPath")]
    if (!name) problems.required(`${at}.name`)
    if (!volumes.has(name)) problems.notFound(`${at}.name`, name)
    if (!place) problems.required(`${at}.mountPath`)
    if (places.has(place)) problems.invalid(`${at}.mountPath`, place, "must be unique")
    places.add(place)
    validateRelativePath(problems, `${path}.subPath`, text(mount, "subPath"))
    problems.oneOf(`${path}.mountPropagation`, mount["mountPropagation"], [
      "Bidirectional",
      "HostToContainer",
      "None",
    ])
  })
}

function validateResources(problems: Problems, path: string, resources: Tree): void {
  const [limits, requests] = [child(resources, "limits"), child(resources, "requests")]
  for (const [list, amounts] of Object.entries({ limits, requests })) {
    for (const name in amounts) {
      const at = `${path}.${list}[${name}]`
      problems.check(at, name, qualifiedName)
      if (!name.includes("/") && !STANDARD_RESOURCE.test(name)) {
        problems.invalid(at, name, "must be a standard resource for containers")
      }
      if (text(amounts, name).startsWith("-")) {
        problems.invalid(at, amounts[name], "must be greater than or equal to 0")
      }
    }
  }
  for (const name in requests) {
    const isExact =
      (name.includes("/") && !name.includes("kubernetes.io/")) || name.startsWith("hugepages-")
    if (limits[name] === undefined) {
      if (isExact)
        problems.required(`${path}.limits`, "Limit must be set for non overcommitable resources")
      continue
    }
    const excess = nanosOf(requests[name]) - nanosOf(limits[name])
    if (isExact ? excess === 0n : excess <= 0n) continue
    const relation = isExact ? "equal to" : "less than or equal to"
    problems.invalid(
      `${path}.requests`,
      requests[name],
      `must be ${relation} ${name} limit of ${text(limits, name)}`,
    )
  }
}

export function validateSecurityContext(problems: Problems, path: string, context: Tree): void {
  for (const id of ["runAsUser", "runAsGroup", "fsGroup"]) {
    problems.between(`${path}.${id}`, context[id], 0, 2 ** 31 - 1)
  }
  if (context["allowPrivilegeEscalation"] === false && context["privileged"]) {
    problems.invalid(
      path,
      context,
      "cannot set `allowPrivilegeEscalation` to false and `privileged` to true",
    )
  }
  const profile = optional(context, "seccompProfile")
  if (profile) {
    problems.requiredOneOf(`${path}.seccompProfile.type`, profile["type"], [
      "Localhost",
      "RuntimeDefault",
      "Unconfined",
    ])
  }
}

export function validateContainer(
  problems: Problems,
  path: string,
  container: Tree,
  { volumes, isInit }: { readonly volumes: ReadonlySet<string>; readonly isInit: boolean },
): void {
  problems.requiredAs(`${path}.name`, text(container, "name"), dnsLabel)
  if (!container["image"]) problems.required(`${path}.image`)
  problems.oneOf(`${path}.terminationMessagePolicy`, container["terminationMessagePolicy"], [
    "FallbackToLogsOnError",
    "File",
  ])
  validatePorts(problems, `${path}.ports`, items(container, "ports"))
  validateEnvironment(problems, path, container)
  validateMounts(problems, `${path}.volumeMounts`, container, volumes)
  problems.oneOf(`${path}.imagePullPolicy`, container["imagePullPolicy"], [
    "Always",
    "IfNotPresent",
    "Never",
  ])
  validateResources(problems, `${path}.resources`, child(container, "resources"))
  validateSecurityContext(problems, `${path}.securityContext`, child(container, "securityContext"))
  validateHooks(problems, path, container, isInit && container["restartPolicy"] !== "Always")
  if (isInit) problems.oneOf(`${path}.restartPolicy`, container["restartPolicy"], ["Always"])
  else if (container["restartPolicy"] !== undefined) {
    problems.forbidden(`${path}.restartPolicy`, "may not be set for non-init containers")
  }
}
