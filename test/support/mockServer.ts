import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { createServer as createPlainServer } from "node:http"
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from "node:http2"
import { createServer as createHttpsServer } from "node:https"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { text } from "node:stream/consumers"
import type { TLSSocket } from "node:tls"
import { Effect, Exit, Scope } from "effect"
import type { RealClusterOptions } from "kubeplan/k8s"
import { onTestFinished } from "vitest"
import { type ApiRequest, toBase64 } from "#core"
import { realTransport } from "#k8s"
import { createAuthority } from "./certificates.ts"
import { serve } from "./loopback.ts"

export const authority = createAuthority()
const identities = new Map<string, object>()

export interface MockOptions {
  readonly protocol?: "h2" | "https" | "http"
  /** The name in its certificate. Default: 127.0.0.1. */
  readonly host?: string
  /** Replaces settings of its TLS server, such as `cert` and `key`. */
  readonly tls?: object
  readonly maxConcurrentStreams?: number
  /** Default: 200 and `{}`. */
  readonly answer?: (response: Http2ServerResponse, request: Http2ServerRequest) => unknown
}

/** A server that lasts until the test ends, and records what it is sent. */
export async function startMockServer(options: MockOptions = {}) {
  const { protocol = "h2", host = "127.0.0.1", maxConcurrentStreams = 100 } = options
  const { answer = (response) => response.end("{}") } = options
  const received: Array<{ url: string; headers: object; body: string; client?: string }> = []
  async function handle(request: Http2ServerRequest, response: Http2ServerResponse) {
    const client = (request.socket as TLSSocket).getPeerCertificate?.().subject?.CN
    const body = await text(request).catch(() => "")
    received.push({ url: request.url, headers: request.headers, body, client })
    answer(response, request)
  }
  if (!identities.has(host)) identities.set(host, authority.issue("server", [host]))
  const tls = {
    ...identities.get(host),
    ca: authority.cert,
    requestCert: true,
    rejectUnauthorized: false,
    ...options.tls,
  }
  const server = {
    h2: () => createSecureServer({ ...tls, settings: { maxConcurrentStreams } }, handle),
    https: () => createHttpsServer(tls, handle),
    http: () => createPlainServer(handle),
  }[protocol]()
  let connections = 0
  const serving = await serve(server.on("connection", () => connections++))
  onTestFinished(serving.stop)
  const url = `${protocol === "http" ? "http" : "https"}://127.0.0.1:${serving.port}`
  return {
    ...serving,
    url,
    received,
    connections: () => connections,
    /** Its entry in a kubeconfig. */
    cluster: { server: url, "certificate-authority-data": toBase64(authority.cert) },
  }
}

/** A folder that lasts until the test ends. */
export function scratchFolder() {
  const dir = mkdtempSync(join(tmpdir(), "kubeplan-test-"))
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }))
  function write(name: string, content: string | object): string {
    writeFileSync(join(dir, name), typeof content === "string" ? content : JSON.stringify(content))
    return join(dir, name)
  }
  return { dir, write }
}

export const kubeconfigOf = (cluster: object, user: object = {}) => ({
  "current-context": "test",
  clusters: [{ name: "test", cluster }],
  users: [{ name: "test", user }],
  contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
})

export const writeKubeconfig = (cluster: object, user?: object, folder = scratchFolder()) => ({
  kubeconfigPath: folder.write("kubeconfig", kubeconfigOf(cluster, user)),
})

/** The real backend's transport, open until the test ends. */
export function openTransport(options: RealClusterOptions) {
  const scope = Scope.makeUnsafe()
  const close = () => Effect.runPromise(Scope.close(scope, Exit.void))
  onTestFinished(close)
  const transport = Effect.runSync(Scope.provide(realTransport(options), scope))
  const request = (fields?: Partial<ApiRequest>) =>
    transport.send({ method: "GET", path: "/version", ...fields })
  return {
    close,
    request,
    send: (fields?: Partial<ApiRequest>) => Effect.runPromise(request(fields)),
    failure: (fields?: Partial<ApiRequest>) => Effect.runPromise(Effect.flip(request(fields))),
    watch: () =>
      Effect.runPromise(Scope.provide(transport.watch({ method: "GET", path: "/watch" }), scope)),
  }
}
