import { ipAddress } from "../../validation/addresses.ts"
import { type Field, MAX_INT32, uniqueBy } from "../../validation/Field.ts"
import { checkTemplateMetadata } from "../../validation/metadata.ts"
import { dnsLabel, dnsSubdomain, type NameRule, qualifiedName } from "../../validation/names.ts"
import { validatePodAnnotations, validateProfilesMatch } from "./annotations.ts"
import { PROBES } from "./defaults.ts"
import { validatePodResources } from "./resources.ts"
import { validateScheduling } from "./scheduling.ts"
import { validatePodSecurity } from "./security.ts"
import { validateContainer, validateHooks, validateHostPorts } from "./validateContainer.ts"
import { validateVolumes } from "./volumes.ts"

const HOOKS = ["lifecycle", ...PROBES]

export const withoutPadding: NameRule = (image) =>
  image === image.trim() ? [] : ["must not have leading or trailing whitespace"]

function validateEphemeral(container: Field, targets: ReadonlyArray<Field>): void {
  const detail = "cannot be set for an Ephemeral Container"
  container.at("image").check(withoutPadding)
  container.forbid([...HOOKS, "ports", "resizePolicy", "restartPolicy"], detail)
  if (Object.keys(container.at("resources").tree).length > 0)
    container.forbid(["resources"], detail)
  for (const mount of container.items("volumeMounts"))
    mount.forbid(["subPath", "subPathExpr"], detail)
  const target = container.given("targetContainerName")
  if (target && !targets.some((one) => one.get("name") === target.value)) target.notFound()
}

/** Validates the volumes and the containers of all three lists, and returns those containers. */
function validateContainers(spec: Field, podName: string): ReadonlyArray<Field> {
  const volumes = validateVolumes(spec.items("volumes"), podName)
  const [main, init] = [spec.items("containers"), spec.items("initContainers")]
  const ephemeral = spec.items("ephemeralContainers")
  const all = [...main, ...init, ...ephemeral]
  spec.require("containers")
  for (const container of all) validateContainer(container, spec, volumes)
  uniqueBy(all, "name")
  validateHostPorts(main)
  for (const container of main) validateHooks(container, spec)
  for (const container of init) {
    // The real server reports every init container's host ports under index 0.
    validateHostPorts([spec.at("initContainers").entry(0).holding(container.value)])

    if (container.get("restartPolicy") === "Always") validateHooks(container, spec)
    else container.forbid(HOOKS, "may not be set for init containers without restartPolicy=Always")
  }
  for (const container of ephemeral) validateEphemeral(container, [...main, ...init])
  return all
}

const searchDomain: NameRule = (domain) =>
  domain === "."
    ? []
    : dnsSubdomain(
        domain
          .replace(/\.$/, "")
          .replace(/(^|\.)_/g, "$1")
          .replaceAll("_", "-"),
      )

function validateDns(spec: Field): void {
  spec.at("dnsPolicy").oneOf(["ClusterFirstWithHostNet", "ClusterFirst", "Default", "None"])
  const config = spec.at("dnsConfig")
  const [servers, searches] = [config.at("nameservers"), config.at("searches")]
  if (spec.get("dnsPolicy") === "None") {
    if (!config.isSet) return config.required("must provide `dnsConfig` when `dnsPolicy` is None")
    if (!servers.isSet)
      return servers.required("must provide at least one DNS nameserver when `dnsPolicy` is None")
  }
  if (servers.length > 3) servers.invalid("must not have more than 3 nameservers")
  for (const server of servers.items()) server.check(ipAddress)
  if (searches.length > 32) searches.invalid("must not have more than 32 search paths")
  if (searches.items().reduce((sum, { text }) => sum + text.length + 1, -1) > 2048)
    searches.invalid(
      "must not have more than 2048 characters (including spaces) in the search list",
    )
  for (const search of searches.items()) search.check(searchDomain)
  for (const option of config.items("options"))
    if (!option.get("name")) option.required("must not be empty")
}

function validateNetwork(spec: Field): void {
  validateDns(spec)
  for (const alias of spec.items("hostAliases")) {
    alias.at("ip").check(ipAddress)
    for (const name of alias.items("hostnames")) name.check(dnsSubdomain)
  }
  if (!spec.get("hostNetwork")) return
  for (const port of spec.items("containers").flatMap((container) => container.items("ports"))) {
    if (port.get("hostPort") !== port.get("containerPort"))
      port.given("hostPort")?.invalid("must match `containerPort` when `hostNetwork` is true")
  }
}

const NAMES = [
  ["serviceAccountName", dnsSubdomain],
  ["nodeName", dnsSubdomain],
  ["hostname", dnsLabel],
  ["subdomain", dnsLabel],
  ["priorityClassName", dnsSubdomain],
  ["runtimeClassName", dnsSubdomain],
] as const

/** A template has no `podName`. */
export function validatePodSpec(spec: Field, podName = ""): void {
  validatePodSecurity(spec, validateContainers(spec, podName))
  validatePodResources(spec)
  validateScheduling(spec)
  validateNetwork(spec)
  spec.at("restartPolicy").oneOf(["Always", "OnFailure", "Never"])
  spec.given("preemptionPolicy")?.requiredOneOf(["PreemptLowerPriority", "Never"])
  spec.given("activeDeadlineSeconds")?.between(1, MAX_INT32)
  for (const [key, rule] of NAMES) spec.given(key)?.check(rule)
  for (const gate of spec.items("readinessGates")) gate.at("conditionType").check(qualifiedName)
}

export function validateTemplate(template: Field): void {
  // The server leaves `metadata` out of these paths.
  const [metadata, spec] = [template.holding(template.get("metadata")), template.at("spec")]
  checkTemplateMetadata(metadata)
  validatePodSpec(spec)
  spec.forbid(["ephemeralContainers"], "ephemeral containers not allowed in pod template")
  const annotations = metadata.given("annotations")
  if (!annotations) return
  validatePodAnnotations(annotations, spec.tree)
  validateProfilesMatch(annotations.tree, spec)
}
