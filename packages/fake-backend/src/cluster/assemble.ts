import { type ApiRequest, type ApiResponse, refOf } from "#core"
import { DEFAULT_ROLES } from "../access/defaultRoles.ts"
import { directObjects } from "../client/directObjects.ts"
import type { FakeObjects } from "../client/FakeObjects.ts"
import { isKind, Kinds } from "../client/Kinds.ts"
import { plainObjectOf } from "../client/manifest.ts"
import { jobExpiry, podTerminator } from "../controllers/cleaners.ts"
import { garbageCollector } from "../controllers/garbageCollector.ts"
import { namespaceDeleter } from "../controllers/namespaceDeleter.ts"
import { DEFAULT_NODE } from "../controllers/pods/node/Nodes.ts"
import { hasController, Pods } from "../controllers/pods/Pods.ts"
import { quotaUsage } from "../controllers/quotaUsage.ts"
import { roleAggregator } from "../controllers/roleAggregator.ts"
import { storageProtection } from "../controllers/storageProtection.ts"
import { Workloads } from "../controllers/workloads/Workloads.ts"
import { World } from "../controllers/World.ts"
import { Gateway } from "../gateway/Gateway.ts"
import type { ApiServer, ServerState } from "../server/ApiServer.ts"
import { makeApiServer } from "../server/index.ts"
import { readSnapshot, type SnapshotContents } from "../snapshot/Snapshot.ts"
import { seededRandom } from "../time/seeded.ts"
import { Timeline } from "../time/Timeline.ts"
import { Conditions } from "./Conditions.ts"
import type { FakeClusterOptions } from "./FakeCluster.ts"
import { ensureNamespace } from "./populate.ts"

const VIRTUAL_EPOCH = Date.UTC(2026, 0, 1)
const DEFAULT_LOG_SIZE = 10_000
const CONTROLLERS = [
  garbageCollector,
  namespaceDeleter,
  storageProtection,
  roleAggregator,
  quotaUsage,
  jobExpiry,
]

export interface Parts {
  readonly seed: string
  readonly defaultNamespace: string
  readonly restored: SnapshotContents | undefined
  readonly timeline: Timeline
  readonly server: ApiServer
  readonly world: World
  readonly gateway: Gateway
  readonly objects: FakeObjects
  readonly workloads: Workloads
  readonly pods: Pods | undefined
  readonly conditions: Conditions
}

const pristine = new Map<string, ServerState>()

const givesNodes = ({ objects = [] }: FakeClusterOptions): boolean =>
  objects.some((fixture) => isKind(plainObjectOf(fixture), DEFAULT_NODE))

/** Every new cluster on virtual time starts with the same objects, so they are made only once. */
export function assemble(options: FakeClusterOptions): Parts {
  if (options.snapshot !== undefined) {
    const restored = readSnapshot(options.snapshot)
    return wire(options, restored.state, restored)
  }
  if (options.time === "real") return wire(options)
  const { pods, objects } = options
  const variant = pods ? `pods, own Nodes: ${givesNodes(options)}` : "plain"
  if (!pristine.has(variant)) pristine.set(variant, wire({ pods, objects }).server.state())
  return wire(options, pristine.get(variant))
}

/** Connects a server to its controllers, its clock, the gateway and the test's direct methods. */
function wire(
  options: FakeClusterOptions,
  state?: ServerState,
  restored?: SnapshotContents,
): Parts {
  const { defaultNamespace = "default", logSize = DEFAULT_LOG_SIZE } = options
  // A restored cluster must not draw the UIDs of its own objects a second time.
  const seed = `${options.seed ?? 0}@${state?.resourceVersion ?? 0}`
  const timeline = new Timeline(
    options.time === "real" ? "real" : (restored?.time ?? VIRTUAL_EPOCH),
  )
  const server = makeApiServer({
    now: () => timeline.now(),
    random: seededRandom(seed, "server"),
    catalogue: restored?.catalogue,
    state,
  })
  const kinds = new Kinds(server)
  const world = new World(server, kinds, timeline)
  const settle = (): void => world.settle()
  const gateway = new Gateway({
    server,
    kinds,
    timeline,
    settle,
    logSize,
    random: seededRandom(seed, "faults"),
  })
  const conditions = new Conditions(timeline)
  world.whenSettled(() => {
    gateway.afterWrites()
    conditions.check()
  })

  function handle(request: ApiRequest): ApiResponse {
    const response = server.handle(request)
    if (request.method !== "GET") settle()
    return response
  }
  const objects = directObjects({ handle, kinds, defaultNamespace })

  const workloads = new Workloads(world, options.workloads ?? "ready")
  for (const controller of CONTROLLERS) world.observe(controller(world))
  for (const controller of options.controllers ?? []) workloads.leaveTo(controller)
  const withPods = options.pods ?? restored?.pods
  const pods = withPods ? new Pods(world, (pod) => workloads.behaviourOf(pod)) : undefined
  if (!pods) world.observe(podTerminator(world))
  world.observe((event) => {
    if (!pods || !hasController(event.object)) workloads.observer(event)
  })
  for (const role of DEFAULT_ROLES) {
    if (!world.byRef(refOf(role))) objects.create(role, { fieldManager: "kube-apiserver" })
  }
  // Pods need somewhere to run, so a cluster that has no Node and is given none gets one.
  if (pods && !restored?.pods && world.all("Node").length === 0 && !givesNodes(options))
    objects.create(DEFAULT_NODE, { fieldManager: "kubelet" })
  if (defaultNamespace !== "default") ensureNamespace(objects, defaultNamespace)
  settle()
  return {
    seed,
    defaultNamespace,
    restored,
    timeline,
    server,
    world,
    gateway,
    objects,
    workloads,
    pods,
    conditions,
  }
}
