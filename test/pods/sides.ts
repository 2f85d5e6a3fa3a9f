// The two clusters that are compared. Neither runs a kubelet: the steps write the Pods' status.
import { fakeCluster } from "kubeplan/fake"
import { partsOf } from "../../packages/fake-backend/src/cluster/makeFakeCluster.ts"
import { connect } from "../differential/realServer.ts"
import { eventually } from "../support/eventually.ts"
import { PLURALS, Scene } from "./Scene.ts"

/** Workloads run on `home`. DaemonSets select the other three by their label. */
const NODES = ["home", "node-a", "node-b", "node-c"].map((name) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { name, labels: { pool: name === "home" ? "home" : "daemons" } },
}))

export const pathOf = (kind, namespace, ...rest) =>
  [PLURALS[kind].replace(/\w+$/, `namespaces/${namespace}/$&`), ...rest].join("/")

export const mergePatch = (path, body) => ({
  method: "PATCH",
  path,
  headers: { "content-type": "application/merge-patch+json" },
  body,
})

export function fakeSide() {
  const cluster = fakeCluster({ pods: true, objects: NODES })
  const { server, world } = partsOf(cluster)
  const scene = new Scene()
  server.subscribe((event) => {
    scene.note(event)
    if (event.type === "ADDED" && event.object.kind === "Pod") cluster.holdPod(event.object)
  })
  return {
    scene,
    async send(request) {
      const response = server.handle({
        headers: { "content-type": "application/json" },
        ...request,
      })
      world.settle()
      return response
    },
    /** Waits out a Job's back-off, which the real controller does by itself. */
    passTime: () => cluster.advance("1 minute"),
  }
}

/** One connection and one set of watches, for any number of Namespaces. */
export async function realSides(plane) {
  const real = connect(plane)
  const scenes = new Map<string, Scene>()

  function bind({ metadata: { namespace, name }, spec }) {
    const required = spec.affinity?.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution
    const target = { name: required?.nodeSelectorTerms[0].matchFields[0].values[0] ?? "home" }
    const body = { apiVersion: "v1", kind: "Binding", metadata: { name }, target }
    void real.send({ method: "POST", path: pathOf("Pod", namespace, name, "binding"), body })
  }

  const sink = {
    push(event) {
      const { type, object } = event
      if (type === "ERROR") throw new Error(`A watch failed: ${object.message}`)
      scenes.get(object.metadata.namespace)?.note(event)
      if (type === "ADDED" && object.kind === "Pod" && !object.spec.nodeName) bind(object)
    },
  }
  const query = { watch: "true", resourceVersion: "0", timeoutSeconds: "86400" }
  const stops = await Promise.all(
    Object.values(PLURALS).map((path) => real.watch({ method: "GET", path, query }, sink)),
  )
  for (const body of NODES) {
    await real.send({ method: "POST", path: "/api/v1/nodes", body })
    // A new Node is tainted until a kubelet reports that it is ready.
    await real.send(mergePatch(`/api/v1/nodes/${body.metadata.name}`, { spec: { taints: null } }))
  }
  const path = pathOf("ServiceAccount", "default", "default")
  await eventually(async () => (await real.send({ method: "GET", path })).status === 200, {
    timeoutMs: 200_000,
  })
  return {
    open(namespace) {
      const scene = new Scene()
      scenes.set(namespace, scene)
      return { scene, send: real.send }
    },
    async discard(namespace) {
      scenes.delete(namespace)
      for (const kind of ["Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "Pod"]) {
        const body = { gracePeriodSeconds: 0, propagationPolicy: "Background" }
        await real.send({ method: "DELETE", path: pathOf(kind, namespace), body })
      }
    },
    close() {
      for (const stop of stops) stop()
      real.close()
    },
  }
}
