// Rolls a Deployment when a Secret that belongs to the user changes.
import { Plan, Task } from "kubeplan/promise"
import { deployment } from "./objects.ts"

export function restartPlan({ secretName }: { secretName: string }): Plan.Plan {
  const server = deployment("shop", {
    image: "shop:1",
    envFrom: [{ secretRef: { name: secretName } }],
  })
  return Plan.make("restart", [
    Task.apply("server", [server], {
      restartOn: [{ apiVersion: "v1", kind: "Secret", name: secretName }],
    }),
  ])
}
