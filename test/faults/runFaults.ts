import { setTimeout as sleep } from "node:timers/promises"
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64"
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus"
import { createEngine, Plan, Task } from "kubeplan/promise"
import type { ControlPlane } from "../support/controlPlane.ts"
import { eventually } from "../support/eventually.ts"
import { serviceMonitorCrd } from "../support/serviceMonitorCrd.ts"
import { account, webAppSetup } from "../support/webAppSetup.ts"
import { createdTooOften, differences, leftToCollector } from "./audit.ts"
import { flowSchema, priorityLevel, serverCounts } from "./flowControl.ts"
import { keyOf } from "./Informer.ts"
import { bundleOperator, Replica, type Usage } from "./Replica.ts"
import { Tenant } from "./Tenant.ts"
import { insist, PATIENCE } from "./Users.ts"

/** Namespaces are deleted. No garbage collector runs, so that it cannot cover for a faulty teardown. */
export const CONTROL_PLANE = { controllers: ["namespace"] }

export interface FaultOptions {
  readonly resources: number
  readonly rounds: number
  readonly seed: number
  /** Without it, both replicas are active. */
  readonly elects: boolean
  readonly log?: (line: string) => void
}

/** Taken once all has converged: before the first round, and after each. */
export interface Sample extends Usage {
  readonly watches: number
  readonly edits: number
  readonly throttled: number
  readonly secondsToConverge: number
}

export interface FaultReport {
  /** Memory and sockets are those of the replica that is killed only before the first sample. */
  readonly samples: Sample[]
  readonly leftToCollector: string[]
  readonly problems: string[]
}

/** Longer than the operator takes to give up on a silent connection. */
const SILENCE_MS = 12_000
const FAULT_MS = 4000
const EDIT_PAUSE_MS = 250

