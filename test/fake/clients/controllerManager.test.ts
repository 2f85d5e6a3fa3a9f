import { expect, it, onTestFinished } from "vitest"
import { eventually } from "../../support/eventually.ts"
import { deployment, job, namespace, pods, service, statefulSet } from "../../support/objects.ts"
import { ProcessGroup } from "../../support/processGroup.ts"
import { describeWithBinaries } from "../../support/suites.ts"
import { servedTo } from "./served.ts"

describeWithBinaries("the real kube-controller-manager against the fake", {}, (binaries) => {
  it("runs workloads with its default settings", async () => {
    const { cluster, server, kubeconfig } = await servedTo(binaries, { workloads: "manual" })
    const group = new ProcessGroup()
    onTestFinished(() => group.stop())
    // By default it would also serve its own health on a fixed port of every interface.
    const flags = [`--kubeconfig=${kubeconfig}`, "--secure-port=0"]
    const manager = group.start(binaries.controllerManager, flags)

    const claim = {
      metadata: { name: "data" },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
    }
    const selector = { matchLabels: { app: "db" } }
    const template = { ...pods().template, metadata: { labels: { app: "db" } } }
    cluster.apply({ apiVersion: "v1", kind: "Node", metadata: { name: "node" } })
    cluster.apply(namespace("shop"))
    cluster.apply(deployment("web", { replicas: 2 }))
    cluster.apply(service("web"))
    cluster.apply(statefulSet("db", { selector, template, volumeClaimTemplates: [claim] }))
    cluster.apply(job("once"))

    /** Does the part of a scheduler and a kubelet until the check holds. */
    const withKubelets = (check) =>
      eventually(async () => {
        group.assertRunning(manager)
        for (const pod of cluster.list("Pod", { fieldSelector: "status.phase=Pending" })) {
          const { name } = pod.metadata
          await fetch(`${server.url}/api/v1/namespaces/default/pods/${name}/binding`, {
            method: "POST",
            headers: { "content-type": "application/json" },
            body: JSON.stringify({ metadata: { name }, target: { name: "node" } }),
          })
          const conditions = [{ type: "Ready", status: "True" }]
          const running = { phase: "Running", podIP: "192.0.2.1", conditions }
          const status = pod.spec.restartPolicy === "Never" ? { phase: "Succeeded" } : running
          cluster.patch(pod, { status }, { subresource: "status" })
        }
        check()
      })
    const names = (kind, options = {}) =>
      cluster.list(kind, options).map(({ metadata }) => metadata.name)
    const images = () =>
      cluster.list("Pod", { labelSelector: "app=demo" }).map(({ spec }) => spec.containers[0].image)

    await withKubelets(() => {
      expect(cluster.get(deployment("web"))?.status.availableReplicas).toBe(2)
      expect(cluster.get(statefulSet("db"))?.status.readyReplicas).toBe(1)
      expect(cluster.get(job("once"))?.status.conditions).toContainEqual(
        expect.objectContaining({ type: "Complete", status: "True" }),
      )
      expect(names("PersistentVolumeClaim")).toEqual(["data-db-0"])
      expect(names("ServiceAccount", { namespace: "shop" })).toEqual(["default"])
      expect(
        cluster.list("EndpointSlice").flatMap(({ endpoints }) => endpoints ?? []),
      ).toHaveLength(2)
      expect(cluster.list("Event").map(({ reason }) => reason)).toContain("ScalingReplicaSet")
    })
    cluster.apply(deployment("web", { replicas: 2, ...pods("second") }))
    await withKubelets(() => expect(images()).toEqual(["second", "second"]))

    expect(names("Lease", { namespace: "kube-system" })).toEqual(["kube-controller-manager"])
    // A conflict, or an object that is not there yet, is part of its ordinary work.
    const refused = cluster
      .requests()
      .filter(({ status }) => status >= 400 && ![404, 409].includes(status))
    expect(refused).toEqual([])
  })
})
