// Exposes a Service by a Route where OpenShift's kind is served, and otherwise by an Ingress.
import { Plan, Task, Value } from "kubeplan/promise"

export function exposePlan({ host }: { host: string }): Plan.Plan {
  const metadata = { name: "shop" }
  const route = {
    apiVersion: "route.openshift.io/v1",
    kind: "Route",
    metadata,
    spec: { host, to: { kind: "Service", name: "shop" } },
  }
  const backend = { service: { name: "shop", port: { number: 80 } } }
  const ingress = {
    apiVersion: "networking.k8s.io/v1",
    kind: "Ingress",
    metadata,
    spec: { rules: [{ host, http: { paths: [{ path: "/", pathType: "Prefix", backend }] } }] },
  }
  const exposure = Value.map(Value.served(route), (isServed) => [isServed ? route : ingress])
  return Plan.make("expose", [Task.apply("expose", exposure), Task.prune("leftovers")])
}
