import { once } from "node:events"
import { get } from "node:http"
import { createInterface } from "node:readline"
import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import protobuf from "protobufjs/light.js"
import { describe, expect, it, onTestFinished } from "vitest"
import { descriptorsJson } from "../../../packages/fake-backend/src/http/protobuf/descriptors.generated.ts"
import { humanDuration } from "../../../packages/fake-backend/src/http/tables/Printer.ts"
import { bundledCatalogue, makeApiServer } from "../../../packages/fake-backend/src/server/index.ts"
import { configMap, crd } from "../../support/objects.ts"

const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"

async function served(options = {}) {
  const cluster = fakeCluster(options)
  const server = await serveFake(cluster)
  onTestFinished(() => server.close())
  return { cluster, url: server.url }
}

describe("protobuf", () => {
  /** A message of texts and other messages, by field number. */
  const message = (fields) =>
    Object.entries(fields)
      .reduce(
        (writer, [id, value]) =>
          writer
            .uint32(Number(id) * 8 + 2)
            .bytes(typeof value === "string" ? Buffer.from(value) : message(value)),
        protobuf.Writer.create(),
      )
      .finish()
  const encoded = (apiVersion, kind, object) =>
    Buffer.concat([Buffer.from("k8s\0"), message({ 1: { 1: apiVersion, 2: kind }, 2: object })])
  const headers = { "content-type": "application/vnd.kubernetes.protobuf" }

  it("has a number for every field of the catalogue", () => {
    const { messages } = JSON.parse(descriptorsJson)
    const namesIn = (type) =>
      messages[type].flatMap(([, name, inline]) => (name ? [name] : namesIn(inline)))
    for (const [type, { fields }] of Object.entries(bundledCatalogue().types)) {
      const found = namesIn(type)
      const missing = Object.keys(fields).filter((name) => !found.includes(name))
      expect([type, missing]).toEqual([type, missing.length > 0 ? ["apiVersion", "kind"] : []])
    }
  })

  it("keeps any key of a map, and skips a field of a later release", async () => {
    const { cluster, url } = await served()
    const object = { 1: { 1: "a" }, 2: { 1: "__proto__", 2: "v" }, 99: "later" }
    const body = encoded("v1", "ConfigMap", object)
    expect((await fetch(url + CONFIG_MAPS, { method: "POST", headers, body })).status).toBe(201)
    expect(Object.entries(cluster.get(configMap("a"))?.data)).toEqual([["__proto__", "v"]])
  })

  it("refuses a custom kind, a body that is cut short and one nested without end", async () => {
    const { cluster, url } = await served({ crds: [crd()] })
    const post = async (path, body) => {
      const response = await fetch(url + path, { method: "POST", headers, body })
      expect(await response.text()).not.toContain("CANARY")
      return response.status
    }
    const widgets = "/apis/example.com/v1/namespaces/default/widgets"
    expect(await post(widgets, encoded("example.com/v1", "Widget", {}))).toBe(415)
    const whole = encoded("v1", "ConfigMap", { 1: { 1: "a" }, 2: { 1: "k", 2: "CANARY" } })
    for (let length = 1; length < whole.length; length++) {
      expect([400, 415, 422]).toContain(await post(CONFIG_MAPS, whole.subarray(0, length)))
    }
    const schema = Array.from({ length: 1000 }).reduce((not) => ({ 28: not }), {})
    const definition = { 2: { 7: { 4: { 1: schema } } } }
    const deep = encoded("apiextensions.k8s.io/v1", "CustomResourceDefinition", definition)
    expect(await post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", deep)).toBe(400)
    expect(cluster.list("ConfigMap")).toEqual([])
  })
})

describe("100,000 objects", () => {
  const COUNT = 100_000
  function crowded() {
    const snapshot = fakeCluster().snapshot()
    const data = { k: "v".repeat(600) }
    const many = Array.from({ length: COUNT }, (_, index) => ({
      ...configMap("", data),
      metadata: { name: `c${index}`, namespace: "default", uid: `u${index}`, resourceVersion: "1" },
    }))
    return served({ snapshot: { ...snapshot, objects: [...snapshot.objects, ...many] } })
  }

  it("start a watch, with later changes after them, and come in pages", async () => {
    const { cluster, url } = await crowded()
    const [response] = await once(get(`${url}${CONFIG_MAPS}?watch=true`), "response")
    cluster.apply(configMap("a-later-one"))
    cluster.fail({ as: "watch-closed" })
    const names = []
    for await (const line of createInterface({ input: response })) {
      names.push(JSON.parse(line).object.metadata.name)
    }
    expect([new Set(names).size, names.at(-1)]).toEqual([COUNT + 1, "a-later-one"])

    const listed = []
    for (let token = ""; token !== undefined;) {
      const query = new URLSearchParams({ limit: "500", continue: token })
      const page = await (await fetch(`${url}${CONFIG_MAPS}?${query.toString()}`)).json()
      listed.push(...page.items.map(({ metadata }) => metadata.name))
      token = page.metadata.continue
      // The pages show the moment of the first one.
      cluster.delete(configMap("c99999"))
    }
    expect(listed.join()).toBe(names.toSorted((a, b) => (a < b ? -1 : 1)).join())
  })
})

it("watches under the older /watch/ path, and reads an object of that name", async () => {
  const { cluster, url } = await served({ objects: [configMap("watch")] })
  const response = await fetch(`${url}/api/v1/watch/namespaces/default/configmaps`)
  cluster.fail({ as: "watch-closed" })
  expect(await response.json()).toMatchObject({ type: "ADDED", object: configMap("watch") })
  expect(await (await fetch(`${url}${CONFIG_MAPS}/watch/`)).json()).toMatchObject(
    configMap("watch"),
  )
})

it("cuts off a watcher that does not read", async () => {
  const { cluster, url } = await served({ objects: [configMap("a")] })
  const [response] = await once(get(`${url}${CONFIG_MAPS}?watch=true`), "response")
  for (let round = 0; round < 100; round++) {
    cluster.apply(configMap("a", { k: String(round).padEnd(1_000_000) }))
  }
  await expect(once(response.resume(), "end")).rejects.toMatchObject({ code: "ECONNRESET" })
})

it("serves metrics, and OpenAPI v2 with every reference defined", async () => {
  const { url } = await served({ crds: [crd()], objects: [configMap("a")] })
  const metrics = await (await fetch(`${url}/metrics`)).text()
  expect(metrics).toContain('\napiserver_storage_objects{resource="configmaps"} 1\n')
  expect(metrics).toContain('\napiserver_storage_objects{resource="widgets.example.com"} 0\n')

  const text = await (await fetch(`${url}/openapi/v2`)).text()
  const { definitions } = JSON.parse(text)
  const referred = Array.from(text.matchAll(/"\$ref":"#\/([^"]+)"/g), ([, path]) => path)
  expect(referred.length).toBeGreaterThan(500)
  expect(referred.filter((path) => !definitions[path.replace("definitions/", "")])).toEqual([])
  expect(definitions["io.k8s.api.core.v1.PodSpec"].required).toEqual(["containers"])
  expect(definitions["com.example.v1.Widget"]["x-kubernetes-group-version-kind"]).toHaveLength(1)
})

it.each([
  [-2, "<invalid>"],
  [-1, "0s"],
  [119, "119s"],
  [120, "2m"],
  [599, "9m59s"],
  [601, "10m"],
  [3 * 3600 + 60, "3h1m"],
  [47 * 3600 + 60, "47h"],
  [49 * 3600, "2d1h"],
  [729 * 86_400, "729d"],
  [731 * 86_400, "2y1d"],
  [3000 * 86_400, "8y"],
])("writes an age of %d seconds as %s", (seconds, text) => {
  expect(humanDuration(seconds * 1000)).toBe(text)
})

it("opens a snapshot that holds the Events of the two groups apart", () => {
  const metadata = (name, uid) => ({ name, namespace: "default", uid, resourceVersion: "1" })
  const modern = { apiVersion: "events.k8s.io/v1", kind: "Event" }
  const objects = [
    { ...modern, metadata: metadata("a", "1"), note: "first" },
    { ...modern, metadata: metadata("b", "2"), note: "second" },
    { apiVersion: "v1", kind: "Event", metadata: metadata("a", "3"), message: "third" },
  ]
  const state = { resourceVersion: 1, objects }
  const server = makeApiServer({ now: () => 0, random: () => 0, state })
  const { items } = server.handle({ method: "GET", path: "/apis/events.k8s.io/v1/events" }).body
  expect(items.map(({ metadata, note }) => `${metadata.name} ${note}`)).toEqual([
    "a third",
    "a.1 first",
    "b second",
  ])
})
