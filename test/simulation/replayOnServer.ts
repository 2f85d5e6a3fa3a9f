import { setTimeout as sleep } from "node:timers/promises"
import { Controller } from "kubeplan/controller"
import type { ClusterClient } from "kubeplan/promise"
import type { Case } from "../../packages/testing/src/simulation/cases/Case.ts"
import type { ControlPlane } from "../support/controlPlane.ts"
import { CONFIG_MAP, POD, SECRET, SERVICE, STATEFUL_SET } from "./bugs/objects.ts"
import { type ProxyOptions, startProxy } from "./Proxy.ts"

const APP = { apiVersion: "example.com/v1", kind: "App" }
const KINDS = [CONFIG_MAP, POD, SECRET, SERVICE, STATEFUL_SET]
/** Each tick includes a request, so that a slow server is given longer. */
const QUIET_TICKS = 12
const TICK_MS = 40

export interface Outcome {
  /** By kind and name, what two runs must agree on. */
  readonly objects: Map<string, string>
  readonly creations: Map<string, number>
}

interface Replay {
  readonly plane: ControlPlane
  /** It reaches the server directly. */
  readonly cluster: ClusterClient
  readonly make: () => Controller
  readonly specs: ReadonlyArray<object>
}

const nameOf = ({ kind, metadata }) => `${kind} default/${metadata.name}`

/** Plays a case of `checkController` in a new Namespace. It knows crashes after writes, and rewinds. */
export async function replayOnServer(
  { plane, cluster, make, specs }: Replay,
  { history, disturbances }: Case,
): Promise<Outcome> {
  const namespace = `run-${crypto.randomUUID()}`
  await cluster.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace } })
  const owner = { ...APP, metadata: { name: "one", namespace } }
  const creations = new Map<string, number>()
  const versions: string[] = []
  const pending = new Set(disturbances)
  const closing: Array<Promise<unknown>> = []
  let moment = { step: -1, writes: 0, changes: 0 }
  let hasCrashed = false

  const strikes = (is: string, at: string) =>
    [...pending].find(
      (it) => it.is === is && it.step === moment.step && it.at === at && pending.delete(it),
    )

  function onWrite({ object, isCreated, hasChanged }): boolean {
    if (isCreated) creations.set(nameOf(object), (creations.get(nameOf(object)) ?? 0) + 1)
    if (strikes("crash", `write ${++moment.writes}`)) hasCrashed = true
    if (hasChanged && strikes("crash", `change ${++moment.changes}`)) hasCrashed = true
    return !hasCrashed
  }

  async function start(past?: ProxyOptions["past"]) {
    const proxy = await startProxy(plane, { onWrite, ...(past && { past }) })
    const { kubeconfigPath } = proxy
    const options = { kubeconfigPath, namespaces: [namespace], logger() {} }
    return { proxy, running: await Controller.start(make(), options) }
  }
  let replica = await start()

  async function kill(): Promise<void> {
    await replica.proxy.stop()
    closing.push(replica.running.close())
    hasCrashed = false
  }

  async function rest(): Promise<void> {
    for (let ticks = 0, traffic = -1; ticks < QUIET_TICKS; ticks++) {
      if (hasCrashed) replica = await kill().then(() => start())
      await Promise.all([cluster.get(owner), sleep(TICK_MS)])
      const isBusy = replica.running.health().controllers.some(({ active }) => active > 0)
      if (isBusy || traffic !== replica.proxy.traffic()) ticks = 0
      traffic = replica.proxy.traffic()
    }
  }

  async function take(step): Promise<void> {
    const spec = specs[Number(step.spec)]
    const { resourceVersion } = await cluster.list({ ...APP, namespace })
    const change = { type: "json", body: [{ op: "add", path: "/spec", value: spec }] } as const
    if (step.do === "create") await cluster.create({ ...owner, spec })
    else if (step.do === "edit") await cluster.patch(owner, change)
    else await cluster.delete(owner)
    versions.push(resourceVersion)
  }

  try {
    for (const [index, step] of history.entries()) {
      moment = { step: index, writes: 0, changes: 0 }
      await take(step)
      await rest()
      const due = strikes("rewind", "rest")
      if (due?.is !== "rewind") continue
      if (due.toChange !== 1) throw new Error("Only a rewind to a step's own change can be played")
      const covers = (resource: string): boolean =>
        due.caches === "all" || due.caches === (resource === "apps" ? "owners" : "others")
      const version = await firstChangeAfter(plane, namespace, versions[due.toStep])
      replica = await kill().then(() => start({ version, covers }))
      await rest()
      replica.proxy.catchUp()
      await rest()
    }
  } finally {
    await kill()
    await Promise.all(closing)
  }
  if (pending.size > 0) throw new Error(`Never played: ${JSON.stringify([...pending])}`)

  const lists = await Promise.all(KINDS.map((kind) => cluster.list({ ...kind, namespace })))
  const objects = lists
    .flatMap(({ items }) => items)
    .map((it) => [nameOf(it), it.kind === POD.kind ? JSON.stringify(it.spec) : ""] as const)
  return { objects: new Map(objects), creations }
}

/** The version that the owner got by a step, which a watch from just before that step hears first. */
async function firstChangeAfter(plane: ControlPlane, namespace: string, version: string) {
  const query = `watch=true&timeoutSeconds=1&resourceVersion=${version}`
  const path = `/apis/${APP.apiVersion}/namespaces/${namespace}/apps?${query}`
  const [first] = (await plane.kubectl(["get", "--raw", path])).split("\n")
  return JSON.parse(first).object.metadata.resourceVersion
}

/** In the words with which a report of `checkController` begins each finding. */
export function findings(calm: Outcome, disturbed: Outcome): string[] {
  const names = new Set([...calm.objects.keys(), ...disturbed.creations.keys()])
  return [...names].flatMap((name) => {
    const [wanted, found] = [calm.objects.get(name), disturbed.objects.get(name)]
    if (wanted !== found)
      return found === undefined
        ? `${name} is missing`
        : wanted === undefined
          ? `${name} is left over`
          : `${name}: spec`
    const count = disturbed.creations.get(name) ?? 0
    return count > (calm.creations.get(name) ?? 0) ? `${name} is created ${count} times` : []
  })
}
