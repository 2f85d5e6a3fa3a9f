import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import type { FakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { type Interceptor, partsOf, seededRandom } from "#fake"
import type { Client, Replica, Subject } from "../../Subject.ts"
import { Connections } from "./Connections.ts"
import { HttpReplica } from "./HttpReplica.ts"
import { served, whileObserving } from "./observe.ts"
import { Process } from "./Process.ts"
import { ReplicaClock } from "./ReplicaClock.ts"
import { Sequencer } from "./Sequencer.ts"
import type { StartReplica } from "./StartReplica.ts"

/** Without a token, Pepr's client would send that of the Pod in which the test runs. */
function withToken(kubeconfig: string): string {
  const parsed = JSON.parse(kubeconfig) as { readonly users: ReadonlyArray<object> }
  const users = parsed.users.map((it) => ({ ...it, user: { token: "unused" } }))
  return JSON.stringify({ ...parsed, users })
}

/** Runs a check whose replicas each reach the fake through a server of their own on loopback. */
export async function overHttp<Report>(
  start: StartReplica,
  hangsAfterMs: number,
  check: (start: Subject["start"]) => Promise<Report>,
): Promise<Report> {
  const folder = mkdtempSync(join(tmpdir(), "kubeplan-"))
  const watched = new WeakMap<FakeCluster, Set<string>>()
  let started = 0

  async function startReplica(client: Client): Promise<Replica> {
    const { cluster, name, seed } = client
    const { gateway, timeline } = partsOf(cluster)
    const collections = watched.get(cluster) ?? new Set()
    watched.set(cluster, collections)
    const sequencer = new Sequencer(gateway.interceptors.get(name) as Interceptor, collections)
    gateway.interceptors.set(name, sequencer.intercept)

    const server = await serveFake(cluster, { client: name })
    const connections = new Connections(Number(new URL(server.url).port))
    served.set(connections.port, connections)
    const kubeconfig = withToken(server.kubeconfig)
    const kubeconfigFile = join(folder, `${++started}.json`)
    writeFileSync(kubeconfigFile, kubeconfig)

    const [clock, random] = [new ReplicaClock(timeline), seededRandom(seed, name)]
    const process = new Process({ clock, connections, random, kubeconfigFile })
    const death = new AbortController()
    const replica = new HttpReplica({ client, process, sequencer, server, death, hangsAfterMs })
    process.run(() =>
      start({ kubeconfig, signal: death.signal, waitFor: (it) => process.waitFor(it) }),
    )
    return replica
  }

  try {
    return await whileObserving(() => check(startReplica))
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
