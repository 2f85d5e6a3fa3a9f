import { child, int, items, specOf, text, texts, type Tree } from "../../tree.ts"
import { validateLabels } from "../../validation/metadata.ts"
import { dnsLabel, dnsSubdomain, isCidr, isIp, qualifiedName } from "../../validation/names.ts"
import type { Problems } from "../../validation/Problems.ts"
import { PROTOCOLS, validatePort } from "../pod/validateContainer.ts"
import {
  isExternal,
  isHeadless,
  isLoadBalancer,
  needsAddress,
  needsHealthCheck,
  needsNodePorts,
} from "./needs.ts"

export const ipAddress = (value: string): ReadonlyArray<string> =>
  isIp(value) ? [] : ["must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"]

export const cidr = (value: string): ReadonlyArray<string> =>
  isCidr(value) ? [] : ["must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)"]

export function validateAddresses(problems: Problems, spec: Tree): void {
  const addresses = texts(spec, "clusterIPs")
  if (spec["clusterIP"] !== addresses[0]) {
    problems.invalid("spec.clusterIPs", addresses, "first value must match `clusterIP`")
  }
  texts(spec, "ipFamilies").forEach((family, index, all) => {
    problems.oneOf(`spec.ipFamilies[${index}]`, family, ["IPv4", "IPv6"])
    if (all.indexOf(family) < index) problems.duplicate(`spec.ipFamilies[${index}]`, family)
  })
  problems.oneOf("spec.ipFamilyPolicy", spec["ipFamilyPolicy"], [
    "PreferDualStack",
    "RequireDualStack",
    "SingleStack",
  ])
  addresses.forEach((address, index) => {
    if (address !== "None" || index > 0)
      problems.check(`spec.clusterIPs[${index}]`, address, ipAddress)
  })
}

function validatePorts(problems: Problems, spec: Tree): void {
  const ports = items(spec, "ports")
  if (ports.length === 0 && !isHeadless(spec) && needsAddress(spec)) problems.required("spec.ports")
  ports.forEach((port, index) => {
    const [at, name] = [`spec.ports[${index}]`, text(port, "name")]
    const repeats = (...keys: ReadonlyArray<string>): boolean =>
      ports.slice(0, index).some((other) => keys.every((key) => other[key] === port[key]))
    if (name || ports.length > 1) problems.requiredAs(`${at}.name`, name, dnsLabel)
    if (name && repeats("name")) problems.duplicate(`${at}.name`, name)
    validatePort(problems, `${at}.port`, port["port"])
    problems.oneOf(`${at}.protocol`, port["protocol"], PROTOCOLS)
    validatePort(problems, `${at}.targetPort`, port["targetPort"])
    if (port["appProtocol"] !== undefined)
      problems.check(`${at}.appProtocol`, text(port, "appProtocol"), qualifiedName)
    if (port["nodePort"] && spec["type"] === "ClusterIP") {
      problems.forbidden(`${at}.nodePort`, "may not be used when `type` is 'ClusterIP'")
    }
    if (port["nodePort"] && repeats("nodePort", "protocol"))
      problems.duplicate(`${at}.nodePort`, port["nodePort"])
    if (repeats("port", "protocol"))
      problems.duplicate(at, { port: port["port"], protocol: port["protocol"] })
  })
}

function validateType(problems: Problems, spec: Tree): void {
  problems.oneOf("spec.type", spec["type"], [
    "ClusterIP",
    "ExternalName",
    "LoadBalancer",
    "NodePort",
  ])
  if (needsNodePorts(spec) && isHeadless(spec)) {
    problems.invalid(
      "spec.clusterIPs[0]",
      "None",
      `may not be set to 'None' for ${text(spec, "type")} services`,
    )
  }
  if (!needsAddress(spec)) {
    for (const key of ["clusterIPs", "ipFamilies", "ipFamilyPolicy"].filter((one) => spec[one])) {
      problems.forbidden(`spec.${key}`, "may not be set for ExternalName services")
    }
    problems.requiredAs(
      "spec.externalName",
      text(spec, "externalName").replace(/\.$/, ""),
      dnsSubdomain,
    )
  }
  const onlyBalancers = "may only be used when `type` is 'LoadBalancer'"
  if (isLoadBalancer(spec)) {
    texts(spec, "loadBalancerSourceRanges").forEach((range, index) =>
      problems.check(`spec.LoadBalancerSourceRanges[${index}]`, range.trim(), cidr),
    )
    return
  }
  if (spec["loadBalancerSourceRanges"])
    problems.forbidden("spec.LoadBalancerSourceRanges", onlyBalancers)
  for (const key of ["allocateLoadBalancerNodePorts", "loadBalancerClass"]) {
    if (spec[key] !== undefined) problems.forbidden(`spec.${key}`, onlyBalancers)
  }
}

function validateTraffic(problems: Problems, spec: Tree): void {
  const { externalTrafficPolicy: external, healthCheckNodePort: check } = spec
  if (isExternal(spec)) problems.oneOf("spec.externalTrafficPolicy", external, ["Cluster", "Local"])
  else if (external)
    problems.invalid(
      "spec.externalTrafficPolicy",
      external,
      "may only be set for externally-accessible services",
    )
  if (check && !needsHealthCheck(spec)) {
    const detail =
      "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'"
    problems.invalid("spec.healthCheckNodePort", check, detail)
  }
  problems.oneOf("spec.internalTrafficPolicy", spec["internalTrafficPolicy"], ["Cluster", "Local"])
  problems.oneOf("spec.sessionAffinity", spec["sessionAffinity"], ["ClientIP", "None"])
  if (spec["sessionAffinity"] === "ClientIP") {
    const timeout = int(child(child(spec, "sessionAffinityConfig"), "clientIP"), "timeoutSeconds")
    problems.between("spec.sessionAffinityConfig.clientIP.timeoutSeconds", timeout, 1, 86_400)
  }
  texts(spec, "externalIPs").forEach((one, index) =>
    problems.check(`spec.externalIPs[${index}]`, one, ipAddress),
  )
}

function validateUpdate(problems: Problems, spec: Tree, old: Tree): void {
  const [address, oldAddress] = [spec, old].map((one) => texts(one, "clusterIPs")[0])
  if (needsAddress(spec) && needsAddress(old) && address !== oldAddress) {
    problems.invalid("spec.clusterIPs[0]", spec["clusterIPs"], "may not change once set")
  }
  if (
    isLoadBalancer(spec) &&
    isLoadBalancer(old) &&
    spec["loadBalancerClass"] !== old["loadBalancerClass"]
  ) {
    problems.invalid("spec.loadBalancerClass", spec["loadBalancerClass"], "may not change once set")
  }
  if (
    needsHealthCheck(spec) &&
    needsHealthCheck(old) &&
    spec["healthCheckNodePort"] !== old["healthCheckNodePort"]
  ) {
    problems.forbidden("spec.healthCheckNodePort", "field is immutable")
  }
}

export function validateService(problems: Problems, service: Tree, old: Tree | undefined): void {
  const spec = specOf(service)
  if (old) validateUpdate(problems, spec, specOf(old))
  validatePorts(problems, spec)
  validateType(problems, spec)
  validateLabels(problems, "spec.selector", child(spec, "selector"))
  validateTraffic(problems, spec)
  if (needsAddress(spec) && spec["clusterIP"] && !spec["clusterIPs"])
    problems.required("spec.clusterIPs")
}
