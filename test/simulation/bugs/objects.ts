import { z } from "zod"
import { crdOf } from "./Pass.ts"

export const CLAIM = { apiVersion: "v1", kind: "PersistentVolumeClaim" }
export const CONFIG_MAP = { apiVersion: "v1", kind: "ConfigMap" }
export const DEPLOYMENT = { apiVersion: "apps/v1", kind: "Deployment" }
export const POD = { apiVersion: "v1", kind: "Pod" }
export const SECRET = { apiVersion: "v1", kind: "Secret" }
export const SERVICE = { apiVersion: "v1", kind: "Service" }
export const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" }

export const scaledCrd = crdOf(z.object({ replicas: z.int().min(1).max(3) }))
export const scaling = { specs: [{ replicas: 1 }, { replicas: 2 }], cluster: { pods: true } }

const onlyGrows = { "x-kubernetes-validations": [{ rule: "self >= oldSelf" }] }
export const sizedCrd = crdOf(z.object({ gibibytes: z.int().min(1).meta(onlyGrows) }))

const storageClass = {
  apiVersion: "storage.k8s.io/v1",
  kind: "StorageClass",
  metadata: { name: "growing" },
  provisioner: "example.com/disks",
  allowVolumeExpansion: true,
}
export const resizing = {
  specs: [{ gibibytes: 10 }, { gibibytes: 15 }],
  cluster: { pods: true, objects: [storageClass] },
}

export const ordinalOf = ({ metadata }) => Number(metadata.name.split("-").at(-1))
export const ordinals = (count) => Array.from({ length: count }, (_, ordinal) => ordinal)
export const sizeOf = (claim) => Number.parseInt(claim.spec.resources.requests.storage)

const claimSpec = (gibibytes) => ({
  accessModes: ["ReadWriteOnce"],
  resources: { requests: { storage: `${gibibytes ?? 1}Gi` } },
  ...(gibibytes && { storageClassName: storageClass.metadata.name }),
})

export const workload = (
  kind,
  { name },
  { replicas = 1, image = "app:1", labels, ...more } = {},
) => ({
  ...kind,
  metadata: { name },
  spec: {
    replicas,
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name, ...labels } },
      spec: { containers: [{ name: "main", image }] },
    },
    ...more,
  },
})

/** Its claims belong to the owner, and so outlast the StatefulSet. */
export function storingSet(pass, { replicas, gibibytes }) {
  const metadata = { name: "data", ownerReferences: pass.ownerReferences }
  const volumeClaimTemplates = [{ metadata, spec: claimSpec(gibibytes) }]
  return workload(STATEFUL_SET, pass, { replicas, volumeClaimTemplates })
}

export const pod = ({ name }, ordinal, { env, volumes } = {}) => ({
  ...POD,
  metadata: { name: `${name}-${ordinal}`, labels: { app: name } },
  spec: {
    containers: [{ name: "main", image: "app:1", ...(env && { env }) }],
    ...(volumes && { volumes }),
  },
})

export const claim = ({ name }, ordinal) => ({
  ...CLAIM,
  metadata: { name: `data-${name}-${ordinal}`, labels: { app: name } },
  spec: claimSpec(),
})

export const service = ({ name }, metadata) => ({
  ...SERVICE,
  metadata: { name, ...metadata },
  spec: { ports: [{ port: 80 }] },
})

export const secret = (name, metadata) => ({
  ...SECRET,
  metadata: { name, ...metadata },
  stringData: { key: crypto.randomUUID() },
})
