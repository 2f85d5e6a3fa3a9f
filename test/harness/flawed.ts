// Small controllers with one flaw each, which `isMended` takes out. Each needs another law or disturbance.
import { randomUUID } from "node:crypto"
import { Controller } from "kubeplan/controller"
import { Plan, Task } from "kubeplan/promise"

const open = { type: "object", "x-kubernetes-preserve-unknown-fields": true }

export const appCrd = (spec: object = open, scope = "Namespaced") => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "apps.example.com" },
  spec: {
    group: "example.com",
    scope,
    names: { kind: "App", plural: "apps" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: { type: "object", properties: { spec, status: open } } },
      },
    ],
  },
})

export const CONFIG_MAP = { apiVersion: "v1", kind: "ConfigMap" }
export const SECRET = { apiVersion: "v1", kind: "Secret" }
const POD = { apiVersion: "v1", kind: "Pod" }
const CLAIM = { apiVersion: "v1", kind: "PersistentVolumeClaim" }
const DEPLOYMENT = { apiVersion: "apps/v1", kind: "Deployment" }
const STATEFUL_SET = { apiVersion: "apps/v1", kind: "StatefulSet" }
const FINALIZER = "example.com/clean-up"

export const child = ({ apiVersion, kind, metadata: { name, uid } }, of, suffix, body = {}) => ({
  ...of,
  ...body,
  metadata: {
    name: `${name}-${suffix}`,
    ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
    ...body.metadata,
  },
})

const workload = (app, of, { image = "app:1", replicas = 1, labels = {}, ...rest }) => {
  const own = { app: app.metadata.name }
  const template = {
    metadata: { labels: { ...labels, ...own } },
    spec: { containers: [{ name: "main", image }] },
  }
  return child(app, of, "server", {
    spec: { replicas, selector: { matchLabels: own }, template, ...rest },
  })
}

/** `work` is called for owners that are not being deleted. */
export const byHand = (owns, work, crd = appCrd()) =>
  Controller.make({
    name: "by-hand",
    for: crd,
    owns,
    async reconcile(app, context) {
      // A pass over an earlier namesake would hand the children to the garbage collector.
      const live = await context.cluster.get(app)
      if (live?.metadata.uid === app.metadata.uid && !live.metadata.deletionTimestamp)
        return work(app, context)
    },
  })

/** Whether the server still has the owner as this pass knows it. */
async function isCurrent(app, cluster) {
  const live = await cluster.get(app)
  return (
    live?.metadata.uid === app.metadata.uid && live.metadata.generation === app.metadata.generation
  )
}

const remove = (cluster, object) =>
  cluster.delete(object, { preconditions: { uid: object.metadata.uid } })

const setFinalizers = (cluster, app, finalizers) =>
  cluster.update({ ...app, metadata: { ...app.metadata, finalizers } })

/** Keeps an object that no owner reference reaches. */
const withFinalizer = (owns, { keep, release, isCareful = true }) =>
  Controller.make({
    name: "by-hand",
    for: appCrd(),
    owns,
    async reconcile(cached, { cluster }) {
      const app = await cluster.get(cached)
      if (!app) return
      const isHeld = app.metadata.finalizers?.includes(FINALIZER)
      if (app.metadata.deletionTimestamp) {
        await release(app, cluster)
        if (isHeld) await setFinalizers(cluster, app, [])
        return
      }
      if (!isHeld && isCareful) await setFinalizers(cluster, app, [FINALIZER])
      await keep(app, cluster)
      if (!isHeld && !isCareful) await setFinalizers(cluster, app, [FINALIZER])
    },
  })

const entry = (name) => ({ ...CONFIG_MAP, metadata: { name, namespace: "kube-public" } })
const entryOf = ({ metadata }) => entry(`${metadata.namespace}.${metadata.name}`)

const storage = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } }

