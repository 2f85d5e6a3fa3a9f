import { constants } from "node:http2"
import { gzipSync } from "node:zlib"
import { Effect, Fiber, Stream } from "effect"
import { realCluster } from "kubeplan/k8s"
import { describe, expect, it, onTestFinished } from "vitest"
import { runCommand } from "../support/command.ts"
import { eventually } from "../support/eventually.ts"
import { freePort } from "../support/loopback.ts"
import {
  type MockOptions,
  openTransport,
  startMockServer,
  writeKubeconfig,
} from "../support/mockServer.ts"
import { openCluster } from "../support/openCluster.ts"
import { startTcpRelay } from "../support/tcpRelay.ts"

const event = { type: "ADDED", object: { metadata: { name: "é😀" } } }
const line = `${JSON.stringify(event)}\n`
const holdWatches: MockOptions["answer"] = (response, { url }) =>
  url === "/watch" ? response.write(line) : response.end("{}")

async function connect(options: MockOptions) {
  const server = await startMockServer(options)
  return { server, ...openTransport(writeKubeconfig(server.cluster)) }
}

describe.each(["h2", "https", "http"] as const)("over %s", (protocol) => {
  it("sends requests down one connection, and closes every socket on release", async () => {
    const { server, send, watch, close } = await connect({ protocol, answer: holdWatches })
    for (let count = 0; count < 10; count++) await send()
    expect(server.connections()).toBe(1)
    await watch()
    await close()
    await eventually(() => server.sockets.size === 0)
  })

  it("sends a body that YAML reads as JSON does, and escapes the query", async () => {
    const { server, send } = await connect({ protocol })
    await send({ method: "DELETE", query: { labelSelector: "a=b,c in (d)&" }, body: ["\u0085😀/"] })
    expect(server.received[0]).toMatchObject({
      url: "/version?labelSelector=a%3Db%2Cc%20in%20(d)%26",
      body: '["\\u0085😀/"]',
      headers: { "user-agent": "kubeplan" },
    })
    expect(await send({ method: "POST", body: { size: 1n } })).toMatchObject({ status: 400 })
    expect(server.received).toHaveLength(1)
  })

  it("reads gzip, warnings and Retry-After", async () => {
    const warning = ['299 - "a, \\"b\\""', '299 - "c"', '199 - "not from Kubernetes"']
    const { send } = await connect({
      protocol,
      answer: (response) =>
        response
          .writeHead(429, { "content-encoding": "gzip", "retry-after": "2", warning })
          .end(gzipSync('{"a":1}')),
    })
    expect(await send()).toEqual({
      status: 429,
      headers: { "retry-after": "2" },
      warnings: ['a, "b"', "c"],
      body: { a: 1 },
    })
  })

  it("reads events that are split anywhere", async () => {
    const answer = async (response) => {
      for (const byte of Buffer.from(line + line)) {
        await new Promise((resolve) => response.write(Buffer.of(byte), resolve))
      }
      response.end()
    }
    const { events } = await (await connect({ protocol, answer })).watch()
    expect(await Effect.runPromise(Stream.runCollect(events))).toEqual([event, event])
  })

  it("fails a response or a watch that is cut short", async () => {
    const { server, watch, failure } = await connect({
      protocol,
      answer: (response) => response.write(line),
    })
    const { events } = await watch()
    const failures = [
      failure({ method: "POST" }),
      Effect.runPromise(Effect.flip(Stream.runDrain(events))),
    ]
    await eventually(() => server.received.length === 2)
    await server.stop()
    expect(await Promise.all(failures)).toMatchObject([
      { reason: "network" },
      { reason: "network" },
    ])
  })

  it("hangs up on a request that is interrupted", async () => {
    let hasClosed = false
    const answer = (response) => response.on("close", () => (hasClosed = true))
    const { server, request } = await connect({ protocol, answer })
    const fiber = Effect.runFork(request())
    await eventually(() => server.received.length === 1)
    await Effect.runPromise(Fiber.interrupt(fiber))
    await eventually(() => hasClosed)
  })

  it("gets a write through, however many watches are open", async () => {
    const { send, watch } = await connect({
      protocol,
      answer: holdWatches,
      maxConcurrentStreams: 3,
    })
    const watches = await Promise.all(Array.from({ length: 20 }, watch))
    expect(watches.map(({ _tag }) => _tag)).toEqual(Array(20).fill("Open"))
    expect(await send({ method: "PATCH", body: {} })).toMatchObject({ status: 200 })
  })

  it("leaves connections that have gone silent", async () => {
    const answer = (response) => response.end('{"gitVersion":"v1.30.2-x"}')
    const server = await startMockServer({ protocol, answer })
    const relay = await startTcpRelay(server.port)
    onTestFinished(relay.stop)
    const relayed = { ...server.cluster, server: server.url.replace(/\d+$/, String(relay.port)) }
    const { cluster, run } = await openCluster(
      realCluster({ ...writeKubeconfig(relayed), requestTimeoutMs: 400 }),
    )
    await eventually(() => run(cluster.serverVersion))
    relay.silence()
    expect(await eventually(() => run(cluster.serverVersion))).toMatchObject({ minor: 30 })
    expect(server.connections()).toBeGreaterThan(1)
  })
})

it("repeats a write only when the server says that it did nothing", async () => {
  const codes = [constants.NGHTTP2_REFUSED_STREAM, undefined, constants.NGHTTP2_INTERNAL_ERROR]
  const { server, send, failure } = await connect({
    answer: (response) => {
      const code = codes.shift()
      return code ? response.stream.close(code) : response.end("{}")
    },
  })
  expect(await send({ method: "POST" })).toMatchObject({ status: 200 })
  expect(await failure({ method: "POST" })).toMatchObject({ reason: "network" })
  expect(server.received).toHaveLength(3)
})

it("does not drop a quiet connection that answers pings", async () => {
  const server = await startMockServer({
    answer: (response, { method }) =>
      setTimeout(() => response.end("{}"), method === "POST" ? 2500 : 0),
  })
  const { send } = openTransport({ ...writeKubeconfig(server.cluster), requestTimeoutMs: 1600 })
  await eventually(() => send())
  expect(await send({ method: "POST" })).toMatchObject({ status: 200 })
})

it("names the server that refuses a connection", async () => {
  const server = `https://127.0.0.1:${await freePort()}`
  const { message } = await openTransport(writeKubeconfig({ server })).failure()
  expect(message).toMatch(`no answer from ${server}: connect ECONNREFUSED`)
})

it("does not load client-node for a token, or keep an idle process alive", async () => {
  const server = await startMockServer({
    answer: (response) => response.end('{"gitVersion":"v1.34.3"}'),
  })
  const guard = `export const resolve = (name, context, next) => {
    if (name.includes("client-node")) throw new Error("loaded " + name)
    return next(name, context)
  }`
  const script = `
    import { register } from "node:module"
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(guard)}`)})
    const { realCluster } = await import("./packages/k8s-backend/src/index.ts")
    const { Cluster } = await import("./packages/core/src/cluster/Cluster.ts")
    const ManagedRuntime = await import("effect/ManagedRuntime")
    const { layer } = realCluster(${JSON.stringify(writeKubeconfig(server.cluster, { token: "t" }))})
    const neverReleased = ManagedRuntime.make(layer)
    console.log((await neverReleased.runPromise(Cluster.use((c) => c.serverVersion))).gitVersion)`
  const result = await runCommand(process.execPath, ["--import=tsx", "--input-type=module"], {
    input: script,
  })
  expect(result).toMatchObject({ exitCode: 0, stdout: "v1.34.3\n" })
})
