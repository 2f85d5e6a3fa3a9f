import { arrayAt, stringAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import type { ObjectRef } from "../object/ref.ts"
import { conditionOf, explained, trueConditionOf } from "./conditions.ts"
import type { Readiness } from "./Readiness.ts"
import { failed, inProgress, ready, readyWith } from "./verdicts.ts"

const phaseOf = (object: KubeObject): string | undefined => stringAt(object, "status", "phase")

const storageClassNameOf = (claim: KubeObject): string | undefined =>
  claim.metadata.annotations?.["volume.beta.kubernetes.io/storage-class"] ??
  stringAt(claim, "spec", "storageClassName")

export function storageClassOf(claim: KubeObject): ReadonlyArray<ObjectRef> {
  const name = storageClassNameOf(claim)
  if (!name || phaseOf(claim) === "Bound") return []
  return [{ apiVersion: "storage.k8s.io/v1", kind: "StorageClass", name }]
}

export function claimReadiness(claim: KubeObject, related: ReadonlyArray<KubeObject>): Readiness {
  if (phaseOf(claim) === "Bound") return ready
  if (phaseOf(claim) === "Lost") return failed("the claim has lost its volume")
  const volume = stringAt(claim, "spec", "volumeName")
  if (volume) return inProgress(`the claim is not yet bound to the volume ${volume}`)
  const name = storageClassNameOf(claim)
  if (!name) return inProgress("the claim is not bound, and names no StorageClass")
  const storageClass = related.find(
    ({ kind, metadata }) => kind === "StorageClass" && metadata.name === name,
  )
  if (storageClass === undefined) {
    return inProgress(`the claim is not bound; its StorageClass ${name} is missing or unreadable`)
  }
  if (storageClass["volumeBindingMode"] === "WaitForFirstConsumer") {
    return readyWith("the claim will be bound when a pod uses it")
  }
  return inProgress(`the claim is waiting for a volume of the StorageClass ${name}`)
}

export function serviceReadiness(service: KubeObject): Readiness {
  if (stringAt(service, "spec", "type") !== "LoadBalancer") return ready
  const addressed =
    arrayAt(service, "status", "loadBalancer", "ingress").length > 0 ||
    arrayAt(service, "spec", "externalIPs").length > 0
  return addressed ? ready : inProgress("the load balancer has no address yet")
}

export const namespaceReadiness = (namespace: KubeObject): Readiness =>
  phaseOf(namespace) === "Terminating" ? inProgress("it is being deleted") : ready

export function crdReadiness(crd: KubeObject): Readiness {
  const names = conditionOf(crd, "NamesAccepted")
  if (names?.status === "False") return failed(explained("its names were not accepted", names))
  if (trueConditionOf(crd, "Established")) return ready
  return inProgress(explained("it is not established", conditionOf(crd, "Established")))
}

export function apiServiceReadiness(apiService: KubeObject): Readiness {
  const available = conditionOf(apiService, "Available")
  if (available?.status === "True") return ready
  return inProgress(explained("it is not available", available))
}
