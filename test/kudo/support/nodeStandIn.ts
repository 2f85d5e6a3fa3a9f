import { setTimeout as sleep } from "node:timers/promises"
import { Effect, ManagedRuntime } from "effect"
import { Cluster } from "kubeplan"
import { realCluster } from "kubeplan/k8s"
import type { ControlPlane } from "../../support/controlPlane.ts"
import { startKubelet } from "../../support/kubelet.ts"

const LATE_BINDING = {
  apiVersion: "storage.k8s.io/v1",
  kind: "StorageClass",
  metadata: {
    name: "late",
    annotations: { "storageclass.kubernetes.io/is-default-class": "true" },
  },
  provisioner: "example.com/none",
  volumeBindingMode: "WaitForFirstConsumer",
}
const RUNNING = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] }
const SUCCEEDED = { phase: "Succeeded" }

/**
 * Writes what a node would, on a control plane with controllers: pods become ready, those of Jobs
 * succeed, and exec gives what `exec` says. No container runs.
 */
export async function startNodeStandIn(
  plane: ControlPlane,
  exec: Parameters<typeof startKubelet>[1],
) {
  const kubelet = await startKubelet(plane, exec)
  const runtime = ManagedRuntime.make(realCluster({ kubeconfigPath: plane.kubeconfig }).layer)
  const cluster = await runtime.runPromise(Cluster.use(Effect.succeed))
  await runtime.runPromise(cluster.apply(LATE_BINDING))

  async function tend({ metadata, status }) {
    const ref = {
      apiVersion: "v1",
      kind: "Pod",
      namespace: metadata.namespace,
      name: metadata.name,
    }
    const write = (status) =>
      runtime.runPromise(
        cluster.patch(ref, { type: "merge", body: { status } }, { subresource: "status" }),
      )
    if (metadata.deletionTimestamp) {
      const input = { gracePeriodSeconds: 0, preconditions: { uid: metadata.uid } }
      const path = `/api/v1/namespaces/${ref.namespace}/pods/${ref.name}`
      await plane.kubectl(["delete", "--raw", path, "-f", "-"], { input })
    } else if (status.phase === "Pending") {
      if (metadata.annotations?.["kudo.dev/pipepod"]) await kubelet.bind(ref.namespace, ref.name)
      await write(metadata.ownerReferences?.[0].kind === "Job" ? SUCCEEDED : RUNNING)
    }
  }

  const stopped = new AbortController()
  const loop = (async () => {
    while (!stopped.signal.aborted) {
      const listed = cluster.list({ apiVersion: "v1", kind: "Pod" })
      const { items } = await runtime.runPromise(
        Effect.orElseSucceed(listed, () => ({ items: [] })),
      )
      // A pod may be gone by the time of its write. The next round sees to all that is left.
      await Promise.allSettled(items.map(tend))
      await sleep(150)
    }
  })()

  return {
    calls: kubelet.calls,
    async stop() {
      stopped.abort()
      await loop
      await Promise.all([runtime.dispose(), kubelet.stop()])
    },
  }
}
