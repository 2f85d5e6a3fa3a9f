import { once } from "node:events"
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import type { ApiResponse } from "#core"
import type { FakeCluster } from "../cluster/FakeCluster.ts"
import { partsOf } from "../cluster/makeFakeCluster.ts"
import { isWatch } from "../gateway/describeRequest.ts"
import type { Gateway } from "../gateway/Gateway.ts"
import type { WatchListener } from "../gateway/OpenWatch.ts"
import { failure } from "../gateway/status.ts"
import { readRequest } from "./readRequest.ts"

export interface ServeOptions {
  /** Default: a free one. The address is always 127.0.0.1. */
  readonly port?: number | undefined
}

export interface FakeServer {
  readonly url: string
  /** The text of a kubeconfig file for this server. */
  readonly kubeconfig: string
  /** Ends all connections. The cluster lives on. */
  close(): Promise<void>
}

const NAME = "kubeplan-fake"
/** A watcher that has fallen this far behind is cut off, as a real server would cut it off. */
const MAX_UNREAD_BYTES = 64 * 1024 * 1024

function reply(
  outgoing: ServerResponse,
  { status, headers, warnings = [], body }: ApiResponse,
): void {
  const isText = typeof body === "string"
  const payload = isText ? body : (JSON.stringify(body) ?? "")
  // A header holds only ASCII, and its quoted text has the escapes of JSON.
  const warning = warnings.map((text) => `299 - ${JSON.stringify(text.replace(/[^ -~]/g, "?"))}`)
  if (warning.length > 0) outgoing.setHeader("warning", warning)
  outgoing.writeHead(status, {
    "content-type": isText ? "text/plain; charset=utf-8" : "application/json",
    ...headers,
    "content-length": Buffer.byteLength(payload),
  })
  outgoing.end(payload)
}

const watcherOn = (outgoing: ServerResponse): WatchListener => ({
  event(event) {
    if (outgoing.writableLength > MAX_UNREAD_BYTES) outgoing.destroy()
    else outgoing.write(`${JSON.stringify(event)}\n`)
  },
  end: (how) => (how === "closed" ? outgoing.end() : outgoing.socket?.destroySoon()),
})

async function handle(
  gateway: Gateway,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const request = await readRequest(incoming)
  if ("status" in request) return reply(outgoing, request)
  if (outgoing.destroyed) return
  const watching = isWatch(request)
  const cancel = gateway.send(request, {
    ...(watching && { watcher: watcherOn(outgoing) }),
    answer(response) {
      if (!watching || response.body !== undefined) return reply(outgoing, response)
      outgoing.writeHead(response.status, { "content-type": "application/json" }).flushHeaders()
    },
    drop: () => outgoing.destroy(),
    crash(error) {
      if (outgoing.headersSent) outgoing.destroy()
      else
        reply(outgoing, failure(500, `the fake, or a controller in it, failed: ${String(error)}`))
    },
  })
  outgoing.on("close", cancel)
}

function kubeconfigFor(server: string, namespace: string): string {
  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": NAME,
    // client-node accepts plain HTTP only with this flag.
    clusters: [{ name: NAME, cluster: { server, "insecure-skip-tls-verify": true } }],
    users: [{ name: NAME, user: {} }],
    contexts: [{ name: NAME, context: { cluster: NAME, user: NAME, namespace } }],
  }
  return `${JSON.stringify(kubeconfig, undefined, 2)}\n`
}

/** Serves a fake cluster over plain HTTP on loopback, to anyone on this machine. */
export async function serveFake(
  cluster: FakeCluster,
  { port = 0 }: ServeOptions = {},
): Promise<FakeServer> {
  const { gateway, defaultNamespace } = partsOf(cluster)
  const server = createServer({ keepAliveTimeout: 0, noDelay: true }, (incoming, outgoing) => {
    handle(gateway, incoming, outgoing).catch(() => outgoing.destroy())
  })
  await once(server.listen(port, "127.0.0.1"), "listening")
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return {
    url,
    kubeconfig: kubeconfigFor(url, defaultNamespace),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve())
        server.closeAllConnections()
      }),
  }
}
