import type { Duplex } from "node:stream"
import type { ExecRequest } from "kubeplan"
import type { ApiResponse } from "#core"
import type { Credentials } from "../credentials/Credentials.ts"
import type { ApiClient } from "../http/ApiClient.ts"
import { readResponse } from "../http/decoding.ts"
import { Http1Agent, responseOf } from "../http/Http1Agent.ts"
import { http1Request } from "../http/http1Request.ts"
import { monitorLiveness } from "../http/liveness.ts"
import { brokenProtocol, handshake, WebSocket } from "./WebSocket.ts"

export type SessionEnd =
  | { readonly _tag: "Refused"; readonly response: ApiResponse }
  | { readonly _tag: "Overflow" }
  | {
      readonly _tag: "Finished"
      readonly status: unknown
      readonly stdout: Uint8Array
      readonly stderr: Uint8Array
    }

/**
 * The API server passes this version through to the kubelet. It translates version 5, and then
 * reports success when its own connection to the kubelet drops.
 */
const PROTOCOL = "v4.channel.k8s.io"
/** The first byte of a message says which of these it belongs to. */
const CHANNEL = { stdout: 1, stderr: 2, status: 3 }
/** The status must fit in a message, however little output is allowed. */
const MAX_STATUS_BYTES = 1 << 20

function pathOf({ namespace, pod, container, command }: ExecRequest): string {
  const query = new URLSearchParams({ stdout: "true", stderr: "true", container })
  for (const word of command) query.append("command", word)
  const [inNamespace, named] = [namespace, pod].map(encodeURIComponent)
  return `/api/v1/namespaces/${inNamespace}/pods/${named}/exec?${query.toString()}`
}

function parseStatus(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString())
  } catch {
    throw brokenProtocol()
  }
}

class Output {
  readonly #chunks: Array<Buffer> = []
  length = 0

  add(chunk: Buffer): void {
    this.#chunks.push(chunk)
    this.length += chunk.length
  }

  bytes(): Uint8Array {
    return new Uint8Array(Buffer.concat(this.#chunks))
  }
}

async function readToEnd(socket: WebSocket, maxOutputBytes: number): Promise<SessionEnd> {
  const [stdout, stderr] = [new Output(), new Output()]
  while (Math.max(stdout.length, stderr.length) <= maxOutputBytes) {
    const message = await socket.receive(Math.max(maxOutputBytes + 1, MAX_STATUS_BYTES))
    if (message === undefined) break
    const [channel, payload] = [message[0], message.subarray(1)]
    // The kubelet opens with an empty message.
    if (payload.length === 0) continue
    if (channel === CHANNEL.stdout) stdout.add(payload)
    else if (channel === CHANNEL.stderr) stderr.add(payload)
    else if (channel === CHANNEL.status) {
      const status = parseStatus(payload)
      return { _tag: "Finished", status, stdout: stdout.bytes(), stderr: stderr.bytes() }
    } else throw brokenProtocol()
  }
  return { _tag: "Overflow" }
}

/** One command, over a socket of our own dialer, so that it shares our proxy and TLS settings. */
export function runSession(
  client: ApiClient,
  credentials: Credentials,
  request: ExecRequest & { readonly maxOutputBytes: number },
  signal: AbortSignal,
): Promise<SessionEnd> {
  signal.throwIfAborted()
  const { server } = client.config
  const agent = new Http1Agent(server, () => client.dialer.dial(credentials.tls, ["http/1.1"]))
  let upgraded: Duplex | undefined
  let webSocket: WebSocket | undefined
  let fail: (error: unknown) => void = () => {}
  const liveness = monitorLiveness(client.options.timeoutMs, {
    ping: () => webSocket?.ping(),
    drop: () => fail(new Error("the connection went silent")),
  })

  let abandon = (): void => {}
  const ended = new Promise<SessionEnd>((resolve, reject) => {
    fail = reject
    signal.addEventListener("abort", () => reject(signal.reason))
    const { headers, accept } = handshake(PROTOCOL)
    const sent = http1Request(server, {
      agent,
      path: client.basePath + pathOf(request),
      headers: { ...client.headersFor(credentials), ...headers, host: server.host },
    })
    abandon = () => sent.destroy()
    sent.on("error", reject).on("response", (message) => {
      const refusal = readResponse({ ...responseOf(message.on("error", reject)), credentials })
      refusal.then((response) => resolve({ _tag: "Refused", response }), reject)
    })
    sent.on("upgrade", ({ headers: granted }, socket, head) => {
      upgraded = socket.on("error", reject)
      const isGranted =
        granted["sec-websocket-accept"] === accept && granted["sec-websocket-protocol"] === PROTOCOL
      if (!isGranted) return reject(brokenProtocol())
      liveness.heard()
      webSocket = new WebSocket(socket, head, liveness.heard)
      readToEnd(webSocket, request.maxOutputBytes).then(resolve, reject)
    })
    sent.end()
  })
  return ended.finally(() => {
    liveness.stop()
    abandon()
    upgraded?.destroy()
    agent.destroy()
  })
}
