// Writes the address that the server has allocated to a Service into a ConfigMap.
import { Plan, Task, Value } from "kubeplan/promise"
import { service } from "./objects.ts"

export function addressPlan({ port }: { port: number }): Plan.Plan {
  const database = service("database", port)
  const address = Value.from(database, (live) => live.spec.clusterIP)
  const settings = (host: string) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "settings" },
    data: { database: `${host}:${port}` },
  })
  return Plan.make("address", [
    Task.apply("service", [database]),
    Task.apply("settings", [Value.map(address, settings)]),
  ])
}
