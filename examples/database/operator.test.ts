import { expect, it, onTestFinished } from "vitest"
import { Controller } from "kubeplan/controller"
import { fakeCluster } from "kubeplan/fake"
import { checkController } from "kubeplan/testing"
import { certificateCrd, database, databaseSetup } from "../../test/support/databaseSetup.ts"
import { serviceMonitorCrd } from "../../test/support/serviceMonitorCrd.ts"
import { databases } from "./operator.ts"

const setup = await databaseSetup()
const shop = database("shop")
const secret = (name, stringData) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name },
  stringData,
})

it("withstands crashes, stale caches, missed events and a second replica", async () => {
  const backups = {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: "backups" },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  }
  const { specs } = await checkController(databases, {
    specs: [
      { version: 1 },
      { version: 2, standbys: 2, settingsSecret: "settings", issuer: "ca", backupClaim: "backups" },
    ],
    bystanders: [secret("settings", { size: "small" })],
    optionalCrds: [certificateCrd, serviceMonitorCrd],
    cluster: { pods: true, objects: [backups] },
    seed: 1,
    numRuns: 30,
  })
  expect(specs.bad).toBe(0)
})

/** The operator under its derived rights, on virtual time. */
async function operated(spec, { objects = [], ...options } = {}) {
  const cluster = fakeCluster({
    objects: [...setup, ...objects, database("shop", spec)],
    ...options,
  })
  const running = await Controller.start(databases, { cluster: cluster.as("limited"), logger() {} })
  onTestFinished(async () => {
    await running.close()
    expect(cluster.requests().filter(({ status }) => status === 403)).toEqual([])
  })
  const get = (kind, name) => cluster.get({ kind, name })
  const reaches = (type, reason) =>
    cluster.until(() => {
      const { metadata, status } = cluster.get(shop)
      return status?.conditions.find(
        (it) =>
          it.type === type &&
          it.status === "True" &&
          it.reason === (reason ?? it.reason) &&
          it.observedGeneration === metadata.generation,
      )
    })
  return {
    cluster,
    get,
    reaches,
    names: (kind) => cluster.list(kind, { namespace: "default" }).map((it) => it.metadata.name),
    change: (spec) => cluster.patch(shop, { spec }),
    gone: () => cluster.until(() => !cluster.get(shop)),
    generations: () =>
      ["standby", "primary"].map((it) => get("StatefulSet", `shop-${it}`).metadata.generation),
  }
}

it("publishes its address, follows a new one, and is otherwise idle", async () => {
  const { cluster, get, reaches } = await operated({}, { crds: [serviceMonitorCrd] })
  await reaches("Ready")
  const addresses = () => [
    get("ConfigMap", "shop-connection").data.host,
    cluster.get(shop).status.address,
  ]
  const first = get("Service", "shop").spec.clusterIP
  expect(addresses()).toEqual([first, first])

  cluster.delete({ kind: "Service", name: "shop" })
  await cluster.advance("1 minute")
  const second = get("Service", "shop").spec.clusterIP
  expect(second).not.toBe(first)
  expect(addresses()).toEqual([second, second])

  cluster.clearRequests()
  await cluster.advance("20 minutes")
  const verbs = cluster.requests().flatMap(({ verb }) => (verb === "watch" ? [] : verb))
  expect(verbs).toEqual(Array(60).fill("discovery"))
})

it("waits for the user's Secret, and rolls the standbys before the primary when it changes", async () => {
  const { cluster, reaches, generations } = await operated({ settingsSecret: "settings" })
  await cluster.advance("1 second")
  expect((await reaches("Reconciling")).message).toContain("Secret default/settings")
  cluster.apply(secret("settings", { cache: "1" }))
  await reaches("Ready")

  cluster.setWorkloads("never")
  cluster.apply(secret("settings", { cache: "2" }))
  await cluster.advance("1 minute")
  expect(generations()).toEqual([2, 1])
  cluster.setWorkloads("ready")
  cluster.markReady({ kind: "StatefulSet", name: "shop-standby" })
  await reaches("Ready")
  expect(generations()).toEqual([2, 2])
})

it("migrates once for each version, and retries a failed migration when told to", async () => {
  const { cluster, names, reaches, change } = await operated({})
  await reaches("Ready")
  cluster.delete({ kind: "Job", name: "shop-migrate-1" })
  change({ standbys: 2 })
  await reaches("Ready")
  expect(names("Job")).toEqual([])

  cluster.setWorkloads(({ kind }) => (kind === "Job" ? "failed" : "ready"))
  change({ version: 2 })
  expect((await reaches("Stalled")).message).toContain("shop-migrate-2")
  cluster.setWorkloads("ready")
  cluster.patch(shop, { metadata: { annotations: { "kubeplan.dev/retry": "now" } } })
  await reaches("Ready")
  expect(names("Job")).toEqual(["shop-migrate-2"])
})

