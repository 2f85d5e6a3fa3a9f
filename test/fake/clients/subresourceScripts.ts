// Requests for both servers, each with the status that the real one gives.
import type { ApiRequest } from "#core"
import { signingRequest } from "./samples.ts"

type Step = readonly [status: number, request: ApiRequest]

const get = (path, query = {}): ApiRequest => ({ method: "GET", path, query })
const post = (path, body, query = {}): ApiRequest => ({ method: "POST", path, body, query })
const patch = (path, body, type = "strategic-merge"): ApiRequest => ({
  method: "PATCH",
  path,
  headers: { "content-type": `application/${type}-patch+json` },
  body,
})

const pod = (name, spec = {}, labels = {}) => ({
  metadata: { name, labels },
  spec: { containers: [{ name: "c", image: "i" }], ...spec },
})

function eviction(namespace: string): Step[] {
  const pods = `/api/v1/namespaces/${namespace}/pods`
  const budgets = `/apis/policy/v1/namespaces/${namespace}/poddisruptionbudgets`
  const evict = (name, more = {}, query = {}) =>
    post(
      `${pods}/${name}/eviction`,
      { apiVersion: "policy/v1", kind: "Eviction", metadata: { name }, ...more },
      query,
    )
  const running = (name, ready = "True"): Step[] => [
    [201, post(pods, pod(name, { nodeName: "n" }, { app: "a" }))],
    [
      200,
      patch(`${pods}/${name}/status`, {
        status: { phase: "Running", conditions: [{ type: "Ready", status: ready }] },
      }),
    ],
  ]
  const budget = (name, selector) =>
    post(budgets, { metadata: { name }, spec: { minAvailable: 1, selector } })
  const report = (status): Step => [200, patch(`${budgets}/b/status`, { status }, "merge")]
  return [
    [404, evict("absent")],
    [201, post(pods, pod("pending", {}, { app: "a" }))],
    [400, evict("pending", { metadata: { name: "other" } })],
    [405, get(`${pods}/pending/eviction`)],
    [201, budget("b", { matchLabels: { app: "a" } })],
    [201, budget("selects-nothing", undefined)],
    [409, evict("pending", { deleteOptions: { preconditions: { resourceVersion: "1" } } })],
    [201, evict("pending", {}, { dryRun: "All" })],
    [201, evict("pending", { apiVersion: "policy/v1beta1" })],
    [404, get(`${pods}/pending`)],
    ...running("a"),
    ...running("b"),
    ...running("sick", "False"),
    ...running("sicker", "False"),
    [429, evict("a")],
    report({ observedGeneration: 1, desiredHealthy: 3, currentHealthy: 2 }),
    [429, evict("a")],
    [429, evict("sick")],
    report({ desiredHealthy: 1, disruptionsAllowed: 1 }),
    [201, evict("sick")],
    [201, evict("a", { deleteOptions: { dryRun: ["All"] } })],
    [200, get(`${budgets}/b`)],
    [201, evict("a", { deleteOptions: { gracePeriodSeconds: 7 } })],
    [200, get(`${pods}/a`)],
    [200, get(`${budgets}/b`)],
    [429, evict("b")],
    [201, evict("a")],
    report({ desiredHealthy: 3 }),
    [200, patch(`${budgets}/b`, { spec: { unhealthyPodEvictionPolicy: "AlwaysAllow" } })],
    [201, evict("sicker")],
    [201, budget("selects-all", {})],
    [500, evict("b")],
  ]
}

function binding(namespace: string): Step[] {
  const pods = `/api/v1/namespaces/${namespace}/pods`
  const bind = (name, more = {}, query = {}) =>
    post(`${pods}/${name}/binding`, { metadata: { name }, target: { name: "n" }, ...more }, query)
  return [
    [404, bind("a")],
    [201, post(pods, pod("a"))],
    [400, bind("a", { metadata: { name: "b" } })],
    [500, bind("a", { target: { kind: "Pod" } })],
    [409, bind("a", { metadata: { name: "a", uid: "other" } })],
    [201, bind("a", {}, { dryRun: "All" })],
    [201, bind("a", { metadata: { name: "a", annotations: { k: "v" }, labels: { k: "v" } } })],
    [200, get(`${pods}/a`)],
    [409, bind("a")],
    [201, post(pods, pod("gated", { schedulingGates: [{ name: "g" }] }))],
    [409, bind("gated")],
    [201, post(pods, pod("b"))],
    [
      201,
      post(`/api/v1/namespaces/${namespace}/bindings`, {
        metadata: { name: "b" },
        target: { name: "n" },
      }),
    ],
    [200, get(`${pods}/b`)],
  ]
}

