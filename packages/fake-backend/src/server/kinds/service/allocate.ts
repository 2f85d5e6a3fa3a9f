// Cluster addresses and node ports, for a single-stack IPv4 cluster.
import { jsonEquals } from "#core"
import { invalid, unclassified } from "../../rest/ApiError.ts"
import type { Call } from "../../rest/Call.ts"
import { isDryRun } from "../../rest/options.ts"
import { type Allocation, allocationsOf } from "../../store/Allocations.ts"
import { int, items, metaOf, put, specOf, text, texts, type Tree } from "../../tree.ts"
import { rangeContains } from "../../validation/addresses.ts"
import { isCidr, isIpv4 } from "../../validation/names.ts"
import { Problems } from "../../validation/Problems.ts"
import { chooseFamilies } from "./families.ts"
import {
  isExternal,
  isLoadBalancer,
  needsAddress,
  needsHealthCheck,
  needsNodePorts,
} from "./needs.ts"

const DEFAULT_RANGE = "10.96.0.0/16"
const NODE_PORTS = { first: 30_000, last: 32_767, reserved: 86 }

const portsOf = (spec: Tree): ReadonlyArray<Tree> => items(spec, "ports")
const nodePortsOf = (spec: Tree): ReadonlyArray<number> =>
  portsOf(spec)
    .map((port) => int(port, "nodePort"))
    .filter(Boolean)

/** An update that leaves out what was allocated keeps it. */
function keepAllocated(spec: Tree, old: Tree): void {
  const keep = (key: string): void => put(spec, key, spec[key] ?? old[key])
  if (needsAddress(old) && needsAddress(spec)) ["clusterIP", "clusterIPs"].forEach(keep)
  if (needsHealthCheck(old) && needsHealthCheck(spec)) keep("healthCheckNodePort")
  if (!needsNodePorts(old) || !needsNodePorts(spec)) return
  const used = nodePortsOf(spec)
  for (const port of portsOf(spec).filter((one) => !one["nodePort"])) {
    const before = int(
      portsOf(old).findLast(({ name }) => name === port["name"]),
      "nodePort",
    )
    if (before && !used.includes(before)) port["nodePort"] = before
  }
}

/** Older clients know only `clusterIP`, so the list follows it. */
function alignAddresses(spec: Tree, old: Tree | undefined): void {
  const address = spec["clusterIP"]
  if (address && !spec["clusterIPs"]) spec["clusterIPs"] = [address]
  else if (
    old &&
    address !== old["clusterIP"] &&
    jsonEquals(spec["clusterIPs"], old["clusterIPs"])
  ) {
    put(spec, "clusterIPs", address && [address])
  }
}

/** A change of type clears what only the old type could have, unless the client changed it too. */
function dropStale(service: Tree, old: Tree): void {
  const spec = specOf(service)
  function drop(needs: (spec: Tree) => boolean, ...keys: ReadonlyArray<string>): void {
    if (!needs(old) || needs(spec) || !keys.every((key) => jsonEquals(spec[key], old[key]))) return
    for (const key of keys) delete spec[key]
  }
  drop(needsAddress, "clusterIP", "clusterIPs")
  for (const key of ["ipFamilies", "ipFamilyPolicy", "internalTrafficPolicy"])
    drop(needsAddress, key)
  drop(needsHealthCheck, "healthCheckNodePort")
  drop(isLoadBalancer, "allocateLoadBalancerNodePorts")
  drop(isLoadBalancer, "loadBalancerClass")
  drop(isExternal, "externalTrafficPolicy")
  if (
    needsNodePorts(old) &&
    !needsNodePorts(spec) &&
    nodePortsOf(spec).every((port) => nodePortsOf(old).includes(port))
  ) {
    for (const port of portsOf(spec)) delete port["nodePort"]
  }
  if (!isLoadBalancer(spec))
    service["status"] = { ...(service["status"] as Tree), loadBalancer: {} }
}

/** Hands out and checks values for one write. Nothing is held until the Service is stored. */
class Allocator {
  readonly #call: Call
  readonly #held: ReadonlyArray<Allocation>
  readonly #fresh = new Set<Allocation>()

  constructor(call: Call, old: Tree | undefined) {
    this.#call = call
    this.#held = old ? allocationsOf(old) : []
  }

