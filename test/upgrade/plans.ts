// The fixtures hold what version 0.1.0 stored for these plans, so the plans must never change.
import type * as Kubeplan from "kubeplan/promise"

export const HOLDERS = ["named", "owned"] as const
export type Holder = (typeof HOLDERS)[number]

export const OWNER = {
  apiVersion: "example.com/v1",
  kind: "Shop",
  name: "shop",
  namespace: "owned",
}

const object = (apiVersion: string, kind: string, name: string, fields: object = {}) => ({
  apiVersion,
  kind,
  metadata: { name },
  ...fields,
})
const configMap = (name: string, data: object) => object("v1", "ConfigMap", name, { data })
const secret = (name: string, stringData: object) => object("v1", "Secret", name, { stringData })
const containers = [{ name: "main", image: "example.invalid/shop:1" }]

/** Edition 2 replaces one ConfigMap with another. `ran` hears of each run of the migration. */
export function shop(
  { Plan, Task }: Pick<typeof Kubeplan, "Plan" | "Task">,
  holder: Holder,
  edition: 1 | 2,
  ran: () => void,
) {
  const labels = { app: "shop" }
  const template = { metadata: { labels }, spec: { containers } }
  const seed = object("batch/v1", "Job", "seed", {
    spec: { template: { spec: { containers, restartPolicy: "Never" } } },
  })
  return Plan.make("deploy", [
    Plan.parallel("secrets", [
      Task.apply("login", [secret("login", { password: "correct-horse" })]),
      Task.apply("key", [secret("key", { key: `edition-${edition}` })], { createOnly: true }),
      Task.apply("archive", [configMap("archive", { years: "7" })], { keep: true }),
    ]),
    Plan.serial("database", [
      Task.apply("seed", [seed], { once: true }),
      Task.custom("migrate", ran, { once: "schema-1" }),
    ]),
    Task.apply("server", [
      object("rbac.authorization.k8s.io/v1", "ClusterRole", `shop-${holder}`),
      configMap(`settings-${edition}`, { debug: "false" }),
      object("apps/v1", "Deployment", "shop", {
        spec: { selector: { matchLabels: labels }, template },
      }),
    ]),
    Task.custom("address", ({ apply, namespace }) => apply([configMap("address", { namespace })])),
    Task.toggle("debug", false, [configMap("debug", {})]),
    Task.prune("leftovers"),
  ])
}

/** The options that name each set. The owner is read anew, as a controller would. */
export const setOf = (fake: { get(target: typeof OWNER): unknown }, holder: Holder) =>
  holder === "named" ? { set: "shop", namespace: "named" } : { owner: fake.get(OWNER) }

const RBAC = "rbac.authorization.k8s.io"

/**
 * It has every kind that makes a deletion look at other objects. Edition 2 drops the first task,
 * switches the second off and recreates the StatefulSet.
 */
export function platform({ Plan, Task }: Pick<typeof Kubeplan, "Plan" | "Task">, edition: 1 | 2) {
  const labels = { app: "db" }
  const storage = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } }
  const database = (name: string, serviceName: string) =>
    object("apps/v1", "StatefulSet", name, {
      spec: {
        serviceName,
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers } },
        volumeClaimTemplates: [{ metadata: { name: "data" }, spec: storage }],
        persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" },
      },
    })
  const schema = { openAPIV3Schema: { type: "object" } }
  const extras = [
    object("v1", "Namespace", "extras"),
    object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "gadgets.example.com", {
      spec: {
        group: "example.com",
        scope: "Namespaced",
        names: { kind: "Gadget", plural: "gadgets" },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    }),
    object("example.com/v1", "Gadget", "gadget"),
    object("v1", "PersistentVolumeClaim", "uploads", { spec: storage }),
  ]
  const access = [
    object("v1", "ServiceAccount", "db"),
    object(`${RBAC}/v1`, "ClusterRole", "db"),
    object(`${RBAC}/v1`, "RoleBinding", "db", {
      roleRef: { apiGroup: RBAC, kind: "ClusterRole", name: "db" },
      subjects: [{ kind: "ServiceAccount", name: "db" }],
    }),
  ]
  return Plan.make("deploy", [
    ...(edition === 1 ? [Task.apply("extras", extras)] : []),
    Task.toggle("cache", edition === 1, [database("cache", "cache")]),
    Task.apply("database", [...access, database("db", `db-${edition}`)], { recreate: true }),
    Task.prune("leftovers", { pruneData: true }),
  ])
}
