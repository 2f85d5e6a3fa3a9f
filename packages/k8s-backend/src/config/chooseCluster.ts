import { homedir } from "node:os"
import { delimiter, join, resolve } from "node:path"
import type { KubeConfigLike } from "../credentials/clientNode.ts"
import type { ClusterConfig, Environment } from "./ClusterConfig.ts"
import { Entry } from "./Entry.ts"
import { KubeconfigError, NoClusterConfigured } from "./errors.ts"
import { configFromEntries, type Selection } from "./fromEntries.ts"
import { selectFromHost } from "./hostConfig.ts"
import { selectInCluster } from "./inCluster.ts"
import { type Kubeconfig, readKubeconfig, type Section } from "./kubeconfigFiles.ts"

export interface ClusterChoice {
  /** A `KubeConfig` of @kubernetes/client-node 1.4 or 2. Its current context is used. */
  readonly kubeConfig?: KubeConfigLike | undefined
  /** Default: the files in `KUBECONFIG`, else `~/.kube/config`, else the pod's service account. */
  readonly kubeconfigPath?: string | undefined
  /** Default: the kubeconfig's current context. */
  readonly context?: string | undefined
  /** For objects that name none. Default: the context's or the pod's, else `default`. */
  readonly namespace?: string | undefined
}

const processEnvironment = (): Environment => ({
  variables: process.env,
  home: homedir(),
  serviceAccountDir: "/var/run/secrets/kubernetes.io/serviceaccount",
})

function defaultFiles({ variables, home }: Environment): ReadonlyArray<string> {
  const listed = (variables["KUBECONFIG"] ?? "").split(delimiter).filter(Boolean)
  return listed.length > 0 ? listed.map((file) => resolve(file)) : [join(home, ".kube", "config")]
}

function entryOf({ files, entries }: Kubeconfig, section: Section, name: string): Entry {
  const entry = entries[section].get(name)
  if (entry) return entry
  const known = [...entries[section].keys()].map((other) => `"${other}"`).join(", ") || "none"
  const detail = `there is no ${section} "${name}" (defined: ${known})`
  throw new KubeconfigError({ file: files.join(delimiter), detail })
}

function selectFromFiles(choice: ClusterChoice, environment: Environment): Selection {
  const { kubeconfigPath } = choice
  // An empty value is usually an unset shell variable, and must not select some other cluster.
  if (kubeconfigPath === "" || choice.context === "") {
    const detail = `the ${kubeconfigPath === "" ? "path" : "name of the context"} is empty`
    throw new KubeconfigError({ file: "kubeconfig", detail })
  }
  const files = kubeconfigPath ? [resolve(kubeconfigPath)] : defaultFiles(environment)
  const kubeconfig = readKubeconfig(files, { mustExist: kubeconfigPath !== undefined })
  const name = choice.context ?? kubeconfig.currentContext
  if (name === undefined) {
    const inCluster = kubeconfigPath ? undefined : selectInCluster(environment)
    if (inCluster) return inCluster
    throw new NoClusterConfigured({ searched: files })
  }
  const context = entryOf(kubeconfig, "context", name)
  const user = context.text("user")
  return {
    cluster: entryOf(kubeconfig, "cluster", context.text("cluster") ?? ""),
    user: user ? entryOf(kubeconfig, "user", user) : new Entry(context.file, "no user", {}),
    namespace: context.text("namespace"),
  }
}

/** Chooses as kubectl does, but never falls back to localhost:8080. */
export function chooseCluster(
  choice: ClusterChoice,
  environment: Environment = processEnvironment(),
): ClusterConfig {
  if (choice.kubeConfig && (choice.kubeconfigPath ?? choice.context) !== undefined) {
    const detail = "cannot be combined with kubeconfigPath or context"
    throw new KubeconfigError({ file: "kubeConfig", detail })
  }
  const selection = choice.kubeConfig
    ? selectFromHost(choice.kubeConfig)
    : selectFromFiles(choice, environment)
  const namespace = choice.namespace || selection.namespace
  return configFromEntries({ ...selection, namespace }, environment)
}
