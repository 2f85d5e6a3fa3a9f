import type { EventEmitter } from "node:events"
import type { ClientRequest, IncomingMessage } from "node:http"
import { Writable } from "node:stream"
import type { Exec, KubeConfig } from "@kubernetes/client-node"
import type { ExecRequest } from "kubeplan"
import type { ApiResponse } from "#core"
import type { Credentials } from "../credentials/Credentials.ts"
import type { ApiClient } from "../http/ApiClient.ts"
import { readResponse } from "../http/decoding.ts"
import { Http1Agent, responseOf } from "../http/Http1Agent.ts"
import { monitorLiveness } from "../http/liveness.ts"

export type SessionEnd =
  | { readonly _tag: "Refused"; readonly response: ApiResponse }
  | { readonly _tag: "Overflow" }
  | {
      readonly _tag: "Finished"
      readonly status: unknown
      readonly stdout: Uint8Array
      readonly stderr: Uint8Array
    }

interface WebSocket extends EventEmitter {
  readonly readyState: number
  ping(): void
  terminate(): void
}

const OPEN = 1
/**
 * The API server passes this version through to the kubelet. It translates version 5, and then
 * reports success when its own connection to the kubelet drops.
 */
const PROTOCOL = "v4.channel.k8s.io"

function collector(limit: number, onOverflow: () => void) {
  const chunks: Array<Buffer> = []
  let length = 0
  const sink = new Writable({
    write(chunk: Buffer, _, done) {
      length += chunk.length
      if (length > limit) onOverflow()
      else chunks.push(chunk)
      done()
    },
  })
  return { sink: sink.on("error", () => {}), bytes: () => new Uint8Array(Buffer.concat(chunks)) }
}

/** client-node throws on a malformed frame, from a listener where nobody could catch it. */
function guarded({ handler }: Exec, fail: (error: unknown) => void): Exec["handler"] {
  return {
    connect: (path, onText, onBinary) =>
      handler.connect(path, onText, (channel, bytes) => {
        try {
          return onBinary?.(channel, bytes) ?? true
        } catch {
          fail(new Error("the server broke the exec protocol"))
          return false
        }
      }),
  }
}

/** One command, over a socket of our own dialer, so that it shares our proxy and TLS settings. */
export async function runSession(
  client: ApiClient,
  credentials: Credentials,
  request: ExecRequest & { readonly maxOutputBytes: number },
  signal: AbortSignal,
): Promise<SessionEnd> {
  const { Exec } = await import("@kubernetes/client-node")
  signal.throwIfAborted()
  const { server } = client.config
  const agent = new Http1Agent(server, () => client.dialer.dial(credentials.tls, ["http/1.1"]))
  let socket: WebSocket | undefined
  let fail: (error: unknown) => void = () => {}
  const liveness = monitorLiveness(client.options.timeoutMs, {
    ping: () => socket?.readyState === OPEN && socket.ping(),
    drop: () => fail(new Error("the connection went silent")),
  })

  const ended = new Promise<SessionEnd>((resolve, reject) => {
    fail = reject
    signal.addEventListener("abort", () => reject(signal.reason))
    const stdout = collector(request.maxOutputBytes, () => resolve({ _tag: "Overflow" }))
    const stderr = collector(request.maxOutputBytes, () => resolve({ _tag: "Overflow" }))
    function finishRequest(upgrade: ClientRequest, opening: WebSocket): void {
      socket = opening
      socket.on("message", liveness.heard).on("pong", liveness.heard).on("error", reject)
      socket.on("close", () => reject(new Error("the connection closed before the command ended")))
      socket.on("unexpected-response", (_, message: IncomingMessage) => {
        const refusal = readResponse({ ...responseOf(message.on("error", reject)), credentials })
        refusal.then((response) => resolve({ _tag: "Refused", response }), reject)
      })
      upgrade.setHeader("sec-websocket-protocol", PROTOCOL).end()
    }
    const headers = { ...client.headersFor(credentials), host: server.host }
    // The scheme is http because the agent's sockets are already secured.
    const config = {
      getCurrentCluster: () => ({ server: `http://${server.host}${client.basePath}` }),
      applyToHTTPSOptions: (options: object) =>
        Object.assign(options, { agent, headers, finishRequest }),
    } as unknown as KubeConfig
    new Exec(config, guarded(new Exec(config), reject))
      .exec(
        encodeURIComponent(request.namespace),
        encodeURIComponent(request.pod),
        request.container,
        [...request.command],
        stdout.sink,
        stderr.sink,
        null,
        false,
        (status) =>
          resolve({ _tag: "Finished", status, stdout: stdout.bytes(), stderr: stderr.bytes() }),
      )
      .catch(reject)
  })
  return ended.finally(() => {
    liveness.stop()
    socket?.terminate()
    agent.destroy()
  })
}
