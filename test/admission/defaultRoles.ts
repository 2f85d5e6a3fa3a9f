import type { RealServer } from "../differential/realServer.ts"

const KINDS = ["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"]
const LABEL = "kubernetes.io/bootstrapping"

/** The roles and bindings that a server without a controller manager starts with, cut to what grants rights. */
export async function readDefaultRoles(server: RealServer): Promise<Array<object>> {
  const found: Array<object> = []
  for (const kind of KINDS) {
    const path = `/apis/rbac.authorization.k8s.io/v1/${kind.toLowerCase()}s`
    const { body } = await server.send({ method: "GET", path, query: { labelSelector: LABEL } })
    for (const { metadata, ...rest } of (
      body as { items: Array<{ metadata: Record<string, object> }> }
    ).items) {
      const { name, namespace } = metadata
      const kept = Object.entries(metadata["labels"] ?? {}).filter(([key]) => key !== LABEL)
      const labels = kept.length > 0 ? Object.fromEntries(kept) : undefined
      found.push({ kind, metadata: { name, namespace, labels }, ...rest })
    }
  }
  return found
}
