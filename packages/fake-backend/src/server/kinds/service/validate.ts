import { items, specOf, texts, type Tree } from "../../tree.ts"
import {
  cidr,
  endpointAddress,
  ipAddress,
  isDualStack,
  notAnAddress,
} from "../../validation/addresses.ts"
import { byKeys, type Field, repeats, uniqueBy } from "../../validation/Field.ts"
import { checkLabels } from "../../validation/metadata.ts"
import { dnsLabel, dnsSubdomain, isIpv4, qualifiedName } from "../../validation/names.ts"
import { PROTOCOLS, validatePort } from "../pod/validateContainer.ts"
import {
  isExternal,
  isLoadBalancer,
  needsAddress,
  needsHealthCheck,
  needsNodePorts,
} from "./needs.ts"

/**
 * This reads `clusterIPs` and not `clusterIP`. A Service that is created through its status has no
 * such list.
 */
const isHeadless = (spec: Tree): boolean => texts(spec, "clusterIPs").join() === "None"

export const TRAFFIC_POLICIES = ["Cluster", "Local"]

const ONLY_BALANCERS = "may only be used when `type` is 'LoadBalancer'"
const FIXED = "may not change once set"

export function validateAddresses(spec: Field): void {
  const [list, families] = [spec.at("clusterIPs"), spec.items("ipFamilies")]
  const addresses = list.items()
  if (spec.has("clusterIP") && !list.isSet) list.required()
  else if (spec.get("clusterIP") !== addresses[0]?.value)
    list.invalid("first value must match `clusterIP`")
  for (const family of families) family.oneOf(["IPv4", "IPv6"])
  for (const family of repeats(families)) family.duplicate()
  spec.given("ipFamilyPolicy")?.oneOf(["PreferDualStack", "RequireDualStack", "SingleStack"])
  const isNone = addresses[0]?.value === "None"
  if (isNone && list.length > 1) list.invalid("'None' must be the first and only value")
  const faulty = addresses.slice(isNone ? 1 : 0).filter((address) => !address.check(ipAddress))
  if (list.length > 2) list.invalid("may only hold up to 2 values")
  if (isNone || faulty.length > 0) return
  if (list.length > 1 && !isDualStack(addresses.map(({ text }) => text)))
    list.invalid("may specify no more than one IP for each IP family")
  for (const [index, address] of addresses.entries()) {
    if (families[index]?.value === (isIpv4(address.text) ? "IPv6" : "IPv4"))
      address.invalid(
        `expected an ${families[index].text} value as indicated by \`ipFamilies[${index}]\``,
      )
  }
}

function validatePorts(spec: Field): void {
  const ports = spec.items("ports")
  if (!isHeadless(spec.tree) && needsAddress(spec.tree)) spec.require("ports")
  for (const port of ports) {
    if (port.has("name") || ports.length > 1) port.at("name").requiredAs(dnsLabel)
    validatePort(port.at("port"))
    validatePort(port.at("targetPort"))
    port.at("protocol").oneOf(PROTOCOLS)
    port.given("appProtocol")?.check(qualifiedName)
    if (spec.get("type") === "ClusterIP")
      port.forbid(["nodePort"], "may not be used when `type` is 'ClusterIP'")
  }
  uniqueBy(
    ports.filter((port) => port.has("name")),
    "name",
  )
  for (const port of repeats(ports, byKeys("nodePort", "protocol")))
    port.given("nodePort")?.duplicate()
  for (const port of repeats(ports, byKeys("port", "protocol"))) port.duplicate()
}

function validateType(spec: Field): void {
  const type = spec.at("type")
  type.oneOf(["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"])
  if (needsNodePorts(spec.tree) && isHeadless(spec.tree))
    spec.at("clusterIPs").entry(0).invalid(`may not be set to 'None' for ${type.text} services`)
  if (needsAddress(spec.tree)) validateAddresses(spec)
  else {
    spec.forbid(
      ["clusterIPs", "ipFamilies", "ipFamilyPolicy"],
      "may not be set for ExternalName services",
    )
    const name = spec.at("externalName")
    name.holding(name.text.replace(/\.$/, "")).requiredAs(dnsSubdomain)
  }
  if (isLoadBalancer(spec.tree)) spec.given("loadBalancerClass")?.check(qualifiedName)
  else spec.forbid(["allocateLoadBalancerNodePorts", "loadBalancerClass"], ONLY_BALANCERS)
}

