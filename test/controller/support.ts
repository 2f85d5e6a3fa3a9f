import { onTestFinished } from "vitest"
import { Status } from "kubeplan"
import { Controller } from "kubeplan/controller"
import { fakeCluster } from "kubeplan/fake"
import { Plan, Task } from "kubeplan/promise"

export const APP = { apiVersion: "example.com/v1", kind: "App" }
export const WIDGET = { apiVersion: "optional.example.com/v1", kind: "Widget" }
export const FINALIZER = "kubeplan.dev/controller.apps"

const anything = { type: "object", "x-kubernetes-preserve-unknown-fields": true }

export function crdOf({ apiVersion, kind }, { scope = "Namespaced", status = anything } = {}) {
  const [group, name] = apiVersion.split("/")
  const plural = `${kind.toLowerCase()}s`
  const schema = { openAPIV3Schema: { type: "object", properties: { spec: anything, status } } }
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [{ name, served: true, storage: true, subresources: { status: {} }, schema }],
    },
  }
}

export const statusWith = (properties) => ({
  type: "object",
  properties: {
    plan: Status.schema,
    conditions: Status.conditionsSchema,
    observedGeneration: { type: "integer" },
    ...properties,
  },
})

export const appCrd = crdOf(APP)
export const widgetCrd = crdOf(WIDGET)

export const app = (name = "shop", spec = {}, metadata = {}) => ({
  ...APP,
  metadata: { name, ...metadata },
  spec,
})

export const object = (kind, name, fields = {}, metadata = {}) => ({
  apiVersion: "v1",
  kind,
  metadata: { name, ...metadata },
  ...fields,
})

export const configMap = (name, data = {}, metadata = {}) =>
  object("ConfigMap", name, { data }, metadata)

export const clusterRole = (name) => ({
  apiVersion: "rbac.authorization.k8s.io/v1",
  kind: "ClusterRole",
  metadata: { name },
  rules: [],
})

export const job = (name) => ({
  apiVersion: "batch/v1",
  kind: "Job",
  metadata: { name },
  spec: {
    template: { spec: { restartPolicy: "Never", containers: [{ name: "main", image: "job:1" }] } },
  },
})

export const deployment = (name, image = "shop:1") => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name },
  spec: {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: { containers: [{ name: "a", image }] } },
  },
})

export const planOf = (...tasks) => Plan.make("deploy", tasks)

/** One ConfigMap, named after the owner, that holds `spec.value`. */
export const simple = ({ metadata, spec }) =>
  planOf(
    Task.apply("config", [configMap(metadata.name, { value: `${spec.value ?? ""}` })]),
    Task.prune("rest"),
  )

export const conditionOf = (owner, type) =>
  owner?.status?.conditions?.find((it) => it.type === type)

/** A fake on virtual time, and what tests ask of it. `start` starts a replica. */
export function scene(definition = {}, fake = {}) {
  const { crd = appCrd, ...options } = definition
  const cluster = fakeCluster({ ...fake, crds: [crd, ...(fake.crds ?? [])] })
  const form = options.reconcile ? {} : { plan: simple }
  const controller = Controller.make({ name: "apps", for: crd, ...form, ...options })
  const logs = []
  const target = (it) => (typeof it === "string" ? app(it) : it)

  async function start(more = {}, controllers = controller) {
    const logger = (entry) => void logs.push(entry)
    const running = await Controller.start(controllers, { cluster, logger, ...more })
    onTestFinished(() => running.close())
    return running
  }

  const reaches = (type, status, owner = "shop") =>
    cluster.until(() => {
      const live = cluster.get(target(owner))
      const condition = conditionOf(live, type)
      const isCurrent = condition?.observedGeneration === live?.metadata.generation
      return isCurrent && condition?.status === status && condition
    })

  return {
    cluster,
    controller,
    logs,
    start,
    reaches,
    ready: (owner) => reaches("Ready", "True", owner),
    gone: (owner = "shop") => cluster.until(() => !cluster.get(target(owner))),
    names: (kind, namespace = "default") =>
      cluster.list(kind, { namespace }).map(({ metadata }) => metadata.name),
    events: (type) =>
      cluster
        .list("Event")
        .filter((it) => !type || it.type === type)
        .map(({ reason, message }) => [reason, message].join(": ")),
    problems: () => logs.filter(({ level }) => level === "warn" || level === "error"),
    annotate: (annotations, owner = "shop") =>
      cluster.patch(target(owner), { metadata: { annotations } }),
    /** All but watches that is sent within that time, once all has settled. */
    requestsDuring: async (duration) => {
      await cluster.advance("1 second")
      cluster.clearRequests()
      await cluster.advance(duration)
      return cluster.requests().filter(({ verb }) => verb !== "watch")
    },
  }
}

export function gate() {
  let open
  const opened = new Promise((resolve) => (open = resolve))
  return { open, opened }
}
