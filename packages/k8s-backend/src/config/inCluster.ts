import { existsSync } from "node:fs"
import { join } from "node:path"
import type { Environment } from "./ClusterConfig.ts"
import { Entry } from "./Entry.ts"
import type { Selection } from "./fromEntries.ts"
import { readText } from "./readText.ts"

/** The service account of the pod that this process runs in, if it does. */
export function selectInCluster({
  variables,
  serviceAccountDir,
}: Environment): Selection | undefined {
  const host = variables["KUBERNETES_SERVICE_HOST"]
  const port = variables["KUBERNETES_SERVICE_PORT"]
  const tokenFile = join(serviceAccountDir, "token")
  if (!host || !port || !existsSync(tokenFile)) return undefined
  const namespaceFile = join(serviceAccountDir, "namespace")
  const cluster = {
    server: `https://${host.includes(":") ? `[${host}]` : host}:${port}`,
    "certificate-authority": join(serviceAccountDir, "ca.crt"),
  }
  return {
    cluster: new Entry(serviceAccountDir, "the pod's cluster", cluster),
    user: new Entry(serviceAccountDir, "the pod's service account", { tokenFile }),
    namespace:
      variables["POD_NAMESPACE"] ||
      (existsSync(namespaceFile) ? readText(namespaceFile).trim() : undefined),
  }
}
