import type { CredentialSource } from "../credentials/Credentials.ts"
import { kubeconfigCredentials } from "../credentials/kubeconfigCredentials.ts"
import type { ClusterConfig, Environment } from "./ClusterConfig.ts"
import type { Entry } from "./Entry.ts"
import { chooseProxy } from "./proxyChoice.ts"
import { systemAuthorities } from "./systemAuthorities.ts"

export interface Selection {
  readonly cluster: Entry
  readonly user: Entry
  readonly namespace: string | undefined
  /** Default: what `cluster` and `user` say. */
  readonly credentials?: (fromEntries: CredentialSource) => CredentialSource
}

function serverOf(cluster: Entry): URL {
  const text = cluster.text("server")
  if (!text) throw cluster.error("has no server")
  const full = text.includes("://") ? text : `https://${text}`
  if (!/^https?:/i.test(full) || !URL.canParse(full)) {
    throw cluster.error("server must be an https or http URL")
  }
  return new URL(full)
}

export function configFromEntries(selection: Selection, environment: Environment): ClusterConfig {
  const { cluster, user, namespace } = selection
  const server = serverOf(cluster)
  const credentials = kubeconfigCredentials(cluster, user, server, environment)
  return {
    server,
    proxy: chooseProxy(cluster, server, environment),
    systemAuthorities: () => systemAuthorities(environment),
    namespace: namespace || "default",
    compress: !cluster.flag("disable-compression"),
    credentials: selection.credentials?.(credentials) ?? credentials,
  }
}