function validateSourceRanges(spec: Field, annotations: Field): void {
  const listed = spec.at("LoadBalancerSourceRanges").holding(spec.get("loadBalancerSourceRanges"))
  const field = listed.isSet
    ? listed
    : annotations.entry("service.beta.kubernetes.io/load-balancer-source-ranges")
  if (field.isSet && !isLoadBalancer(spec.tree)) field.forbidden(ONLY_BALANCERS)
  const ranges = field.text.trim()
    ? field.text.split(",").map((one) => field.holding(one))
    : field.items()
  for (const range of ranges) range.check((value) => cidr(value.trim()))
}

function validateTraffic(spec: Field, annotations: Field, old: Tree | undefined): void {
  if (isExternal(spec.tree)) spec.at("externalTrafficPolicy").oneOf(TRAFFIC_POLICIES)
  else
    spec
      .given("externalTrafficPolicy")
      ?.invalid("may only be set for externally-accessible services")
  if (!needsHealthCheck(spec.tree)) {
    const detail =
      "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'"
    spec.given("healthCheckNodePort")?.invalid(detail)
  } else {
    spec.require("healthCheckNodePort")
    spec.given("healthCheckNodePort")?.between(1, 65_535)
  }
  spec.given("internalTrafficPolicy")?.oneOf(TRAFFIC_POLICIES)
  spec.given("trafficDistribution")?.oneOf(["PreferClose", "PreferSameZone", "PreferSameNode"])
  spec.at("sessionAffinity").oneOf(["ClientIP", "None"])
  if (spec.get("sessionAffinity") === "ClientIP")
    spec.at("sessionAffinityConfig").at("clientIP").at("timeoutSeconds").between(1, 86_400)
  const known = new Set(texts(old, "externalIPs"))
  for (const address of spec.items("externalIPs"))
    if (!known.has(address.text)) address.check(endpointAddress)
  const mode = annotations.entry("service.kubernetes.io/topology-mode")
  const hints = annotations.entry("service.kubernetes.io/topology-aware-hints")
  if (mode.isSet && hints.isSet && mode.value !== hints.value)
    mode.invalid(`must match annotations[${hints.name}] when both are specified`)
}

function validateUpdate(spec: Field, old: Tree): void {
  const both = (holds: (spec: Tree) => boolean): boolean => holds(spec.tree) && holds(old)
  for (const key of both(needsAddress) ? ["clusterIPs", "ipFamilies"] : []) {
    const first = spec.at(key).entry(0)
    const isFree = key === "ipFamilies" && (isHeadless(spec.tree) || isHeadless(old))
    if (!isFree && old[key] && first.value !== items(old, key)[0])
      first.holding(spec.get(key)).invalid(FIXED)
  }
  const [balancerClass, check] = [spec.at("loadBalancerClass"), spec.at("healthCheckNodePort")]
  if (both(isLoadBalancer) && !balancerClass.equals(old["loadBalancerClass"]))
    balancerClass.invalid(FIXED)
  if (both(needsHealthCheck) && !check.equals(old["healthCheckNodePort"]))
    check.forbidden("field is immutable")
}

export function validateService(service: Field, old: Tree | undefined): void {
  const [spec, annotations] = [service.at("spec"), service.at("metadata").at("annotations")]
  if (old) validateUpdate(spec, specOf(old))
  validatePorts(spec)
  validateType(spec)
  checkLabels(spec.at("selector"))
  validateSourceRanges(spec, annotations)
  validateTraffic(spec, annotations, old && specOf(old))
}

/** An entry in the status of a Service or an Ingress. */
export function validateLoadBalancerIngress(ingress: Field): void {
  ingress.given("ip")?.check(ipAddress)
  ingress.given("hostname")?.check((name) => [...dnsSubdomain(name), ...notAnAddress(name)])
}

export function validateServiceStatus(service: Field): void {
  const balancer = service.at("status").at("loadBalancer")
  if (!isLoadBalancer(specOf(service.tree)))
    return balancer.forbid(["ingress"], "may only be used when `spec.type` is 'LoadBalancer'")
  for (const ingress of balancer.items("ingress")) {
    validateLoadBalancerIngress(ingress)
    if (!ingress.has("ip")) ingress.forbid(["ipMode"], "may not be specified when `ip` is not set")
    else if (ingress.has("ipMode")) ingress.at("ipMode").oneOf(["Proxy", "VIP"])
    else ingress.at("ipMode").required("must be specified when `ip` is set")
  }
}
