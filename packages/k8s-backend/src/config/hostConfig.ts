import { recordAt, stringAt, valueAt } from "#core"
import { delegateTo, type KubeConfigLike } from "../credentials/clientNode.ts"
import { Entry } from "./Entry.ts"
import { NoClusterConfigured } from "./errors.ts"
import type { Selection } from "./fromEntries.ts"

const SOURCE = "kubeConfig"

const CLUSTER_FIELDS = {
  server: "server",
  "certificate-authority": "caFile",
  "certificate-authority-data": "caData",
  "insecure-skip-tls-verify": "skipTLSVerify",
  "tls-server-name": "tlsServerName",
  "proxy-url": "proxyUrl",
}

const USER_FIELDS = {
  token: "token",
  exec: "exec",
  as: "impersonateUser",
  "client-certificate": "certFile",
  "client-certificate-data": "certData",
  "client-key": "keyFile",
  "client-key-data": "keyData",
}

const renamed = (source: unknown, names: Readonly<Record<string, string>>) =>
  Object.fromEntries(Object.entries(names).map(([to, from]) => [to, valueAt(source, from)]))

/**
 * The current context of a host's client-node `KubeConfig`. Exec plugins, token files and OIDC are
 * handled here, since client-node does not share one run of a plugin, react to a 401, or succeed
 * in an OIDC refresh.
 */
export function selectFromHost(host: KubeConfigLike): Selection {
  const current = host.getCurrentCluster()
  // What `loadFromDefault` makes up when it finds nothing.
  const isMadeUp =
    current?.server === "http://localhost:8080" && stringAt(current, "name") === "cluster"
  if (!current || isMadeUp) throw new NoClusterConfigured({ searched: ["the given KubeConfig"] })

  const user = host.getCurrentUser?.()
  const tokenFile = stringAt(user, "authProvider", "config", "tokenFile")
  const oidc = stringAt(user, "authProvider", "name") === "oidc" && recordAt(user, "authProvider")
  const isOurs = tokenFile !== undefined || oidc !== false || "command" in recordAt(user, "exec")
  const context = host.getContextObject?.(host.getCurrentContext?.() ?? "")
  return {
    cluster: new Entry(SOURCE, "the current cluster", renamed(current, CLUSTER_FIELDS)),
    user: new Entry(
      SOURCE,
      "the current user",
      isOurs
        ? { ...renamed(user, USER_FIELDS), tokenFile, "auth-provider": oidc || undefined }
        : {},
    ),
    namespace: stringAt(context, "namespace")?.trim(),
    ...(!isOurs && { credentials: (base) => delegateTo(host, current.server, base) }),
  }
}
