// Generates a password once, and puts it into a connection string.
import { Plan, Task, Value } from "kubeplan/promise"

export function passwordPlan({ user }: { user: string }): Plan.Plan {
  const connection = (password: string) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "connection" },
    stringData: { url: `postgres://${user}:${password}@database/shop` },
  })
  return Plan.make("password", [
    Task.generateSecret("credentials", "credentials", { password: 32 }),
    Task.apply(
      "connection",
      Value.map(Value.secret("credentials", "password"), (password) => [connection(password)]),
    ),
  ])
}
