import { describe, expect, it } from "vitest"
import { buildCatalogue, bundledCatalogue, makeApiServer } from "./index.ts"

const MAPS = "/api/v1/namespaces/default/configmaps"
const CRD = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/things.example.com"
const THING = "/apis/example.com/v1/namespaces/default/things/a"

function start(options = {}) {
  const clock = { now: 1_700_000_000_000 }
  let state = 1
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
  const server = makeApiServer({ now: () => clock.now, random, ...options })
  const send = (method, path, body?, query = {}, headers = {}) =>
    server.handle({ method, path, body, query, headers })
  const apply = (path, body, fieldManager = "test") =>
    send("PATCH", path, body, { fieldManager }, { "content-type": "application/apply-patch+yaml" })
  const write = (name, data = {}, labels = {}) =>
    apply(`${MAPS}/${name}`, {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name, labels },
      data,
    })
  const define = (schema, more = {}) =>
    apply(CRD, {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "things.example.com" },
      spec: {
        group: "example.com",
        scope: "Namespaced",
        names: { plural: "things", kind: "Thing" },
        versions: ["v1", "v2"].map((name) => ({
          name,
          served: true,
          storage: name === "v1",
          schema: { openAPIV3Schema: { type: "object", properties: { spec: schema } } },
        })),
        ...more,
      },
    })
  const writeThing = (spec) =>
    apply(THING, { apiVersion: "example.com/v1", kind: "Thing", metadata: { name: "a" }, spec })
  function watch(path, query = {}, headers = {}) {
    const seen: Array<string> = []
    const event = ({ type, object }) =>
      seen.push(`${type} ${object.code ?? object.metadata.name ?? object.kind}`)
    return {
      seen,
      ...server.watch(
        { method: "GET", path, query, headers },
        { event, end: () => seen.push("end") },
      ),
    }
  }
  return { server, clock, send, apply, write, define, writeThing, watch }
}

const OPEN = { "x-kubernetes-preserve-unknown-fields": true }

describe("watches", () => {
  it("begin with what exists, follow a selector, and stop", () => {
    const { write, watch } = start()
    write("a", {}, { on: "yes" })
    const { seen, stop } = watch(MAPS, { labelSelector: "on=yes" })
    write("b")
    write("b", {}, { on: "yes" })
    write("b", { a: "" }, { on: "yes" })
    write("a")
    stop()
    write("b")
    expect(seen).toEqual(["ADDED a", "ADDED b", "MODIFIED b", "DELETED a"])
  })

  it("mark the end of the initial events when asked", () => {
    const { write, watch } = start()
    write("a")
    expect(watch(MAPS, { sendInitialEvents: "true" }).seen).toEqual([
      "ADDED a",
      "BOOKMARK ConfigMap",
    ])
  })

  it("resume from a version until the history has moved past it", () => {
    const { write, watch } = start()
    const { resourceVersion } = write("a").body.metadata
    write("b")
    expect(watch(MAPS, { resourceVersion }).seen).toEqual(["ADDED b"])
    for (let count = 0; count < 2000; count++) write("b", { count: `${count}` })
    expect(watch(MAPS, { resourceVersion }).seen).toEqual(["ERROR 410", "end"])
  })

  it("end when their CRD changes or goes", () => {
    const { define, writeThing, watch, send } = start()
    define(OPEN)
    const first = watch("/apis/example.com/v1/things")
    define({ type: "string" })
    const second = watch("/apis/example.com/v2/things")
    writeThing("a")
    send("DELETE", CRD)
    expect([first.seen, second.seen]).toEqual([["end"], ["ADDED a", "DELETED a", "end"]])
  })
})

it("answers a compacted continue token with 410 and a token that works", () => {
  const { server, write, send } = start()
  for (const name of "abc") write(name)
  const token = send("GET", MAPS, undefined, { limit: "1" }).body.metadata.continue
  write("d")
  server.compact()
  const expired = send("GET", MAPS, undefined, { continue: token })
  const rest = send("GET", MAPS, undefined, { continue: expired.body.metadata.continue })
  expect(expired.status).toBe(410)
  expect(rest.body.items.map(({ metadata }) => metadata.name)).toEqual(["b", "c", "d"])
})

