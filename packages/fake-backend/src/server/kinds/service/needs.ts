// What the spec of a Service calls for.
import { texts, type Tree } from "../../tree.ts"

export const isLoadBalancer = (spec: Tree): boolean => spec["type"] === "LoadBalancer"
export const isHeadless = (spec: Tree): boolean => spec["clusterIP"] === "None"
export const needsAddress = (spec: Tree): boolean => spec["type"] !== "ExternalName"
export const needsNodePorts = (spec: Tree): boolean =>
  spec["type"] === "NodePort" || isLoadBalancer(spec)

export const needsHealthCheck = (spec: Tree): boolean =>
  isLoadBalancer(spec) && spec["externalTrafficPolicy"] === "Local"

export const isExternal = (spec: Tree): boolean =>
  needsNodePorts(spec) || (spec["type"] === "ClusterIP" && texts(spec, "externalIPs").length > 0)
