import type { ApiRequest } from "#core"
import type { Tree } from "./tree.ts"

const create = (path: string, body: Tree): ApiRequest => ({
  method: "POST",
  path,
  query: { fieldManager: "kube-apiserver" },
  body,
})

const priorityClass = (name: string, value: number, purpose: string): ApiRequest =>
  create("/apis/scheduling.k8s.io/v1/priorityclasses", {
    metadata: { name },
    value,
    description: `Used for system critical pods that must ${purpose}.`,
  })

/** What kube-apiserver creates in an empty cluster. */
export const BOOTSTRAP: ReadonlyArray<ApiRequest> = [
  ...["kube-system", "kube-public", "default", "kube-node-lease"].map((name) =>
    create("/api/v1/namespaces", { metadata: { name } }),
  ),
  priorityClass("system-node-critical", 2_000_001_000, "not be moved from their current node"),
  priorityClass(
    "system-cluster-critical",
    2_000_000_000,
    "run in the cluster, but can be moved to another node if necessary",
  ),
  create("/api/v1/namespaces/default/services", {
    metadata: { name: "kubernetes", labels: { component: "apiserver", provider: "kubernetes" } },
    spec: {
      clusterIP: "10.96.0.1",
      ipFamilyPolicy: "SingleStack",
      ports: [{ name: "https", port: 443, targetPort: 6443 }],
    },
  }),
]
