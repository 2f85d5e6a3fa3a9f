import * as Effect from "effect/Effect"
import type * as Layer from "effect/Layer"
import type { Cluster, PodExec } from "kubeplan"
import type { RealClusterOptions } from "kubeplan/k8s"
import { attempt } from "../attempt.ts"
import type { Session } from "../Session.ts"
import type { Flags } from "../usage/flags.ts"
import { VERSION } from "../version.ts"

export const realClusterOptions = (flags: Flags): RealClusterOptions => ({
  kubeconfigPath: flags.kubeconfig,
  context: flags.context,
  namespace: flags.namespace,
  userAgent: `kubeplan/${VERSION}`,
})

// Each backend is a chunk of the bundle, loaded only when it is chosen.
async function chosenLayer(flags: Flags): Promise<Layer.Layer<Cluster | PodExec>> {
  if (flags.fake) {
    const { openFake } = await import("./openFake.ts")
    return (await openFake(flags, { workloads: "ready", logSize: 0 })).layer
  }
  const { realCluster } = await import("kubeplan/k8s")
  return realCluster(realClusterOptions(flags)).layer
}

/** Runs `work` on the cluster that the flags choose. Its default namespace is that of `-n`. */
export const onCluster = <A, E>(
  session: Session,
  work: Effect.Effect<A, E, Cluster | PodExec>,
): Effect.Effect<A, unknown> =>
  Effect.flatMap(
    attempt(() => chosenLayer(session.flags)),
    (layer) => Effect.provide(work, layer),
  )
