import { expect, it } from "vitest"
import { Controller } from "kubeplan/controller"
import { fakeCluster } from "kubeplan/fake"
import { Task, Value } from "kubeplan/promise"
import {
  app,
  configMap,
  deployment,
  job,
  object,
  planOf,
  scene,
  WIDGET,
  widgetCrd,
} from "./support.ts"

const login = (password) => object("Secret", "login", { stringData: { password } })

function plan({ metadata: { name } }) {
  const service = object("Service", name, { spec: { ports: [{ port: 80 }] } })
  const widget = { ...WIDGET, metadata: { name } }
  const address = Value.from(service, (live) => live.spec.clusterIP)
  return planOf(
    Task.generateSecret("password", object("Secret", `${name}-password`), { password: 32 }),
    Task.apply("service", [service]),
    Task.apply(
      "config",
      Value.map(address, (ip) => [configMap(name, { ip })]),
    ),
    Task.apply("server", [deployment(name)], {
      restartOn: [configMap(name), object("Secret", "login")],
    }),
    Task.toggle("widget", Value.served(widget), [widget], { wait: false }),
    Task.prune("rest"),
  )
}

const finalize = ({ metadata: { name } }) => {
  const address = Value.from(configMap(name), (live) => live.data.ip)
  return planOf(
    Task.apply(
      "backup",
      Value.map(address, (ip) => [
        { ...job("backup"), metadata: { name: "backup", labels: { ip } } },
      ]),
    ),
  )
}

async function deployed(names = ["shop"], prepare = () => {}) {
  const made = scene(
    { plan, finalize },
    { objects: [...names.map((name) => app(name)), login("a")] },
  )
  const options = {
    cluster: fakeCluster(),
    specs: [{}],
    kinds: [widgetCrd],
    subject: { kind: "User", name: "operator" },
  }
  for (const granted of (await Controller.rbac(made.controller, options)).objects)
    made.cluster.create(granted)
  prepare(made.cluster)
  await made.start({ cluster: made.cluster.as("operator") })
  for (const name of names) await made.ready(name)
  await made.cluster.advance("10 seconds")
  return made
}

it.each([0, 3])(
  "idle owners with values cause one shared discovery check every 20 seconds, with %i s of lag",
  async (lag) => {
    const counts = []
    for (const names of [["a"], ["a", "b", "c"]]) {
      const { requestsDuring, problems } = await deployed(
        names,
        (it) => lag && it.fail({ verb: "watch", as: { lag: lag * 1000 } }),
      )
      const requests = await requestsDuring("20 minutes")
      expect(requests.filter(({ verb }) => verb !== "discovery" && verb !== "health")).toEqual([])
      expect(new Set(requests.map(({ time }) => time)).size).toBe(60)
      expect(problems()).toEqual([])
      counts.push(requests.length)
    }
    expect(counts[1]).toBe(counts[0])
  },
)

it("a changed source reaches every owner that reads it at once", async () => {
  const { cluster } = await deployed(["a", "b"])
  const generations = () =>
    cluster
      .list("Deployment")
      .map(({ metadata }) => metadata.generation)
      .join()
  const began = cluster.now()
  for (const [password, expected] of [
    ["b", "2,2"],
    ["c", "3,3"],
  ]) {
    cluster.apply(login(password))
    await cluster.until(() => generations() === expected)
  }
  const before = cluster.get(configMap("a")).data.ip
  cluster.delete(object("Service", "a"))
  await cluster.until(
    () => cluster.get(configMap("a")).data.ip !== before && generations() === "4,3",
  )
  expect(cluster.now()).toBe(began)
})

it("a kind that a value asks about is noticed when it comes, goes and comes again", async () => {
  const { cluster, names, ready, events } = await deployed()
  for (const _ of [1, 2]) {
    cluster.installCrd(widgetCrd)
    await cluster.advance("21 seconds")
    expect(names("Widget")).toEqual(["shop"])
    cluster.uninstallCrd(widgetCrd)
    await cluster.advance("21 seconds")
    await ready()
  }
  expect(events("Warning")).toEqual([])
})

it("an outage of discovery deletes nothing, and the owner recovers", async () => {
  const { cluster, ready, requestsDuring } = await deployed(["shop"], (it) =>
    it.installCrd(widgetCrd),
  )
  cluster.fail({ verb: "discovery", as: 503, for: "15 minutes" })
  const requests = await requestsDuring("20 minutes")
  expect(requests.filter(({ changed, kind }) => changed && !/^(App|Event)$/.test(kind))).toEqual([])
  await ready()
})

it("finalize reads values too, and a retry replaces its failed Job", async () => {
  const { cluster, gone, reaches, annotate, names } = await deployed()
  cluster.setWorkloads("failed")
  cluster.delete(app())
  await reaches("Stalled", "True")
  expect(cluster.get(job("backup")).metadata.labels.ip).toBe(cluster.get(configMap("shop")).data.ip)
  cluster.setWorkloads("ready")
  annotate({ "kubeplan.dev/retry": "1" })
  await gone()
  expect(names("Secret")).toEqual(["login"])
  expect(cluster.requests().filter(({ status }) => status === 403)).toEqual([])
})