  take(value: Allocation): boolean {
    if (this.#held.includes(value)) return true
    if (this.#fresh.has(value) || this.#call.server.allocations.has(value)) return false
    this.#fresh.add(value)
    return true
  }

  pick(count: number, valueAt: (index: number) => Allocation): Allocation {
    const start = Math.floor(this.#call.server.random() * count)
    for (let step = 0; step < count; step++) {
      const value = valueAt((start + step) % count)
      if (!this.#held.includes(value) && this.take(value)) return value
    }
    throw unclassified("Internal error occurred: failed to allocate: range is full")
  }

  /** A ServiceCIDR adds to the range from which a Service may choose its address. */
  isInRange(address: string): boolean {
    const added = this.#call.server.store.list("ServiceCIDR.networking.k8s.io")
    const ranges = [DEFAULT_RANGE, ...added.flatMap((one) => texts(specOf(one), "cidrs"))]
    return ranges.some((range) => isCidr(range) && rangeContains(range, address))
  }

  address(): Allocation {
    return this.pick(
      254 * 254,
      (index) => `10.96.${1 + Math.floor(index / 254)}.${1 + (index % 254)}`,
    )
  }

  nodePort(problems: Problems, path: string, wanted: number): Allocation {
    const { first, last, reserved } = NODE_PORTS
    if (!wanted) return this.pick(last - first - reserved + 1, (index) => first + reserved + index)
    // A dry run on the real server does not look at the range.
    if ((wanted < first || wanted > last) && !isDryRun(this.#call)) {
      problems.invalid(
        path,
        wanted,
        `provided port is not in the valid range. The range of valid ports is ${first}-${last}`,
      )
    } else if (!this.take(wanted))
      problems.invalid(path, wanted, "provided port is already allocated")
    return wanted
  }
}

function allocateAddress(problems: Problems, spec: Tree, allocator: Allocator): void {
  const wanted = text(spec, "clusterIP")
  if (!wanted) {
    spec["clusterIP"] = allocator.address()
    spec["clusterIPs"] = [spec["clusterIP"]]
  } else if (isIpv4(wanted)) {
    const refuse = (why: string): void =>
      problems.invalid("spec.clusterIPs", [wanted], `failed to allocate IP ${wanted}: ${why}`)
    if (!allocator.isInRange(wanted))
      refuse(
        `the provided network does not match the current range (${DEFAULT_RANGE}, or that of a ServiceCIDR)`,
      )
    else if (!allocator.take(wanted)) refuse("provided IP is already allocated")
  }
}

function allocateNodePorts(
  problems: Problems,
  spec: Tree,
  allocator: Allocator,
  isNew: boolean,
): void {
  const byPort = new Map<unknown, Allocation>()
  for (const [index, port] of portsOf(spec).entries()) {
    if (problems.all.length > 0) return
    if (!port["nodePort"] && spec["allocateLoadBalancerNodePorts"] === false) continue
    // In a new Service, one port number under two protocols gets one node port.
    const twin = isNew
      ? portsOf(spec).find((one) => one["port"] === port["port"] && one["nodePort"])
      : undefined
    const wanted = int(port, "nodePort") || int(twin, "nodePort")
    if (
      !isNew &&
      wanted &&
      portsOf(spec)
        .slice(0, index)
        .some((one) => one["nodePort"] === wanted && one["protocol"] === port["protocol"])
    ) {
      throw unclassified(`duplicate nodePort: {${text(port, "protocol")} ${wanted}}`)
    }
    const shared = isNew
      ? byPort.get(port["port"]) === wanted
      : [...byPort.values()].includes(wanted)
    port["nodePort"] = shared
      ? wanted
      : allocator.nodePort(problems, `spec.ports[${index}].nodePort`, wanted)
    if (!isNew || !byPort.has(port["port"]))
      byPort.set(isNew ? port["port"] : index, int(port, "nodePort"))
  }
}

export function allocate(service: Tree, oldService: Tree | undefined, call: Call): void {
  const [spec, old] = [specOf(service), oldService && specOf(oldService)]
  const allocator = new Allocator(call, oldService)
  const problems = new Problems()
  const isSound = (): boolean => problems.all.length === 0
  if (old) keepAllocated(spec, old)
  alignAddresses(spec, old)
  if (needsAddress(spec)) chooseFamilies(problems, spec, old)
  if (isSound() && needsAddress(spec) && !(old && needsAddress(old)))
    allocateAddress(problems, spec, allocator)
  if (needsNodePorts(spec)) allocateNodePorts(problems, spec, allocator, !old)
  if (isSound() && needsHealthCheck(spec) && !(old && needsHealthCheck(old))) {
    const wanted = int(spec, "healthCheckNodePort")
    spec["healthCheckNodePort"] = allocator.nodePort(problems, "spec.healthCheckNodePort", wanted)
  }
  if (!isSound()) throw invalid(call.resource, text(metaOf(service), "name"), problems.all)
  if (old) dropStale(service, old)
}