it("needs cert-manager only for TLS, and is monitored wherever that is possible", async () => {
  const { cluster, names, reaches, change } = await operated({ issuer: "ca" })
  await reaches("Reconciling", "UnknownKind")
  expect(names("StatefulSet")).toEqual([])
  cluster.installCrd(certificateCrd)
  await reaches("Ready")
  expect(names("Certificate")).toEqual(["shop"])

  cluster.installCrd(serviceMonitorCrd)
  await cluster.advance("30 seconds")
  expect(names("ServiceMonitor")).toEqual(["shop"])
  cluster.uninstallCrd(serviceMonitorCrd)
  change({ issuer: null })
  await reaches("Ready")
  expect(names("Certificate")).toEqual([])
})

it("acts on nothing while it is paused", async () => {
  const { cluster, names, reaches, change, generations } = await operated({})
  await reaches("Ready")
  cluster.patch(shop, { metadata: { annotations: { "kubeplan.dev/paused": "true" } } })
  change({ version: 2 })
  cluster.delete({ kind: "ConfigMap", name: "shop-connection" })
  await cluster.advance("1 hour")
  expect([generations(), names("ConfigMap")]).toEqual([[1, 1], []])
  cluster.patch(shop, { metadata: { annotations: null } })
  await reaches("Ready")
  expect([generations(), names("ConfigMap")]).toEqual([[2, 2], ["shop-connection"]])
})

it("refuses someone else's Service, and neither publishes nor deletes it", async () => {
  const spec = { ports: [{ port: 80 }] }
  const theirs = { apiVersion: "v1", kind: "Service", metadata: { name: "shop" }, spec }
  const { cluster, get, reaches, gone } = await operated({}, { objects: [theirs] })
  const before = get("Service", "shop")
  await reaches("Stalled", "OwnedByOther")
  expect(cluster.get(shop).status.address).toBeUndefined()
  cluster.delete(shop)
  await gone()
  expect(get("Service", "shop")).toEqual(before)
})

it("backs up while the servers run, and leaves the data and its password to a namesake", async () => {
  const claim = {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: "backups" },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  }
  const { cluster, get, names, reaches, gone } = await operated(
    { backupClaim: "backups" },
    { pods: true, objects: [claim] },
  )
  await reaches("Ready")
  const { data } = get("Secret", "shop-password")
  cluster.setWorkloads("manual")
  cluster.delete(shop)
  await cluster.until(() => get("Job", "shop-backup"))
  expect(names("Pod")).toEqual(expect.arrayContaining(["shop-primary-0", "shop-standby-0"]))
  cluster.setWorkloads("ready")
  cluster.markReady({ kind: "Job", name: "shop-backup" })
  await gone()
  expect(new Set(["StatefulSet", "Job", "Secret", "PersistentVolumeClaim"].flatMap(names))).toEqual(
    new Set(["backups", "data-shop-primary-0", "data-shop-standby-0", "shop-password"]),
  )
  cluster.create(shop)
  await reaches("Ready")
  expect(get("Secret", "shop-password").data).toEqual(data)
})

it("is held by a failed backup, until the spec no longer asks for one", async () => {
  const { cluster, names, reaches, change, gone } = await operated({ backupClaim: "backups" })
  await reaches("Ready")
  cluster.setWorkloads("failed")
  cluster.delete(shop)
  expect((await reaches("Stalled")).message).toContain("shop-backup")
  expect(names("StatefulSet")).toHaveLength(2)
  change({ backupClaim: null })
  await gone()
  expect(["StatefulSet", "Job"].flatMap(names)).toEqual([])
})

it("does not take the backup that an orphaning namesake has left for its own", async () => {
  const { cluster, get, reaches, gone } = await operated({ backupClaim: "backups" })
  const backups = () =>
    cluster.requests({ name: "shop-backup" }).filter(({ status }) => status === 201).length
  await reaches("Ready")
  cluster.setWorkloads("manual")
  cluster.delete(shop)
  const job = await cluster.until(() => get("Job", "shop-backup"))
  cluster.delete(shop, { propagation: "Orphan" })
  cluster.setWorkloads("ready")
  cluster.markReady(job)
  await gone()
  expect(get("Job", "shop-backup").metadata.uid).toBe(job.metadata.uid)

  cluster.create(database("shop", { backupClaim: "backups" }))
  await reaches("Ready")
  cluster.delete(shop)
  await gone()
  expect(backups()).toBe(2)
})