function token(namespace: string): Step[] {
  const root = `/api/v1/namespaces/${namespace}`
  const ask = (spec, metadata = {}) =>
    post(`${root}/serviceaccounts/a/token`, { metadata, spec: { audiences: ["x"], ...spec } })
  const bound = (kind, name, more = {}) =>
    ask({ boundObjectRef: { apiVersion: "v1", kind, name, ...more } })
  return [
    [404, ask({})],
    [201, post(`${root}/serviceaccounts`, { metadata: { name: "a" } })],
    [201, ask({})],
    [201, ask({ expirationSeconds: 600 })],
    [422, ask({ expirationSeconds: 599 })],
    [422, ask({}, { name: "b" })],
    [404, bound("Secret", "s")],
    [201, post(`${root}/secrets`, { metadata: { name: "s" } })],
    [201, bound("Secret", "s")],
    [409, bound("Secret", "s", { uid: "other" })],
    [400, bound("ConfigMap", "s")],
    [201, post(`${root}/pods`, pod("p"))],
    [400, bound("Pod", "p")],
  ]
}

function resize(namespace: string): Step[] {
  const pods = `/api/v1/namespaces/${namespace}/pods`
  const sized = (name, requests) => ({ name, image: "i", resources: { requests } })
  const to = (resources, list = "containers", name = "c") =>
    patch(`${pods}/a/resize`, { spec: { [list]: [{ name, resources }] } })
  const spec = {
    containers: [sized("c", { cpu: "1", memory: "1Gi" })],
    initContainers: [
      sized("init", { cpu: "1" }),
      { ...sized("sidecar", { cpu: "1" }), restartPolicy: "Always" },
    ],
  }
  return [
    [404, get(`${pods}/a/resize`)],
    [201, post(pods, pod("a", spec))],
    [200, get(`${pods}/a/resize`)],
    [200, to({ requests: { cpu: "2" } })],
    [200, to({ requests: { cpu: "2" } }, "initContainers", "sidecar")],
    [422, to({ requests: { cpu: "2" } }, "initContainers", "init")],
    [422, to({ requests: { cpu: null } })],
    [422, to({ requests: { "ephemeral-storage": "1Gi" } })],
    [422, to({ limits: { cpu: "1" } })],
    [200, patch(`${pods}/a/resize`, { metadata: { labels: { a: "b" } }, spec: { hostname: "h" } })],
    [422, patch(`${pods}/a`, { spec: { containers: [sized("c", { cpu: "3" })] } })],
    [201, post(pods, pod("plain"))],
    [422, patch(`${pods}/plain/resize`, { spec: { containers: [sized("c", { cpu: "3" })] } })],
  ]
}

function ephemeralContainers(namespace: string): Step[] {
  const pods = `/api/v1/namespaces/${namespace}/pods`
  const path = `${pods}/a/ephemeralcontainers`
  const add = (container, to = path) =>
    patch(to, { spec: { ephemeralContainers: [{ name: "debug", image: "i", ...container }] } })
  return [
    [201, post(pods, pod("a"))],
    [422, add({}, `${pods}/a`)],
    [200, add({ targetContainerName: "c", stdin: true })],
    [200, get(path)],
    [422, add({ image: "other" })],
    [422, add({ name: "c" })],
    [422, add({ name: "second", targetContainerName: "absent" })],
    [422, add({ name: "second", ports: [{ containerPort: 1 }] })],
    [422, patch(path, { spec: { ephemeralContainers: null } }, "merge")],
    [200, add({ name: "second" })],
    [200, patch(`${pods}/a`, { metadata: { labels: { a: "b" } } })],
  ]
}

function approval(name: string): Step[] {
  const requests = "/apis/certificates.k8s.io/v1/certificatesigningrequests"
  const decide = (...types) =>
    patch(
      `${requests}/${name}/approval`,
      { status: { conditions: types.map((type) => ({ type, status: "True" })) } },
      "merge",
    )
  return [
    [201, post(requests, signingRequest(name))],
    [422, decide("Approved", "Denied")],
    [200, decide("Approved")],
    [422, decide("Denied")],
  ]
}

function events(namespace: string): Step[] {
  const core = `/api/v1/namespaces/${namespace}/events`
  const modern = `/apis/events.k8s.io/v1/namespaces/${namespace}/events`
  const about = { kind: "Pod", namespace, name: "p" }
  const shared = { type: "Normal", reason: "R" }
  return [
    [
      201,
      post(modern, {
        ...shared,
        metadata: { name: "a" },
        regarding: about,
        note: "n",
        action: "A",
        reportingController: "a.example/c",
        reportingInstance: "i",
        eventTime: "2020-01-01T00:00:00.000001Z",
      }),
    ],
    [
      201,
      post(core, {
        ...shared,
        metadata: { name: "b" },
        involvedObject: about,
        message: "m",
        count: 2,
        source: { component: "c" },
        firstTimestamp: "2020-01-01T00:00:00Z",
      }),
    ],
    [409, post(core, { metadata: { name: "a" }, involvedObject: about })],
    [200, get(core)],
    [200, get(modern, { fieldSelector: "regarding.name=p" })],
    [200, patch(`${modern}/a`, {})],
    [200, patch(`${modern}/b`, { metadata: { labels: { a: "b" } } })],
    [
      200,
      patch(`${core}/a`, { series: { count: 2, lastObservedTime: "2020-01-02T00:00:00.000001Z" } }),
    ],
    [200, { method: "DELETE", path: `${modern}/b` }],
    [404, get(`${core}/b`)],
  ]
}

export const scripts = { eviction, binding, token, resize, ephemeralContainers, approval, events }
