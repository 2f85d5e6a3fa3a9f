import { setTimeout as sleep } from "node:timers/promises"
import type { Engine } from "kubeplan/promise"
import type { Mirror } from "./Mirror.ts"

const holds = (type: string) => ({ type, status: "True" })

function finishedStatus({ kind, metadata, status }): object | undefined {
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
  return undefined
}

/** Finishes Jobs and rollouts in place of the controllers and the kubelet, until the signal comes. */
export async function finishWorkloads(engine: Engine, mirror: Mirror, signal: AbortSignal) {
  while (!signal.aborted) {
    const writes = [...mirror.objects.values()].map(async (object) => {
      const status = finishedStatus(object)
      if (status) await engine.cluster.applyStatus(object, status, { ifUnchanged: true })
    })
    // What fails is still there on the next turn.
    await Promise.allSettled(writes)
    await sleep(300)
  }
}
