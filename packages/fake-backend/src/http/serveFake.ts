import { once } from "node:events"
import { createServer, type IncomingMessage, type ServerResponse } from "node:http"
import type { AddressInfo } from "node:net"
import type { ApiResponse } from "#core"
import type { Parts } from "../cluster/assemble.ts"
import type { FakeCluster } from "../cluster/FakeCluster.ts"
import { partsOf } from "../cluster/makeFakeCluster.ts"
import { clientHeader, isWatch } from "../gateway/describeRequest.ts"
import { failure } from "../request/status.ts"
import { readRequest } from "./readRequest.ts"
import { viewFor } from "./View.ts"
import { WatchStream } from "./WatchStream.ts"
import { loopbackDialer } from "./webhooks/dialer.ts"
import { Poster } from "./webhooks/Poster.ts"

export interface ServeOptions {
  /** Default: a free one. The address is always 127.0.0.1. */
  readonly port?: number | undefined
  /** Calls the webhooks that have no handler and whose URL is on loopback. Default: false. */
  readonly callWebhooks?: boolean | undefined
  /** The `actor` of every request that comes through this server. */
  readonly client?: string | undefined
}

export interface FakeServer {
  readonly url: string
  /** The text of a kubeconfig file for this server. */
  readonly kubeconfig: string
  /** Ends all connections. The cluster lives on. */
  close(): Promise<void>
}

const NAME = "kubeplan-fake"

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

async function handle(
  parts: Parts,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
): Promise<void> {
  const received = await readRequest(incoming)
  if ("status" in received) return reply(outgoing, received)
  const view = await viewFor(received, parts)
  if ("status" in view) return reply(outgoing, view)
  if (outgoing.destroyed) return
  const watching = isWatch(view.request)
  const cancel = parts.gateway.send(view.request, {
    ...(watching && { watcher: new WatchStream(outgoing, view.show) }),
    answer(response) {
      const { status, body } = response
      if (!watching || body !== undefined) {
        return reply(outgoing, status < 300 ? { ...response, body: view.show(body) } : response)
      }
      outgoing.writeHead(status, { "content-type": "application/json" }).flushHeaders()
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
  { port = 0, callWebhooks = false, client }: ServeOptions = {},
): Promise<FakeServer> {
  const parts = partsOf(cluster)
  const named = client === undefined ? {} : clientHeader(client)
  const server = createServer({ keepAliveTimeout: 0, noDelay: true }, (incoming, outgoing) => {
    Object.assign(incoming.headers, named)
    handle(parts, incoming, outgoing).catch(() => outgoing.destroy())
  })
  await once(server.listen(port, "127.0.0.1"), "listening")
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const { webhooks } = parts.server
  const poster = new Poster()
  const dialer = loopbackDialer(poster)
  if (callWebhooks) webhooks.dialer = dialer
  return {
    url,
    kubeconfig: kubeconfigFor(url, parts.defaultNamespace),
    async close() {
      if (webhooks.dialer === dialer) webhooks.dialer = undefined
      const closed = new Promise((resolve) => server.close(resolve))
      server.closeAllConnections()
      await Promise.all([closed, poster.close()])
    },
  }
}
