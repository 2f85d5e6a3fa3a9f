import { setTimeout as sleep } from "node:timers/promises"
import type { Engine } from "kubeplan/promise"
import type { Informer } from "./Informer.ts"

const holds = (type: string) => ({ type, status: "True" })

/** The status of a workload that has finished, unless it has that already. */
export function finishedStatus({ kind, metadata, spec, status }): object | undefined {
  if (kind === "Job" && !status?.succeeded) {
    const now = new Date().toISOString().replace(/\.\d+/, "")
    const conditions = [holds("SuccessCriteriaMet"), holds("Complete")]
    return { succeeded: 1, startTime: now, completionTime: now, conditions }
  }
  if (kind === "Deployment" && status?.observedGeneration !== metadata.generation) {
    const counts = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 }
    const conditions = [
      holds("Available"),
      { ...holds("Progressing"), reason: "NewReplicaSetAvailable" },
    ]
    return { observedGeneration: metadata.generation, ...counts, conditions }
  }
  if (kind === "StatefulSet" && status?.observedGeneration !== metadata.generation) {
    const { replicas } = spec
    const revision = `${metadata.name}-${metadata.generation}`
    return {
      observedGeneration: metadata.generation,
      replicas,
      readyReplicas: replicas,
      availableReplicas: replicas,
      currentReplicas: replicas,
      updatedReplicas: replicas,
      currentRevision: revision,
      updateRevision: revision,
    }
  }
  return undefined
}

/** Finishes Jobs and rollouts in place of the controllers and the kubelet, until the signal comes. */
export async function finishWorkloads(engine: Engine, informer: Informer, signal: AbortSignal) {
  while (!signal.aborted) {
    const writes = [...informer.objects.values()].map(async (object) => {
      const status = finishedStatus(object)
      if (status) await engine.cluster.applyStatus(object, status, { ifUnchanged: true })
    })
    // What fails is still there on the next turn.
    await Promise.allSettled(writes)
    await sleep(300)
  }
}
