import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cluster, type KubeObject, PodExec } from "kubeplan"
import { cloneJson, restCluster } from "#core"
import type { User } from "../access/rbac.ts"
import { describeTarget } from "../client/directObjects.ts"
import type { Target } from "../client/FakeObjects.ts"
import { CRD } from "../client/Kinds.ts"
import { customController } from "../controllers/FakeController.ts"
import { memoryTransport } from "../gateway/transport.ts"
import { writeSnapshot } from "../snapshot/Snapshot.ts"
import { toMilliseconds } from "../time/duration.ts"
import { deterministicReferences } from "../time/references.ts"
import { assemble, type Parts } from "./assemble.ts"
import type { FakeBackend, FakeCluster, FakeClusterOptions } from "./FakeCluster.ts"
import { scriptedExec } from "./podExec.ts"
import { installCrd, populate } from "./populate.ts"

const OPTIONS = [
  "seed",
  "crds",
  "objects",
  "workloads",
  "controllers",
  "snapshot",
  "defaultNamespace",
  "time",
  "exec",
  "logSize",
]

const partsByCluster = new WeakMap<FakeCluster, Parts>()

export function partsOf(cluster: FakeCluster): Parts {
  const parts = partsByCluster.get(cluster)
  if (parts) return parts
  throw new TypeError("Expected a cluster that fakeCluster() returned")
}

function checkOptions(options: FakeClusterOptions): void {
  const unknown = Object.keys(options).find((key) => !OPTIONS.includes(key))
  if (unknown)
    throw new TypeError(`fakeCluster has no option "${unknown}"; it takes ${OPTIONS.join(", ")}`)
  const { time = "virtual", logSize = 0 } = options
  if (time !== "virtual" && time !== "real")
    throw new TypeError(`time must be virtual or real, not ${JSON.stringify(time)}`)
  if (!(logSize >= 0)) throw new TypeError(`logSize must be 0 or more, not ${logSize}`)
}

const impersonation = ({ name, groups = [] }: User): Record<string, string> => {
  if (!name) throw new TypeError("A user needs a name")
  return { "impersonate-user": name, "impersonate-group": groups.join(", ") }
}

/** A Kubernetes cluster in memory, ready at once. It needs no closing. */
export function fakeCluster(options: FakeClusterOptions = {}): FakeCluster {
  checkOptions(options)
  const parts = assemble(options)
  const { timeline, server, world, gateway, objects, workloads, defaultNamespace } = parts
  const references = deterministicReferences(timeline, parts.seed)
  let controllerCount = 0

  function backendFor(headers: Readonly<Record<string, string>>): FakeBackend {
    const exec = scriptedExec({ gateway, world, script: options.exec }, headers)
    const services = restCluster(memoryTransport(gateway, headers), { defaultNamespace }).pipe(
      Effect.map((service) =>
        references.pipe(Context.add(Cluster, service), Context.add(PodExec, exec)),
      ),
      Effect.tap(() => Effect.sync(() => timeline.progressed())),
      Effect.provideContext(references),
    )
    return { layer: Layer.effectContext(services) }
  }

  function existing(target: Target): KubeObject {
    const object = objects.get(target)
    if (object) return object
    throw new Error(`${describeTarget(target)} does not exist`)
  }

  const cluster: FakeCluster = {
    ...backendFor({}),
    ...objects,
    as: (user) => backendFor(impersonation(typeof user === "string" ? { name: user } : user)),

    objects: () => server.objects().map(cloneJson),
    installCrd: (crd) => installCrd(objects, crd),
    uninstallCrd: (crd) => objects.delete(typeof crd === "string" ? { ...CRD, name: crd } : crd),

    markReady(target) {
      for (const object of target ? [existing(target)] : workloads.pending())
        workloads.mark(object, "ready")
      world.settle()
    },
    markFailed(target, message) {
      workloads.mark(existing(target), "failed", message)
      world.settle()
    },
    setWorkloads(policy) {
      workloads.setPolicy(policy)
      world.settle()
    },
    addController(controller) {
      world.observe(customController(world, objects, controller, controllerCount++))
      world.settle()
    },

    fail: (fault) => gateway.fail(fault),
    deny: (rights) => gateway.deny(rights),
    restart: ({ downFor = 0, startingFor = "2 seconds" } = {}) =>
      gateway.restart(
        toMilliseconds(downFor, "downFor"),
        toMilliseconds(startingFor, "startingFor"),
      ),
    clearFaults: () => gateway.clearFaults(),

    requests: (match) => gateway.log.read(match),
    clearRequests: () => gateway.log.clear(),

    now: () => timeline.now(),
    advance: async (duration) => timeline.advance(toMilliseconds(duration, "The time to advance")),
    until: (condition) => parts.conditions.until(condition),

    snapshot: () =>
      writeSnapshot({
        time: timeline.now(),
        catalogue: parts.restored?.catalogue,
        state: server.state(),
      }),
  }
  partsByCluster.set(cluster, parts)

  for (const crd of options.crds ?? []) cluster.installCrd(crd)
  populate(objects, options.objects ?? [])
  for (const controller of options.controllers ?? []) cluster.addController(controller)
  return cluster
}
