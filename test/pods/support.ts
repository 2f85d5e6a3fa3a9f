import { fakeCluster } from "kubeplan/fake"
import { partsOf } from "../../packages/fake-backend/src/cluster/makeFakeCluster.ts"
import { pods, statefulSet } from "../support/objects.ts"

export const withPods = (objects = [], options = {}) =>
  fakeCluster({ pods: true, objects, ...options })

export const object = (apiVersion, kind, name, fields) => ({
  apiVersion,
  kind,
  metadata: { name },
  ...fields,
})

export const names = (cluster, kind) => cluster.list(kind).map(({ metadata }) => metadata.name)
export const podNamed = (cluster, name) => cluster.get({ kind: "Pod", name })

export const conditionsOf = ({ status }) =>
  Object.fromEntries((status.conditions ?? []).map(({ type, status: value }) => [type, value]))

/** The selector and template of a workload, with more in the Pod's spec. */
export function podsWith(spec, image?) {
  const { selector, template } = pods(image)
  return { selector, template: { ...template, spec: { ...template.spec, ...spec } } }
}

export const barePod = (name, spec = {}) => {
  const { metadata, spec: whole } = podsWith(spec).template
  return { apiVersion: "v1", kind: "Pod", metadata: { ...metadata, name }, spec: whole }
}

export const claimSpec = (spec = {}, storage = "1Gi") => ({
  accessModes: ["ReadWriteOnce"],
  resources: { requests: { storage } },
  ...spec,
})

export const database = (spec = {}, claim = {}) =>
  statefulSet("a", {
    volumeClaimTemplates: [{ metadata: { name: "d" }, spec: claimSpec(claim) }],
    ...spec,
  })

/** Calls the listener during every write, so that it sees each state on the way. */
export const onWrite = (cluster, listener) => partsOf(cluster).server.subscribe(listener)

/** The array fills with `+name` and `-name` as objects of the kind come and go. */
export function history(cluster, kind) {
  const seen = []
  onWrite(cluster, ({ type, object: { kind: own, metadata } }) => {
    if (own === kind && type !== "MODIFIED")
      seen.push(`${type === "ADDED" ? "+" : "-"}${metadata.name}`)
  })
  return seen
}