it("gives the same state for the same clock and random numbers, and resumes from it", () => {
  const [one, other] = [start(), start()]
  const service = (name, clusterIP?) => ({
    metadata: { name },
    spec: { clusterIP, ports: [{ port: 80 }] },
  })
  const SERVICES = "/api/v1/namespaces/default/services"
  const [address] = [one, other].map(({ define, writeThing, send }) => {
    define(OPEN)
    writeThing({ a: false })
    send("POST", MAPS, { metadata: { generateName: "a-" } })
    return send("POST", SERVICES, service("a")).body.spec.clusterIP
  })
  expect(one.server.state()).toEqual(other.server.state())
  const resumed = start({ state: JSON.parse(JSON.stringify(one.server.state())) })
  expect(resumed.server.state()).toEqual(one.server.state())
  expect(resumed.send("GET", THING).body.spec).toEqual({ a: false })
  expect(resumed.send("POST", SERVICES, service("b", address)).body.message).toContain(
    "already allocated",
  )
})

it("keeps an unchanged object's version as time passes", () => {
  const { write, clock } = start()
  const first = write("a", {}).body
  clock.now += 5000
  expect(write("a", {}).body).toEqual(first)
})

it("treats keys of Object.prototype as any other", () => {
  const { define, writeThing, write, send } = start()
  const awkward = JSON.parse(
    '{"__proto__": {"polluted": 1}, "constructor": {"a": 1}, "toString": null}',
  )
  define(OPEN)
  expect(JSON.stringify(writeThing(awkward).body.spec)).toBe(JSON.stringify(awkward))
  for (const type of ["merge-patch", "strategic-merge-patch"]) {
    write(type)
    const patch = JSON.parse('{"data": {"__proto__": "a", "valueOf": "b"}}')
    const { body } = send(
      "PATCH",
      `${MAPS}/${type}`,
      patch,
      {},
      { "content-type": `application/${type}+json` },
    )
    expect(Object.entries(body.data)).toEqual(Object.entries(patch.data))
  }
  expect({}.polluted).toBeUndefined()
})

it("does not quote a Secret's values when it refuses one", () => {
  const { apply, send } = start()
  const path = "/api/v1/namespaces/default/secrets"
  for (const fault of [{ stringData: { pin: 987_654 } }, { data: { pin: "987654!" } }]) {
    const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "a" }, ...fault }
    for (const { body } of [apply(`${path}/a`, secret), send("POST", path, secret)]) {
      expect(body.message).toContain("pin")
      expect(JSON.stringify(body)).not.toContain("987654")
    }
  }
})

it("refuses what it does not model, and says so", () => {
  const { define, writeThing, send } = start()
  const deep = Array.from({ length: 5000 }).reduce((value) => [value], 0)
  define(OPEN)
  const answers = [
    writeThing(deep),
    send("GET", "/api/v1/namespaces/default/pods/a/log"),
    send("POST", "/apis/authentication.k8s.io/v1/tokenreviews", {}),
  ]
  for (const { status, body } of answers) {
    expect([status, body.message]).toEqual([
      400,
      expect.stringMatching(/^the fake cluster does not model /),
    ])
  }
})

it("describes itself well enough to be captured", () => {
  const { send, define } = start()
  define(OPEN)
  const { paths } = send("GET", "/openapi/v3").body
  const wanted = [
    "/version",
    "/apis",
    ...Object.keys(paths).flatMap((path) => [`/${path}`, `/openapi/v3/${path}`]),
  ]
  expect(
    buildCatalogue(Object.fromEntries(wanted.map((path) => [path, send("GET", path).body]))),
  ).toEqual(bundledCatalogue())
})

it("names the document that a catalogue lacks", () => {
  expect(() => buildCatalogue({ "/version": {}, "/apis": {} })).toThrow("/api/v1")
  expect(() => buildCatalogue({ "/version": {}, "/apis": {}, "/api/v1": {} })).toThrow(
    "/openapi/v3/api/v1",
  )
})

it("tags discovery, so that a client can tell when it has changed", () => {
  const { send, define } = start()
  const accept = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"
  const { etag } = send("GET", "/apis", undefined, {}, { accept }).headers
  const again = () => send("GET", "/apis", undefined, {}, { accept, "if-none-match": etag }).status
  expect(again()).toBe(304)
  define(OPEN)
  expect(again()).toBe(200)
})
