// Controllers that know nothing of kubeplan. Each keeps two Secrets, and a banner while it is wanted.
import { setTimeout as sleep } from "node:timers/promises"
import { CoreV1Api, CustomObjectsApi, KubeConfig, makeInformer } from "@kubernetes/client-node"
import { GenericKind, K8s, kind, RegisterKind } from "kubernetes-fluent-client"
import { crd } from "../support/objects.ts"

type Bug = "guardsBothByTheFirst" | "trustsItsCache"

const SITES = { group: "example.com", version: "v1", plural: "sites" }

export const siteCrd = crd("Site", {
  schema: {
    type: "object",
    properties: { spec: { type: "object", properties: { banner: { type: "boolean" } } } },
  },
})

/** `api` reads `undefined` for what is absent. */
async function reconcile(site, api, bug?: Bug) {
  const { name, namespace, uid, generation } = site.metadata
  const isCurrent = async () => {
    const live = (await api.getSite(namespace, name))?.metadata
    return bug === "trustsItsCache" || (live?.uid === uid && live.generation === generation)
  }
  const ownerReferences = [{ apiVersion: "example.com/v1", kind: "Site", name, uid }]
  const metadata = (suffix: string) => ({ name: `${name}-${suffix}`, namespace, ownerReferences })
  const banner = await api.get("ConfigMap", metadata("banner"))

  for (const suffix of ["ca", "tls"]) {
    const secret = await api.get("Secret", metadata(suffix))
    if (secret && bug === "guardsBothByTheFirst") break
    const stringData = { key: `private-${Math.random()}` }
    if (!secret) await api.create("Secret", { metadata: metadata(suffix), stringData })
  }
  if (site.spec.banner && !banner) await api.create("ConfigMap", { metadata: metadata("banner") })
  if (!site.spec.banner && banner && (await isCurrent())) await api.deleteConfigMap(banner.metadata)
}

/** Works on one owner at a time, with its latest known state, and tries again after a failure. */
function queue(api, bug?: Bug) {
  const sites = new Map()
  let last = Promise.resolve()
  const add = (key: string) => {
    last = last
      .then(() => sites.has(key) && reconcile(sites.get(key), api, bug))
      .then(
        () => {},
        () => void sleep(1000).then(() => add(key)),
      )
  }
  setInterval(() => sites.forEach((_, key) => add(key)), 120_000)
  return (site, isGone: boolean) => {
    const key = `${site.metadata.namespace}/${site.metadata.name}`
    if (isGone) return void sites.delete(key)
    sites.set(key, site)
    add(key)
  }
}

const orAbsent = (read: Promise<unknown>) =>
  read.catch((error) => ((error.code ?? error.status) === 404 ? undefined : Promise.reject(error)))

export const withClientNode = (bug?: Bug) => ({
  for: siteCrd,
  async start({ kubeconfig }) {
    const config = new KubeConfig()
    config.loadFromString(kubeconfig)
    const [core, custom] = [config.makeApiClient(CoreV1Api), config.makeApiClient(CustomObjectsApi)]
    const api = {
      getSite: (namespace, name) =>
        orAbsent(custom.getNamespacedCustomObject({ ...SITES, namespace, name })),
      get: (kind, { name, namespace }) =>
        orAbsent(core[`readNamespaced${kind}`]({ name, namespace })),
      create: (kind, body) =>
        core[`createNamespaced${kind}`]({ namespace: body.metadata.namespace, body }),
      deleteConfigMap: ({ name, namespace, uid }) =>
        core.deleteNamespacedConfigMap({ name, namespace, body: { preconditions: { uid } } }),
    }
    const seen = queue(api, bug)
    const informer = makeInformer(config, "/apis/example.com/v1/sites", () =>
      custom.listClusterCustomObject(SITES),
    )
    informer.on("add", (site) => seen(site, false))
    informer.on("update", (site) => seen(site, false))
    informer.on("delete", (site) => seen(site, true))
    informer.on("error", () => setTimeout(() => informer.start(), 1000))
    await informer.start()
  },
})

const KINDS = { ConfigMap: kind.ConfigMap, Secret: kind.Secret }

class Site extends GenericKind {}
RegisterKind(Site, { ...SITES, kind: "Site" })

/** This client finds its cluster through KUBECONFIG. */
export const withPeprClient = (bug?: Bug) => ({
  for: siteCrd,
  async start() {
    const api = {
      getSite: (namespace, name) => orAbsent(K8s(Site).InNamespace(namespace).Get(name)),
      get: (type, { name, namespace }) =>
        orAbsent(K8s(KINDS[type]).InNamespace(namespace).Get(name)),
      create: (type, body) => K8s(KINDS[type]).Create(body),
      deleteConfigMap: ({ name, namespace }) =>
        K8s(kind.ConfigMap).InNamespace(namespace).Delete(name),
    }
    const seen = queue(api, bug)
    await K8s(Site)
      .Watch((site, phase) => seen(site, phase === "DELETED"))
      .start()
  },
})
