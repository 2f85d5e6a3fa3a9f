import type { KubeObject } from "kubeplan"
import * as make from "../../support/objects.ts"

export type Scope = "Namespaced" | "Cluster"

/** The account has no rights in this Namespace. */
export const LOCKED = "locked"

const storage = { storage: "1Gi" }
const accessModes = ["ReadWriteOnce"]
const core = (kind: string, name: string, spec: object): KubeObject => ({
  apiVersion: "v1",
  kind,
  metadata: { name },
  spec,
})
const settings = (name: string, version: number) => make.configMap(name, { k: `${version}` })
const inside = (namespace: string, object: KubeObject) => make.withMetadata(object, { namespace })

/** The objects that plans and outsiders share, each in two versions. */
const MANIFESTS = {
  a: (version) => settings("a", version),
  b: (version) => settings("b", version),
  secret: (version) => make.secret("secret", { password: `password-${version}` }),
  frozen: (version) => ({ ...settings("frozen", version), immutable: true }),
  role: () => make.clusterRole("role"),
  space: () => make.namespace("space"),
  inner: (version) => inside("space", settings("inner", version)),
  definition: (_, scope) => make.crd("Widget", { versions: ["v1", "v2"], scope }),
  widget: (version) => make.widget("widget", { size: 1 }, `example.com/v${version + 1}`),
  database: (version) =>
    make.statefulSet("database", {
      serviceName: `database-${version}`,
      persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" },
    }),
  claim: () =>
    core("PersistentVolumeClaim", "claim", {
      accessModes,
      resources: { requests: storage },
      volumeName: "volume",
    }),
  volume: () =>
    core("PersistentVolume", "volume", {
      accessModes,
      capacity: storage,
      hostPath: { path: "/data" },
      claimRef: { namespace: "default", name: "claim" },
      persistentVolumeReclaimPolicy: "Delete",
    }),
  misnamed: () => make.configMap("feature/login"),
  forbidden: () => inside(LOCKED, make.configMap("forbidden")),
  invalid: () => make.configMap("invalid", { "no spaces": "x" }),
  unknown: () => ({ apiVersion: "nowhere.example.com/v1", kind: "X", metadata: { name: "x" } }),
} satisfies Record<string, (version: number, scope: Scope) => KubeObject>

export type Name = keyof typeof MANIFESTS

/** No cluster accepts these. */
export const REFUSED = ["misnamed", "forbidden", "invalid", "unknown"] as const

export const isData = (name: Name) => ["space", "definition", "claim", "volume"].includes(name)
export const isImmutable = (name: Name) => name === "frozen" || name === "database"

export const manifestOf = (name: Name, version: number, scope: Scope): KubeObject =>
  MANIFESTS[name](version, scope)

const NAMES = new Map(
  (Object.keys(MANIFESTS) as Name[]).map((name) => [
    manifestOf(name, 0, "Namespaced").metadata.name,
    name,
  ]),
)

/** No two of the objects have the same `metadata.name`, whatever their kinds. */
export const nameOf = (metadata: { readonly name: string }) => NAMES.get(metadata.name)

export const KEEP_MARKS = {
  ours: ["kubeplan.dev/keep", "true"],
  helm: ["helm.sh/resource-policy", "keep"],
  argo: ["argocd.argoproj.io/sync-options", "Prune=false,Delete=false"],
  flux: ["kustomize.toolkit.fluxcd.io/prune", "disabled"],
} as const

export type KeepMark = keyof typeof KEEP_MARKS

export const annotationOf = (mark: KeepMark) => Object.fromEntries([KEEP_MARKS[mark]])

export const keepMarkOn = ({ metadata }: KubeObject) =>
  (Object.keys(KEEP_MARKS) as KeepMark[]).find(
    (mark) => metadata.annotations?.[KEEP_MARKS[mark][0]] === KEEP_MARKS[mark][1],
  )

export const referenceTo = ({ apiVersion, kind, metadata }: KubeObject) => ({
  apiVersion,
  kind,
  name: metadata.name,
  uid: metadata.uid!,
})

/** The owner of a set. Both kinds are built in and count generations. */
export const ownerOf = (scope: Scope, generation: number): KubeObject =>
  scope === "Namespaced"
    ? {
        apiVersion: "networking.k8s.io/v1",
        kind: "NetworkPolicy",
        metadata: { name: "owner" },
        spec: { podSelector: { matchLabels: { generation: `${generation}` } } },
      }
    : {
        apiVersion: "networking.k8s.io/v1",
        kind: "IngressClass",
        metadata: { name: "owner" },
        spec: { controller: "example.com/c", parameters: { kind: "K", name: `g${generation}` } },
      }
