import type { KindRules } from "../../rest/Call.ts"
import { child, ensure, items, specOf, text, type Tree } from "../../tree.ts"
import { dns1035Label } from "../../validation/names.ts"
import { checking, fill } from "../common.ts"
import { allocate } from "./allocate.ts"
import { isExternal, isLoadBalancer, needsAddress } from "./needs.ts"
import { TRAFFIC_POLICIES, validateService, validateServiceStatus } from "./validate.ts"

const ingressOf = (service: Tree): ReadonlyArray<Tree> =>
  items(child(child(service, "status"), "loadBalancer"), "ingress")

function defaults(service: Tree): void {
  const spec = ensure(service, "spec")
  fill(spec, { type: "ClusterIP", sessionAffinity: "None" })
  if (spec["sessionAffinity"] === "None") delete spec["sessionAffinityConfig"]
  if (spec["sessionAffinity"] === "ClientIP") {
    fill(ensure(ensure(spec, "sessionAffinityConfig"), "clientIP"), { timeoutSeconds: 10_800 })
  }
  for (const port of items(spec, "ports")) {
    port["protocol"] ??= "TCP"
    port["targetPort"] ||= port["port"]
  }
  if (isExternal(spec)) fill(spec, { externalTrafficPolicy: "Cluster" })
  if (needsAddress(spec)) fill(spec, { internalTrafficPolicy: "Cluster" })
  if (!isLoadBalancer(spec)) return
  fill(spec, { allocateLoadBalancerNodePorts: true })
  for (const ingress of ingressOf(service)) if (ingress["ip"]) fill(ingress, { ipMode: "VIP" })
}

export const serviceRules: KindRules = {
  name: dns1035Label,
  defaults,
  prepare: (service, old, call) => {
    if (!call.subresource) allocate(service, old, call)
    const spec = specOf(service)
    // An ExternalName Service shows no traffic policy. A wrong one stays, for validation to refuse.
    if (!needsAddress(spec) && TRAFFIC_POLICIES.includes(text(spec, "internalTrafficPolicy")))
      delete spec["internalTrafficPolicy"]
  },
  validate: checking(validateService),
  validateStatus: checking(validateServiceStatus),
  createsOnUpdate: true,
  returnsDeleted: true,
  selectable: { "spec.clusterIP": "", "spec.type": "" },
}
