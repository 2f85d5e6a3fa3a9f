// What an object counts for in a ResourceQuota.
import type { Named } from "../../rest/ApiError.ts"
import type { Quantity } from "../../shape/quantity.ts"
import { child, isEmpty, items, metaOf, specOf, text, type Tree } from "../../tree.ts"
import {
  type Amounts,
  amountsOf,
  countOf,
  larger,
  only,
  podTotal,
  resourcesOf,
  sum,
} from "../amounts.ts"

const ONE = countOf(1)
const COMPUTE = /^(cpu|memory|ephemeral-storage)$/
/** The core kinds that have a name of their own in a quota, besides `count/`. */
const COUNTED_BY_NAME =
  /^(configmaps|secrets|resourcequotas|replicationcontrollers|services|persistentvolumeclaims)$/

/** The names that a quota tracks, apart from `count/` and those above. It ignores any other. */
const TRACKED = [
  /^(pods|requests\.storage|services\.(nodeports|loadbalancers))$/,
  /^((requests|limits)\.)?(cpu|memory|ephemeral-storage)$/,
  /^(requests\.)?hugepages-/,
  /^requests\.(?!.*kubernetes\.io\/).*\//,
  /\.storageclass\.storage\.k8s\.io\/(requests\.storage|persistentvolumeclaims)$/,
  /\.deviceclass\.resource\.k8s\.io\/devices$/,
]
/** A quota never counts Events, or the kinds that are not stored. */
const NEVER_COUNTED = new Set([
  "count/events",
  "count/events.events.k8s.io",
  "count/bindings",
  "count/localsubjectaccessreviews.authorization.k8s.io",
])

/** Whether a quota reports the usage of this name. A `count/` needs a namespaced kind that is served. */
export function isTracked(name: string, isServed: (resource: Named) => boolean): boolean {
  const [, plural, group = ""] = /^count\/([^.]+)(?:\.(.+))?$/.exec(name) ?? []
  if (plural) return !NEVER_COUNTED.has(name) && isServed({ group, plural })
  return COUNTED_BY_NAME.test(name) || TRACKED.some((pattern) => pattern.test(name))
}

type Entry = readonly [string, Quantity]

function podUsage(pod: Tree): ReadonlyArray<Entry> {
  if (/^(Succeeded|Failed)$/.test(text(child(pod, "status"), "phase"))) return []
  const spec = specOf(pod)
  const overhead = amountsOf(child(spec, "overhead"))
  const requests = sum(podTotal(spec, "requests"), overhead)
  const limits = podTotal(spec, "limits")
  return [
    ["pods", ONE],
    ...only(requests, (name) => !name.includes("/")),
    ...Array.from(requests, ([name, amount]): Entry => [`requests.${name}`, amount]),
    ...[
      ...sum(
        limits,
        only(overhead, (name) => limits.has(name)),
      ),
    ]
      .filter(([name]) => COMPUTE.test(name))
      .map(([name, amount]): Entry => [`limits.${name}`, amount]),
  ]
}

function serviceUsage(service: Tree): ReadonlyArray<Entry> {
  const spec = specOf(service)
  const isBalanced = spec["type"] === "LoadBalancer"
  const ports = items(spec, "ports").filter(
    (port) =>
      spec["type"] === "NodePort" ||
      (isBalanced && (spec["allocateLoadBalancerNodePorts"] !== false || port["nodePort"])),
  )
  return [
    ["services.loadbalancers", countOf(Number(isBalanced))],
    ["services.nodeports", countOf(ports.length)],
  ]
}

function claimUsage(claim: Tree): ReadonlyArray<Entry> {
  const allocated = amountsOf(child(child(claim, "status"), "allocatedResources"))
  const storage = larger(resourcesOf(specOf(claim), "requests"), allocated).get("storage")
  const plain: Array<Entry> = storage ? [["requests.storage", storage]] : []
  const name =
    text(child(metaOf(claim), "annotations"), "volume.beta.kubernetes.io/storage-class") ||
    text(specOf(claim), "storageClassName")
  const ofClass = ([key, amount]: Entry): Entry => [
    `${name}.storageclass.storage.k8s.io/${key}`,
    amount,
  ]
  return name ? [...plain, ...plain.map(ofClass), ofClass(["persistentvolumeclaims", ONE])] : plain
}

const USAGE: Readonly<Record<string, (object: Tree) => ReadonlyArray<Entry>>> = {
  pods: podUsage,
  services: serviceUsage,
  persistentvolumeclaims: claimUsage,
}

export function usageOf({ group, plural }: Named, object: Tree): Amounts {
  if (group) return new Map([[`count/${plural}.${group}`, ONE]])
  const named: ReadonlyArray<Entry> = COUNTED_BY_NAME.test(plural) ? [[plural, ONE]] : []
  return new Map([[`count/${plural}`, ONE], ...named, ...(USAGE[plural]?.(object) ?? [])])
}

/** A Pod with resources of its own needs none on its containers. */
export const hasPodLevelResources = (spec: Tree): boolean => !isEmpty(child(spec, "resources"))
