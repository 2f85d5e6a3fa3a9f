import type { KubeObject, ObjectRef } from "kubeplan"
import { arrayAt, canonicalJson, recordAt, stringAt, valueAt } from "#core"
import { type Condition, dated, holds } from "../conditions.ts"
import type { WorkloadKind } from "./WorkloadKind.ts"

const phaseOf = (object: KubeObject): string => stringAt(object, "status", "phase") ?? "Pending"

export const claim: WorkloadKind = {
  status(object, { stage }) {
    if (stage === "starting") return undefined
    if (stage === "failed") return { phase: "Lost" }
    const capacity = recordAt(object, "spec", "resources", "requests")
    return { phase: "Bound", accessModes: arrayAt(object, "spec", "accessModes"), capacity }
  },
  isSettled: (object) => phaseOf(object) !== "Pending",
  revision: (object) => canonicalJson(valueAt(object, "spec", "resources")),
}

export const volume: WorkloadKind = {
  status(_, { stage, message }) {
    if (stage === "starting") return undefined
    return stage === "ready" ? { phase: "Available" } : { phase: "Failed", message }
  },
  isSettled: (object) => phaseOf(object) !== "Pending",
  revision: () => "",
}

/** From the range that is reserved for documentation, and the same for an object's whole life. */
const addressOf = ({ metadata }: KubeObject): string =>
  `192.0.2.${(Number.parseInt(metadata.uid?.slice(0, 4) ?? "", 16) % 254 || 0) + 1}`

export const ingress: WorkloadKind = {
  status: (object, { stage }) => ({
    loadBalancer: stage === "ready" ? { ingress: [{ ip: addressOf(object) }] } : {},
  }),
  isSettled: (object) => arrayAt(object, "status", "loadBalancer", "ingress").length > 0,
  revision: () => "",
}

export const service: WorkloadKind = {
  ...ingress,
  revision: (object) => (stringAt(object, "spec", "type") === "LoadBalancer" ? "" : undefined),
}

export function backendOf(apiService: KubeObject): ObjectRef | undefined {
  const name = stringAt(apiService, "spec", "service", "name")
  const namespace = stringAt(apiService, "spec", "service", "namespace")
  return name === undefined ? undefined : { apiVersion: "v1", kind: "Service", namespace, name }
}

export const unavailable = (
  object: KubeObject,
  now: string,
  reason: string,
  message: string,
): object => ({
  conditions: dated(object, now, [{ type: "Available", status: "False", reason, message }]),
})

export const apiService: WorkloadKind = {
  status(object, { stage, now, message }) {
    if (stage === "starting")
      return unavailable(object, now, "MissingEndpoints", "the Service has no ready endpoints")
    if (stage === "failed") return unavailable(object, now, "FailedDiscoveryCheck", message)
    const available: Condition = {
      type: "Available",
      status: "True",
      reason: "Passed",
      message: "all checks passed",
    }
    return { conditions: dated(object, now, [available]) }
  },
  isSettled: (object) => holds(object, "Available"),
  revision: (object) => backendOf(object) && canonicalJson(backendOf(object)),
}
