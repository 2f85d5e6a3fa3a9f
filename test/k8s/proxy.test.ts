import { once } from "node:events"
import { createServer as createHttpServer } from "node:http"
import { createServer as createHttpsServer } from "node:https"
import { createServer } from "node:net"
import { expect, it, onTestFinished } from "vitest"
import { toBase64 } from "#core"
import { eventually } from "../support/eventually.ts"
import { serve } from "../support/loopback.ts"
import {
  authority,
  openTransport,
  startMockServer,
  writeKubeconfig,
} from "../support/mockServer.ts"
import { splice } from "../support/tcpRelay.ts"

const LOGIN = "ann:p%40ss"

/** Whatever it is asked for, it connects to `port`. */
async function startProxy(scheme: string, port: number) {
  const targets: Array<string> = []
  function onConnect({ url, headers }, socket) {
    if (headers["proxy-authorization"] !== `Basic ${toBase64(decodeURIComponent(LOGIN))}`) {
      return socket.end("HTTP/1.1 407 Who\r\n\r\n")
    }
    targets.push(url)
    socket.write("HTTP/1.1 200 OK\r\n\r\n")
    splice(socket, port)
  }
  async function onSocks(socket) {
    await once(socket, "data")
    socket.write(Buffer.of(5, 0))
    const [request] = await once(socket, "data")
    targets.push(`${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`)
    socket.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0))
    splice(socket, port)
  }
  const server = {
    http: () => createHttpServer().on("connect", onConnect),
    https: () =>
      createHttpsServer(authority.issue("proxy", ["127.0.0.1"])).on("connect", onConnect),
    socks5: () => createServer(onSocks),
  }[scheme]()
  const serving = await serve(server)
  onTestFinished(serving.stop)
  return { ...serving, targets, url: `${scheme}://${LOGIN}@127.0.0.1:${serving.port}` }
}

it.each([
  ["http", "h2"],
  ["http", "https"],
  ["http", "http"],
  ["https", "h2"],
  ["socks5", "h2"],
  ["socks5", "http"],
] as const)("keeps one tunnel through a %s proxy to a %s server", async (scheme, protocol) => {
  const mock = await startMockServer({ protocol, host: "localhost" })
  const proxy = await startProxy(scheme, mock.port)
  const server = mock.url.replace("127.0.0.1", "localhost")
  const { send, close } = openTransport(
    writeKubeconfig({ ...mock.cluster, server, "proxy-url": proxy.url }),
  )
  for (let count = 0; count < 5; count++) expect(await send()).toMatchObject({ status: 200 })
  expect(proxy.targets).toEqual([`localhost:${mock.port}`])
  await close()
  await eventually(() => proxy.sockets.size === 0)
})

it("reports a proxy's refusal without its password, and does not go round it", async () => {
  const mock = await startMockServer()
  const proxy = await startProxy("http", mock.port)
  const cluster = { ...mock.cluster, "proxy-url": proxy.url.replace(LOGIN, "ann:CANARY") }
  const { message, reason } = await openTransport(writeKubeconfig(cluster)).failure()
  expect(message).toBe(`no answer from ${mock.url}: the proxy 127.0.0.1:${proxy.port} answered 407`)
  expect([reason, mock.connections()]).toEqual(["credentials", 0])
})
