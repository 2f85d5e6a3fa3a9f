import { byKeys, type Field, repeats } from "../../validation/Field.ts"
import { dnsLabel, portName } from "../../validation/names.ts"
import { PROBES } from "./defaults.ts"
import { validateEnvironment } from "./environment.ts"
import { validateMounts } from "./mounts.ts"
import { validateContainerResources } from "./resources.ts"
import { validateContainerSecurity } from "./security.ts"
import type { Volumes } from "./volumes.ts"

export const PROTOCOLS = ["SCTP", "TCP", "UDP"]

/** A number, or the name of a container's port. */
export function validatePort(port: Field): void {
  if (typeof port.value === "string") port.check(portName)
  else port.between(1, 65_535)
}

const HANDLERS = ["exec", "httpGet", "tcpSocket", "grpc", "sleep"]

function validateHandler(handler: Field, spec: Field): void {
  const [action, ...others] = handler.givenOf(HANDLERS)
  for (const other of others) other.forbidden("may not specify more than 1 handler type")
  if (!action) return handler.required("must specify a handler type")
  if (action.name === "exec") return action.require("command")
  if (action.name === "sleep") {
    const [seconds, grace] = [
      action.at("seconds").int,
      spec.at("terminationGracePeriodSeconds").int,
    ]
    if (seconds < 0 || seconds > grace)
      action
        .holding(seconds)
        .invalid(`must be non-negative and less than terminationGracePeriodSeconds (${grace})`)
    return
  }
  validatePort(action.at("port"))
  action.given("scheme")?.oneOf(["HTTP", "HTTPS"])
  for (const name of action.items("httpHeaders").map((header) => header.at("name").text)) {
    if (!/^[-A-Za-z\d]+$/.test(name))
      action
        .at("httpHeaders")
        .holding(name)
        .invalid("a valid HTTP header must consist of alphanumeric characters or '-'")
  }
}

const PROBE_COUNTS = [
  "initialDelaySeconds",
  "timeoutSeconds",
  "periodSeconds",
  "successThreshold",
  "failureThreshold",
]

export function validateHooks(container: Field, spec: Field): void {
  for (const event of ["postStart", "preStop"]) {
    const handler = container.given("lifecycle")?.given(event)
    if (handler) validateHandler(handler, spec)
  }
  for (const name of PROBES) {
    const probe = container.given(name)
    if (!probe) continue
    validateHandler(probe, spec)
    probe.nonNegative(...PROBE_COUNTS)
    const grace = probe.given("terminationGracePeriodSeconds")
    grace?.positive()
    if (name === "readinessProbe") grace?.invalid("must not be set for readinessProbes")
    else if (probe.get("successThreshold") !== 1) probe.at("successThreshold").invalid("must be 1")
  }
}

function validatePorts(ports: ReadonlyArray<Field>): void {
  const names = ports.filter((port) => port.has("name")).map((port) => port.at("name"))
  for (const name of repeats(names.filter((one) => one.check(portName)))) name.duplicate()
  for (const port of ports) {
    port.require("containerPort")
    for (const key of ["containerPort", "hostPort"]) port.filled(key)?.between(1, 65_535)
    port.at("protocol").oneOf(PROTOCOLS)
  }
}

/** Refuses a host port that is used twice among containers that run at the same time. */
export function validateHostPorts(containers: ReadonlyArray<Field>): void {
  const bound: Array<Field> = []
  for (const container of containers)
    bound.push(...container.items("ports").filter((port) => port.get("hostPort")))
  for (const port of repeats(bound, byKeys("protocol", "hostIP", "hostPort")))
    port.at("hostPort").duplicate()
}

/** Runs the checks that regular, init and ephemeral containers share. */
export function validateContainer(container: Field, spec: Field, volumes: Volumes): void {
  container.at("name").requiredAs(dnsLabel)
  container.require("image")
  container.at("terminationMessagePolicy").oneOf(["File", "FallbackToLogsOnError"])
  container.at("imagePullPolicy").oneOf(["Always", "IfNotPresent", "Never"])
  validatePorts(container.items("ports"))
  validateEnvironment(container)
  validateMounts(container, volumes)
  validateContainerResources(container, spec)
  if (container.has("securityContext"))
    validateContainerSecurity(container.at("securityContext"), spec)
}