/** Runs two replicas of the example operator through rounds of faults. */
export async function runFaults(plane: ControlPlane, options: FaultOptions): Promise<FaultReport> {
  const { resources, rounds, seed, elects, log = () => {} } = options
  const generator = xoroshiro128plus(seed)
  const engine = createEngine({ kubeconfigPath: plane.kubeconfig })
  const replicas: Replica[] = []
  const random = () => uniformFloat64(generator)
  const resident = new Tenant(plane.kubeconfig, "default", resources, random)
  const visitor = new Tenant(plane.kubeconfig, "visitor", Math.ceil(resources / 10), random)
  const tenants = [resident, visitor]
  const { informer, users } = resident
  const put = (object) => insist(() => engine.cluster.apply(object))
  const samples: Sample[] = []
  let throttled = 0

  async function converge(state = { hasCrd: true }): Promise<number> {
    const start = performance.now()
    const crashes = () => replicas.flatMap((replica) => replica.crashes)
    await eventually(() => {
      const found =
        crashes().length > 0
          ? []
          : tenants.flatMap((it) => differences(it.informer, it.users, state))
      if (found.length > 0) throw new Error(`No convergence:\n${found.slice(0, 20).join("\n")}`)
    }, PATIENCE)
    if (crashes().length > 0) throw new Error(`A replica crashed:\n${crashes().join("\n")}`)
    return (performance.now() - start) / 1000
  }

  /** The users go on editing while the fault lasts, and for a while after. */
  async function during(name: string, fault: () => unknown, lasts = FAULT_MS): Promise<void> {
    log(name)
    let isOver = false
    const edit = async () => {
      while (!isOver) await users.editOne().then(() => sleep(EDIT_PAUSE_MS))
    }
    const injected = sleep(EDIT_PAUSE_MS * 4)
      .then(fault)
      .then(() => sleep(lasts))
    await Promise.all([edit(), injected.finally(() => (isOver = true))])
  }

  async function round([survivor, restarted]: Replica[], index: number): Promise<void> {
    await during("a Namespace is deleted", () => visitor.deleteNamespace(), 1000)
    await during("a replica is killed", () => restarted.killAndRestart())
    await during(
      "connections are cut",
      () => replicas.forEach(({ network }) => network.cut()),
      1000,
    )
    const silenced = index % 2 === 0 ? survivor : restarted
    await during("one replica's connections go silent", silenced.network.silence, SILENCE_MS)

    const before = await serverCounts(plane)
    await during("the server throttles", () => put(priorityLevel({ throttled: true })))
    await during("a replica is killed while throttled", () => restarted.killAndRestart())
    await put(priorityLevel({ throttled: false }))
    throttled += (await serverCounts(plane)).throttled - before.throttled

    await visitor.gone()
    await during("the Namespace comes back", () => visitor.moveIn(), 0)
    await during("the API server restarts", plane.restartApiServer)
    await during("the ServiceMonitor CRD goes", async () => {
      await insist(() => engine.cluster.delete(serviceMonitorCrd))
      for (const tenant of tenants) tenant.users.expectMonitorsAgain()
    })
    await converge({ hasCrd: false })
    await during("the ServiceMonitor CRD comes", () => put(serviceMonitorCrd))
  }

  try {
    const setup = await webAppSetup({ elects })
    const prepared = [...setup, serviceMonitorCrd, priorityLevel({ throttled: false }), flowSchema]
    await engine.run(Plan.make("setup", [Task.apply("all", prepared)]))
    const token = await plane.kubectl([
      "create",
      "token",
      account.name,
      "-n",
      account.namespace,
      "--duration=24h",
    ])
    const program = await bundleOperator(plane.dir)
    const { watches: serverWatches } = await serverCounts(plane)
    const env = elects ? { LEASE_NAMESPACE: account.namespace } : {}
    for (const _ of [1, 2]) replicas.push(await Replica.start(plane, program, token.trim(), env))

    async function sample(): Promise<void> {
      const secondsToConverge = await converge()
      const watches = (await serverCounts(plane)).watches - serverWatches
      const usage = await replicas[0].usage()
      samples.push({ ...usage, watches, edits: users.edits, throttled, secondsToConverge })
      log(`converged in ${secondsToConverge.toFixed(1)} s`)
    }

    await Promise.all(tenants.map((tenant) => tenant.moveIn()))
    log("both replicas are killed during the first rollout")
    await eventually(() => informer.objects.size > resources * 2, PATIENCE)
    await Promise.all(replicas.map((replica) => replica.killAndRestart()))
    await sample()
    await Promise.all(
      resident.names.filter((_, index) => index % 5 === 0).map((name) => users.addBystander(name)),
    )

    for (let index = 0; index < rounds; index++) {
      log(`round ${index + 1} of ${rounds}`)
      await round(replicas, index)
      await sample()
    }
  } finally {
    await Promise.all([
      ...[engine, ...tenants].map((it) => it.close()),
      ...replicas.map((replica) => replica.stop()),
    ])
  }

  const problems = [
    ...tenants.flatMap((it) => createdTooOften(it.informer, it.users)),
    ...(elects ? await leaseProblems(plane) : []),
    ...replicas.flatMap(({ crashes }) => crashes),
    ...growth(samples),
    ...(throttled > 0 ? [] : ["the server never answered 429"]),
  ]
  return { samples, leftToCollector: leftToCollector(informer, users).map(keyOf), problems }
}

/** Both replicas were killed once, and have now been stopped cleanly. */
async function leaseProblems(plane: ControlPlane): Promise<string[]> {
  const get = ["get", "lease", account.name, "-n", account.namespace, "-o", "json"]
  const { holderIdentity, leaseTransitions } = JSON.parse(await plane.kubectl(get)).spec
  return [
    ...(leaseTransitions > 0 ? [] : ["the Lease never changed hands"]),
    ...(holderIdentity ? [`the Lease is still held by ${holderIdentity}`] : []),
  ]
}

/** Six kinds for each of two replicas. */
const MAX_WATCHES = 12
/** One for requests, and one for watches. */
const MAX_SOCKETS = 2
const MAX_HEAP_GROWTH = 1.5

function growth(samples: Sample[]): string[] {
  return samples.flatMap(({ watches, sockets, heapMb }, round) =>
    [
      (watches < 2 || watches > MAX_WATCHES) && `${watches} watches`,
      (sockets < 1 || sockets > MAX_SOCKETS) && `${sockets} sockets`,
      heapMb > samples[0].heapMb * MAX_HEAP_GROWTH && `a heap of ${heapMb.toFixed(1)} MB`,
    ].flatMap((problem) => (problem ? [`after round ${round} there were ${problem}`] : [])),
  )
}
