import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { Cluster, type ClusterError } from "kubeplan"
import { persistenceOf } from "#core"

/** Whether a set is an instance of a package. It asks without loading `kubeplan/kudo`. */
export function isInstance(set: string): Effect.Effect<boolean, ClusterError, Cluster> {
  if (!/^[a-z0-9.-]{1,63}$/.test(set)) return Effect.succeed(false)
  const record = { apiVersion: "v1", kind: "Secret", name: `kubeplan-instance.${set}` }
  return Cluster.use((cluster) => cluster.get(record, { metadataOnly: true })).pipe(
    Effect.retry({
      schedule: Schedule.exponential("100 millis"),
      times: 4,
      while: (error) => persistenceOf(error) === "transient",
    }),
    Effect.map((secret) => secret !== undefined),
  )
}
