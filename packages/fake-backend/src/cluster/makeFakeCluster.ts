import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Cluster, PodExec } from "kubeplan"
import { cloneJson, restCluster, type RestOptions, type Transport } from "#core"
import type { User } from "../server/admission/user.ts"
import { CRD } from "../client/Kinds.ts"
import { customController } from "../controllers/FakeController.ts"
import { clientHeader } from "../gateway/describeRequest.ts"
import { memoryTransport } from "../gateway/transport.ts"
import { writeSnapshot } from "../snapshot/Snapshot.ts"
import { toMilliseconds } from "../time/duration.ts"
import { deterministicReferences } from "../time/references.ts"
import { assemble, type Parts } from "./assemble.ts"
import type { FakeBackend, FakeCluster, FakeClusterOptions } from "./FakeCluster.ts"
import { scriptedExec } from "./podExec.ts"
import { installCrd, populate } from "./populate.ts"
import { workloadControls } from "./workloadControls.ts"

const OPTIONS = [
  "seed",
  "crds",
  "objects",
  "workloads",
  "pods",
  "controllers",
  "webhooks",
  "conversionWebhooks",
  "snapshot",
  "defaultNamespace",
  "time",
  "exec",
  "logSize",
]

/** Changes the options of one in-memory client, or wraps its transport. */
export interface Tuning {
  readonly rest?: Omit<RestOptions, "defaultNamespace">
  readonly around?: (transport: Transport) => Transport
}

export interface Internals extends Parts {
  readonly client: (name: string, tuning: Tuning) => FakeBackend
}

const partsByCluster = new WeakMap<FakeCluster, Internals>()

export function partsOf(cluster: FakeCluster): Internals {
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
  if (typeof (options.pods ?? false) !== "boolean")
    throw new TypeError(`pods must be true or false, not ${JSON.stringify(options.pods)}`)
  if (!(logSize >= 0)) throw new TypeError(`logSize must be 0 or more, not ${logSize}`)
}

const impersonation = (user: User | string): Record<string, string> => {
  const { name, groups = [] }: User = typeof user === "string" ? { name: user } : user
  if (!name) throw new TypeError("A user needs a name")
  return { "impersonate-user": name, "impersonate-group": groups.join(", ") }
}

function register<A>(handlers: Map<string, A>, name: string, handler: A): void {
  if (typeof handler !== "function")
    throw new TypeError(`The handler of the webhook "${name}" must be a function`)
  handlers.set(name, handler)
}

/** A Kubernetes cluster in memory, ready at once. It needs no closing. */
export function fakeCluster(options: FakeClusterOptions = {}): FakeCluster {
  checkOptions(options)
  const parts = assemble(options)
  const { timeline, server, world, gateway, objects, defaultNamespace } = parts
  const references = deterministicReferences(timeline, parts.seed)
  let controllerCount = 0

  function backendFor(
    headers: Readonly<Record<string, string>>,
    { rest, around = (transport) => transport }: Tuning = {},
  ): FakeBackend {
    const exec = scriptedExec({ gateway, world, script: options.exec }, headers)
    const transport = around(memoryTransport(gateway, headers))
    const services = restCluster(transport, { ...rest, defaultNamespace }).pipe(
      Effect.map((service) =>
        references.pipe(Context.add(Cluster, service), Context.add(PodExec, exec)),
      ),
      Effect.tap(() => Effect.sync(() => timeline.progressed())),
      Effect.provideContext(references),
    )
    return { layer: Layer.effectContext(services) }
  }

  const cluster: FakeCluster = {
    ...backendFor({}),
    ...objects,
    as: (user) => backendFor(impersonation(user)),
    client: (name, { as } = {}) =>
      backendFor({ ...clientHeader(name), ...(as !== undefined && impersonation(as)) }),

    objects: () => server.objects().map(cloneJson),
    installCrd: (crd) => installCrd(objects, crd),
    uninstallCrd: (crd) => objects.delete(typeof crd === "string" ? { ...CRD, name: crd } : crd),

    ...workloadControls(parts),
    addController(controller) {
      const observer = customController(world, objects, controller, controllerCount++)
      parts.workloads.leaveTo(controller)
      world.observe(observer)
      world.settle()
    },
    addWebhook: (name, handler) => register(server.webhooks.admission, name, handler),
    addConversionWebhook: (name, handler) => register(server.webhooks.conversion, name, handler),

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
        pods: parts.pods !== undefined,
      }),
  }
  partsByCluster.set(cluster, {
    ...parts,
    client: (name, tuning) => backendFor(clientHeader(name), tuning),
  })

  for (const [name, handler] of Object.entries(options.conversionWebhooks ?? {}))
    cluster.addConversionWebhook(name, handler)
  for (const crd of options.crds ?? []) cluster.installCrd(crd)
  populate(objects, options.objects ?? [])
  for (const [name, handler] of Object.entries(options.webhooks ?? {}))
    cluster.addWebhook(name, handler)
  parts.pods?.startWorkloads()
  world.settle()
  for (const controller of options.controllers ?? []) cluster.addController(controller)
  gateway.forgetPast()
  return cluster
}
