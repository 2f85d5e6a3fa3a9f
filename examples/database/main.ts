// Runs the operator on the cluster that kubectl would choose, or in its pod.
import { Controller } from "kubeplan/controller"
import { databases } from "./operator.ts"

// Given a namespace, the replicas elect a leader by a Lease there.
const namespace = process.env["LEASE_NAMESPACE"]
const port = process.env["HEALTH_PORT"]

await Controller.run(databases, {
  leaderElection: namespace ? { namespace } : false,
  health: port ? { port: Number(port) } : undefined,
})
