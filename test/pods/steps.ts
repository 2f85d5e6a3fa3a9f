// Random workloads, and the random things that users and kubelets do to them.
import { isReady } from "./Scene.ts"
import { mergePatch, pathOf } from "./sides.ts"

export const KINDS = ["Deployment", "StatefulSet", "DaemonSet", "Job"]
const NAME = "w"
const labels = { app: NAME }

const containers = (image) => [
  { name: "main", image, ports: [{ name: "http", containerPort: 80 }] },
]
const retention = (pick) => ({
  whenDeleted: pick(["Retain", "Delete"]),
  whenScaled: pick(["Retain", "Delete"]),
})
const limits = (pick, choices) => {
  const [maxSurge, maxUnavailable] = pick(choices)
  return { type: "RollingUpdate", rollingUpdate: { maxSurge, maxUnavailable } }
}

const SPECS = {
  Deployment: (pick) => ({
    replicas: pick([1, 2, 3, 5]),
    revisionHistoryLimit: pick([0, 1, 10]),
    strategy: pick([
      { type: "Recreate" },
      limits(pick, [
        ["25%", "25%"],
        [1, 0],
        [0, 1],
      ]),
      limits(pick, [
        [2, 2],
        ["100%", 0],
        [0, "10%"],
      ]),
    ]),
  }),
  StatefulSet: (pick) => ({
    replicas: pick([1, 2, 3]),
    serviceName: NAME,
    revisionHistoryLimit: pick([0, 1, 10]),
    podManagementPolicy: pick(["OrderedReady", "OrderedReady", "Parallel"]),
    updateStrategy: pick([{}, {}, { type: "OnDelete" }, { rollingUpdate: { partition: 1 } }]),
    ordinals: pick([undefined, undefined, { start: 2 }]),
    persistentVolumeClaimRetentionPolicy: retention(pick),
    volumeClaimTemplates: [
      {
        metadata: { name: "data" },
        spec: {
          // Nothing provisions volumes on the real side, so no claim is bound on either.
          storageClassName: "none",
          accessModes: ["ReadWriteOnce"],
          resources: { requests: { storage: "1Gi" } },
        },
      },
    ],
  }),
  DaemonSet: (pick) => ({
    revisionHistoryLimit: pick([0, 1, 10]),
    updateStrategy: pick([
      { type: "OnDelete" },
      limits(pick, [
        [0, 1],
        [0, "50%"],
      ]),
      limits(pick, [
        [0, 1],
        [1, 0],
        ["50%", 0],
      ]),
    ]),
  }),
  Job: (pick) => ({
    parallelism: pick([1, 2, 3]),
    backoffLimit: pick([0, 1]),
    podReplacementPolicy: pick(["Failed", "TerminatingOrFailed"]),
    ...pick([{}, { completions: 3 }, { completions: 4, completionMode: "Indexed" }]),
  }),
}

export function workload(kind, pick, image) {
  const spec = {
    containers: containers(image),
    ...(kind === "DaemonSet" ? { nodeSelector: { pool: "daemons" } } : { nodeName: "home" }),
    ...(kind === "Job" && { restartPolicy: "Never" }),
  }
  return {
    apiVersion: kind === "Job" ? "batch/v1" : "apps/v1",
    kind,
    metadata: { name: NAME },
    spec: {
      ...(kind !== "Job" && { selector: { matchLabels: labels } }),
      template: { metadata: { labels }, spec },
      ...SPECS[kind](pick),
    },
  }
}

/** A Service and a budget that select the workload's Pods. */
export function companions(pick) {
  const limit = { minAvailable: pick([1, 2]) }
  const service = {
    selector: labels,
    ports: [{ port: 8080, targetPort: pick([80, "http"]) }],
    ...pick([{}, { clusterIP: "None" }, { clusterIP: "None", publishNotReadyAddresses: true }]),
  }
  // It keeps a relabelled Pod, since a real budget does not notice one that leaves its selector.
  const budget = { selector: { matchExpressions: [{ key: "app", operator: "Exists" }] }, ...limit }
  return [
    { apiVersion: "v1", kind: "Service", metadata: { name: NAME }, spec: service },
    {
      apiVersion: "policy/v1",
      kind: "PodDisruptionBudget",
      metadata: { name: NAME },
      spec: budget,
    },
  ]
}

export const create = (object) => ({
  says: `create ${JSON.stringify(object)}`,
  request: (namespace) => ({ method: "POST", path: pathOf(object.kind, namespace), body: object }),
})

export const edit = (kind, spec) => ({
  says: `edit ${JSON.stringify(spec)}`,
  request: (namespace) => mergePatch(pathOf(kind, namespace, NAME), { spec }),
})

const hasEnded = (pod) => ["Succeeded", "Failed"].includes(pod.status.phase)
export const isLive = (pod) => !pod.metadata.deletionTimestamp && !hasEnded(pod)

/** A step on one object that meets `on`. Each side finds its own, since their names differ. */
export const onOne = (says, kind, on, request) => ({
  says,
  kind,
  on,
  request: (namespace, object) => request(pathOf(kind, namespace, object.metadata.name), object),
})

