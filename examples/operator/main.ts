// Runs the operator on the cluster that kubectl would choose, or in its pod.
import { Controller } from "kubeplan/controller"
import { webApps } from "./operator.ts"

// Given a namespace, the replicas elect a leader by a Lease there.
const namespace = process.env["LEASE_NAMESPACE"]
const leaderElection = namespace ? { namespace } : false

await Controller.run(webApps, { leaderElection, requestTimeoutMs: 10_000 })