export const FLAWS = [
  {
    name: "a guard that looks at the first of two writes",
    laws: ["recovers", "converges"],
    says: [/Secret default\/one-b is missing/, /creates Secret default\/one-a/],
    options: { specs: [{}] },
    make: (isMended) =>
      byHand([SECRET], async (app, { cluster }) => {
        if (await cluster.get(child(app, SECRET, isMended ? "b" : "a"))) return
        await cluster.apply(child(app, SECRET, "a"))
        await cluster.apply(child(app, SECRET, "b"))
      }),
  },
  {
    name: "a delete that trusts the cache",
    laws: ["createsNoMore"],
    says: [
      /one-extra is created \d times/,
      /as at version \d+/,
      /seeing App default\/one at version \d+ \(generation \d\), deletes ConfigMap/,
    ],
    options: { specs: [{ extra: false }, { extra: true }] },
    make: (isMended) =>
      byHand([CONFIG_MAP], async (app, { cluster }) => {
        const wanted = child(app, CONFIG_MAP, "extra")
        if (app.spec.extra) return cluster.apply(wanted).then(() => undefined)
        const live = await cluster.get(wanted)
        if (live && (!isMended || (await isCurrent(app, cluster)))) await remove(cluster, live)
      }),
  },
  {
    name: "a clean-up that must see a Pod terminate",
    laws: ["recovers", "converges"],
    says: [/PersistentVolumeClaim default\/data-one-server-1 is left over/],
    options: { specs: [{ replicas: 1 }, { replicas: 2 }], cluster: { pods: true } },
    make: (isMended) =>
      byHand([STATEFUL_SET], async (cached, { cluster }) => {
        const app = await cluster.get(cached)
        if (!app) return undefined
        const volumeClaimTemplates = [{ metadata: { name: "data" }, spec: storage }]
        await cluster.apply(workload(app, STATEFUL_SET, { ...app.spec, volumeClaimTemplates }))
        const name = `${app.metadata.name}-server-1`
        const claim = await cluster.get({ ...CLAIM, name: `data-${name}` })
        const pod = await cluster.get({ ...POD, name })
        const isDue = isMended ? app.spec.replicas < 2 : pod?.metadata.deletionTimestamp
        if (claim && isDue && (await isCurrent(app, cluster))) await remove(cluster, claim)
        return undefined
      }),
  },
  {
    name: "a merge that never removes a key",
    laws: ["transitions"],
    says: [/data.\w is "1"; expected: not set/],
    options: { specs: [{ data: { a: "1" } }, { data: { b: "1" } }] },
    make: (isMended) =>
      byHand([CONFIG_MAP], async (app, { cluster, cache }) => {
        const old = isMended ? {} : cache.get(child(app, CONFIG_MAP, "settings"))?.data
        const data = { ...old, ...app.spec.data }
        await cluster.apply(child(app, CONFIG_MAP, "settings", { data }))
      }),
  },
  {
    name: "waiting for health before any change",
    laws: ["acceptsCorrections"],
    says: [/image is "ap:1"; expected: "app:1"/],
    options: {
      specs: [{ image: "app:1" }, { image: "ap:1" }],
      cluster: {
        workloads: (it) => (JSON.stringify(it.spec).includes('"ap:1"') ? "never" : "ready"),
      },
    },
    make: (isMended) =>
      byHand([DEPLOYMENT], async (app, { cluster }) => {
        const wanted = workload(app, DEPLOYMENT, app.spec)
        const live = await cluster.get(wanted)
        if (!isMended && live && !live.status?.readyReplicas) return 30_000
        return cluster.apply(wanted).then(() => undefined)
      }),
  },
  {
    name: "a delete in answer to any refusal",
    laws: ["keepsData"],
    says: [/was deleted, and the server refuses what was to replace it/, /gets 422/],
    options: { specs: [{}, { labels: { tier: "not a label" } }] },
    make: (isMended) =>
      byHand([STATEFUL_SET], async (app, { cluster }) => {
        const wanted = workload(app, STATEFUL_SET, app.spec)
        await cluster.apply(wanted).catch(async (error) => {
          if (isMended || error._tag !== "InvalidObject") throw error
          await cluster.delete(wanted)
          await cluster.apply(wanted)
        })
      }),
  },
  {
    name: "a finalizer that comes after the work",
    laws: ["recovers", "converges"],
    says: [/ConfigMap kube-public\/default.one is left over/],
    options: { specs: [{}] },
    make: (isMended) =>
      withFinalizer([], {
        isCareful: isMended,
        keep: (app, cluster) => cluster.apply(entryOf(app)),
        release: (app, cluster) => cluster.delete(entryOf(app)),
      }),
  },
  {
    name: "a shared name that leaves out the namespace",
    laws: ["isolatesOwners"],
    says: [/ConfigMap kube-public\/one/],
    options: { specs: [{ text: "a" }] },
    make: (isMended) => {
      const of = (app) => (isMended ? entryOf(app) : entry(app.metadata.name))
      return withFinalizer([], {
        keep: (app, cluster) => cluster.apply({ ...of(app), data: app.spec }),
        release: (app, cluster) => cluster.delete(of(app)),
      })
    },
  },
  {
    name: "a child with no owner reference",
    laws: ["tearsDown"],
    says: [/ConfigMap default\/one-note is left over/],
    options: { specs: [{}] },
    make: (isMended) =>
      byHand([CONFIG_MAP], async (app, { cluster }) => {
        const metadata = isMended ? {} : { ownerReferences: [] }
        await cluster.apply(child(app, CONFIG_MAP, "note", { metadata }))
      }),
  },
  {
    name: "a password that is drawn when the cache has none",
    laws: ["keepsData"],
    says: [/one-login: data.password is generated again/],
    options: { specs: [{}] },
    make: (isMended) =>
      byHand([SECRET], async (app, { cluster, cache }) => {
        const stringData = { password: `CANARY-${randomUUID()}` }
        const login = child(app, SECRET, "login", { stringData })
        if (!cache.get(login)) await (isMended ? cluster.create(login) : cluster.apply(login))
      }),
  },
  {
    name: "an error that is taken for absence",
    laws: ["createsNoMore", "converges"],
    says: [/get ConfigMap default\/one-state fails with 500/],
    options: { specs: [{ n: 1 }, { n: 2 }], disturbances: ["error"] },
    make: (isMended) =>
      byHand([CONFIG_MAP], async (app, { cluster }) => {
        const state = child(app, CONFIG_MAP, "state")
        const read = cluster.get(state)
        if (await (isMended ? read : read.catch(() => undefined))) return
        await cluster.delete(state)
        await cluster.create(state)
      }),
  },
  {
    name: "a generated name that is created on trust",
    laws: ["converges"],
    says: [/there are 2 of ConfigMap default\/one-\*, not 1/],
    options: { specs: [{}], disturbances: ["lostReply", "replicas", "lag"] },
    make: (isMended) =>
      byHand([CONFIG_MAP], async (app, { cluster, cache }) => {
        const { name, namespace, uid } = app.metadata
        const all = cache.list({ ...CONFIG_MAP, namespace })
        if (all.some(({ metadata }) => metadata.ownerReferences?.[0].uid === uid)) return
        const metadata = isMended ? {} : { name: undefined, generateName: `${name}-` }
        await cluster.create(child(app, CONFIG_MAP, "only", { metadata }))
      }),
  },
  {
    name: "a status that flips for ever",
    laws: ["rests"],
    says: [/hot loop on App default\/one/, /by-hand \(for App default\/one\) changes status.phase/],
    options: { specs: [{}] },
    make: (isMended) =>
      byHand([], async (app, { cluster }) => {
        const phase = isMended || app.status?.phase !== "Failed" ? "Failed" : "Retrying"
        await cluster.applyStatus(app, { phase })
      }),
  },
  {
    name: "a clean-up of all that it does not know",
    laws: ["sparesBystanders"],
    says: [/ConfigMap default\/theirs was deleted/],
    options: { specs: [{}], bystanders: [{ ...CONFIG_MAP, metadata: { name: "theirs" } }] },
    make: (isMended) =>
      byHand([CONFIG_MAP], async (app, { cluster, cache }) => {
        for (const it of cache.list({ ...CONFIG_MAP, namespace: app.metadata.namespace }))
          if (!isMended && !it.metadata.ownerReferences) await remove(cluster, it)
      }),
  },
  {
    name: "a plan that applies a Deployment before its settings",
    laws: ["invariants"],
    says: [/the invariant "has settings" does not hold/, /creates Deployment default\/one-server/],
    options: {
      specs: [{}],
      invariants: {
        "has settings": (cluster) =>
          cluster
            .list("Deployment")
            .every(({ metadata: { name, namespace } }) =>
              cluster.get({ ...CONFIG_MAP, name, namespace }),
            ),
      },
    },
    make: (isMended) =>
      Controller.make({
        name: "planned",
        for: appCrd(),
        plan(app) {
          const unowned = ({ metadata: { name }, ...rest }) => ({ ...rest, metadata: { name } })
          const tasks = [
            Task.apply("settings", [unowned(child(app, CONFIG_MAP, "server"))], { keep: true }),
            Task.apply("server", [unowned(workload(app, DEPLOYMENT, {}))]),
          ]
          return Plan.make("deploy", isMended ? tasks : tasks.toReversed())
        },
      }),
  },
]