let addresses = 0
export const report = (says, on, phase, ready, extra = {}) =>
  onOne(says, "Pod", on, (path, pod) => {
    const conditions = [{ type: "Ready", status: ready ? "True" : "False" }]
    const podIP = pod.status.podIP ?? `192.0.2.${(addresses++ % 250) + 1}`
    return mergePatch(`${path}/status`, { status: { phase, conditions, podIP, ...extra } })
  })

export const remove = (body) => (path) => ({ method: "DELETE", path, body })

export const START = report("start", (pod) => isLive(pod) && !isReady(pod), "Running", true)
export const SUCCEED = report("succeed", isLive, "Succeeded", false)
export const FAIL = report("fail", isLive, "Failed", false)
const SICKEN = report("make unready", (pod) => isLive(pod) && isReady(pod), "Running", false)
const isStopping = (pod) => pod.metadata.deletionGracePeriodSeconds > 0
const EXIT = report("end", (pod) => isStopping(pod) && !hasEnded(pod), "Failed", false)
export const STOP = onOne("stop", "Pod", isStopping, remove({ gracePeriodSeconds: 0 }))
export const DELETE = onOne("delete", "Pod", isLive, remove({}))
const isLeftOver = (pod) => hasEnded(pod) && !pod.metadata.deletionTimestamp
const COLLECT = onOne("collect", "Pod", isLeftOver, remove({}))
const RELABEL = onOne("relabel", "Pod", isLive, (path) =>
  mergePatch(path, { metadata: { labels: { app: "other" } } }),
)
const CHEAPEN = onOne("cheapen", "Pod", isLive, (path) =>
  mergePatch(path, {
    metadata: { annotations: { "controller.kubernetes.io/pod-deletion-cost": "-1" } },
  }),
)

/** What kubelets do when left alone, in the order in which it is tried. */
export const kubeletSteps = (kind) => (kind === "Job" ? [EXIT, STOP, SUCCEED] : [STOP, START])

/** A real DaemonSet picks among Nodes by chance, so a rollout can be compared only if they are alike. */
function nodesDiffer(scene) {
  const pods = scene.list("Pod")
  const images = new Set(pods.filter(isReady).map(({ spec }) => spec.containers[0].image))
  const nodes = new Set(pods.map(({ spec }) => spec.nodeName))
  return images.size > 1 || nodes.size < pods.length || pods.some(isStopping)
}

export function randomStep(kind, pick, scene) {
  const image = pick(["v1", "v2", "v3"])
  const mustWait = kind === "DaemonSet" && nodesDiffer(scene)
  if (scene.list(kind).length === 0) {
    if (mustWait) return pick([STOP, DELETE])
    // A real StatefulSet that finds a Pod's name taken backs off for longer than a test can wait.
    if (kind === "StatefulSet" && scene.list("Pod").some(isStopping)) return STOP
    return pick([create(workload(kind, pick, image)), ...kubeletSteps(kind)])
  }
  if (scene.list(kind)[0].metadata.deletionTimestamp) return pick([STOP, EXIT])
  // A real Recreate rollout is not woken by its last Pod's end while a failed Pod is still there.
  const recreates = scene.list(kind)[0].spec.strategy?.type === "Recreate"
  if (recreates && scene.list("Pod").some(isLeftOver)) return COLLECT
  const propagationPolicy = pick(["Background", "Foreground", "Orphan"])
  const deletion = onOne(
    `delete (${propagationPolicy})`,
    kind,
    () => true,
    remove({ propagationPolicy }),
  )
  const update = mustWait
    ? STOP
    : edit(kind, { template: { spec: { containers: containers(image) } } })
  // A real StatefulSet that wants a Pod back while its claim is on the way out is not woken again.
  const isLosingClaim = scene
    .list("PersistentVolumeClaim")
    .some(({ metadata }) => metadata.ownerReferences?.[0].kind === "Pod")
  const scale = isLosingClaim ? STOP : edit(kind, { replicas: pick([0, 1, 2, 3, 4]) })
  const common = [START, START, DELETE, FAIL, deletion]
  const serving = [...common, STOP, STOP, SICKEN, update, update, update]
  return pick(
    {
      Deployment: () => [
        ...serving,
        ...[scale, scale, scale, RELABEL, CHEAPEN],
        edit(kind, { paused: pick([true, false]) }),
      ],
      StatefulSet: () => [
        ...serving,
        ...[scale, scale, scale],
        edit(kind, { persistentVolumeClaimRetentionPolicy: retention(pick) }),
        edit(kind, {
          updateStrategy: { type: "RollingUpdate", rollingUpdate: { partition: pick([0, 1, 2]) } },
        }),
      ],
      DaemonSet: () => serving,
      Job: () => [
        ...[...common, SUCCEED, SUCCEED, EXIT],
        edit(kind, { parallelism: pick([0, 1, 2, 3]) }),
        edit(kind, { suspend: pick([true, false]) }),
      ],
    }[kind](),
  )
}
