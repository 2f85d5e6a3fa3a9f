import type { KubeObject } from "kubeplan"
import { arrayAt, cloneJson, jsonEquals, refOf, stringAt } from "#core"
import { selects } from "../../server/store/selectors.ts"
import { isTerminating, uidOf } from "../World.ts"
import { accepted, type Manager } from "./Manager.ts"
import {
  controllerReference,
  type Fields,
  type Labels,
  labelsOf,
  namespaceOf,
  type Pod,
} from "./objects.ts"
import { hasEnded, isReady } from "./pod.ts"

const SLICE = { apiVersion: "discovery.k8s.io/v1", kind: "EndpointSlice" }
const MANAGED_BY = "endpointslice.kubernetes.io/managed-by"
const CONTROLLER = "endpointslice-controller.k8s.io"
const MOST_ENDPOINTS = 100

interface ServicePort {
  readonly name?: string
  readonly protocol: string
  readonly appProtocol?: string
  readonly targetPort: number | string
}

interface Service extends KubeObject {
  readonly spec: {
    readonly type?: string
    readonly clusterIP?: string
    readonly selector?: Labels
    readonly ports?: ReadonlyArray<ServicePort>
    readonly publishNotReadyAddresses?: boolean
  }
}

interface Contents {
  ports: Fields[]
  readonly endpoints: Fields[]
}

/** A port that the Service names and the Pod does not have is left out. */
function portsOf(service: Service, { spec }: Pod): Fields[] {
  const sidecars = spec.initContainers?.filter((one) => one.restartPolicy === "Always") ?? []
  const offered = [...spec.containers, ...sidecars].flatMap(({ ports = [] }) => ports)
  return (service.spec.ports ?? []).flatMap(({ name = "", protocol, appProtocol, targetPort }) => {
    const port =
      typeof targetPort === "number"
        ? targetPort
        : offered.find((one) => one.name === targetPort && one.protocol === protocol)?.containerPort
    return port === undefined ? [] : [{ name, protocol, appProtocol, port }]
  })
}

function endpointOf(manager: Manager, service: Service, pod: Pod): Fields {
  const { nodeName, hostname, subdomain } = pod.spec
  const [serving, terminating] = [isReady(pod), isTerminating(pod)]
  const ready = service.spec.publishNotReadyAddresses === true || (serving && !terminating)
  const node = manager.get("Node", "", nodeName ?? "")
  return {
    addresses: [pod.status?.podIP],
    conditions: { ready, serving, terminating },
    targetRef: { ...refOf(pod), apiVersion: undefined, uid: uidOf(pod) },
    nodeName,
    zone: stringAt(node, "metadata", "labels", "topology.kubernetes.io/zone"),
    hostname: subdomain === service.metadata.name ? hostname : undefined,
  }
}

/**
 * Returns the contents of the existing slices in their order, followed by those of any new slices.
 * A Pod stays in its slice, so that one change is one write. A slice has one set of ports, which
 * its first Pod decides.
 */
function contentsOf(
  manager: Manager,
  service: Service,
  slices: ReadonlyArray<KubeObject>,
): Contents[] {
  const all = slices.map((): Contents => ({ ports: [], endpoints: [] }))
  const homes = new Map(
    slices.flatMap((slice, index) =>
      arrayAt(slice, "endpoints").map(
        (one) => [stringAt(one, "targetRef", "uid"), all[index]] as const,
      ),
    ),
  )
  const selector = { matchLabels: service.spec.selector ?? {} }
  const pods = manager.index
    .selectPods<Pod>(namespaceOf(service), selector)
    .filter((pod) => pod.status?.podIP && !hasEnded(pod))
  const isNew = (pod: Pod): number => Number(!homes.has(uidOf(pod)))
  for (const pod of pods.sort((left, right) => isNew(left) - isNew(right))) {
    const ports = cloneJson(portsOf(service, pod))
    const takes = ({ endpoints, ports: own }: Contents): boolean =>
      endpoints.length === 0 || (endpoints.length < MOST_ENDPOINTS && jsonEquals(own, ports))
    const home = homes.get(uidOf(pod))
    let contents = home && takes(home) ? home : all.find(takes)
    if (!contents) all.push((contents = { ports, endpoints: [] }))
    contents.ports = ports
    contents.endpoints.push(cloneJson(endpointOf(manager, service, pod)))
  }
  return all.length > 0 ? all : [{ ports: [], endpoints: [] }]
}

function sync(manager: Manager, service: Service): void {
  const { type, selector, clusterIP } = service.spec
  if (!selector || type === "ExternalName" || isTerminating(service)) return
  const [{ name }, namespace] = [service.metadata, namespaceOf(service)]
  const labels = {
    ...labelsOf(service),
    ...(clusterIP === "None" && { "service.kubernetes.io/headless": "" }),
    "kubernetes.io/service-name": name,
    [MANAGED_BY]: CONTROLLER,
  }
  const slices = manager.index
    .controlledBy(service, "EndpointSlice.discovery.k8s.io")
    .filter((slice) => labelsOf(slice)[MANAGED_BY] === CONTROLLER && !isTerminating(slice))
  const wanted = contentsOf(manager, service, slices)
  // A Service without Pods keeps one empty slice.
  const placeholder = wanted.every(({ endpoints }) => endpoints.length === 0) && wanted[0]
  for (const [index, contents] of wanted.entries()) {
    const slice = slices[index]
    if (!slice) {
      const ownerReferences = [controllerReference(service)]
      const metadata = { namespace, generateName: `${name}-`, labels, ownerReferences }
      manager.create({ ...SLICE, metadata, addressType: "IPv4", ...contents })
      continue
    }
    if (contents.endpoints.length === 0 && contents !== placeholder) {
      manager.delete(slice)
      continue
    }
    const stored = { ports: slice["ports"] ?? [], endpoints: slice["endpoints"] ?? [] }
    if (jsonEquals(stored, contents) && jsonEquals(labelsOf(slice), labels)) continue
    const body = { ...slice, metadata: { ...slice.metadata, labels }, ...contents }
    accepted(manager.world.send(slice, { method: "PUT", body }), "FailedToUpdateEndpointSlices")
  }
}

/** Lists the addresses of the Pods that a Service selects. */
export function endpointSlices(manager: Manager): void {
  manager.control<Service>("Service", (service) => sync(manager, service), { last: true })
  manager.watch("Pod", ({ object, previous = object }) => {
    const versions = ([object, previous] as Pod[]).filter((pod) => pod.status?.podIP)
    if (versions.length === 0) return
    for (const service of manager.index.list<Service>("Service", namespaceOf(object))) {
      const matchLabels = service.spec.selector
      if (matchLabels && versions.some((pod) => selects({ matchLabels }, labelsOf(pod))))
        manager.sync(service)
    }
  })
}
