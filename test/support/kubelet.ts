import { readFileSync } from "node:fs"
import { createServer } from "node:https"
import { WebSocketServer } from "ws"
import type { ControlPlane } from "./controlPlane.ts"
import { serve } from "./loopback.ts"

export interface ExecCall {
  readonly namespace: string
  readonly pod: string
  readonly container: string
  readonly command: ReadonlyArray<string>
}

export interface ExecOutcome {
  readonly stdout?: string | Uint8Array
  readonly stderr?: string | Uint8Array
  /** Default: 0. */
  readonly exitCode?: number
  /** The container runtime's reason for not starting the command. */
  readonly failure?: string
}

export interface Kubelet {
  readonly nodeName: string
  readonly calls: ReadonlyArray<ExecCall>
  /** Does the scheduler's job. The API server allows exec only into a pod that has a node. */
  readonly bind: (namespace: string, pod: string) => Promise<void>
  readonly openConnections: () => number
  readonly stop: () => Promise<void>
}

const CHANNELS = { stdout: 1, stderr: 2, status: 3 }

function statusOf({ exitCode = 0, failure }: ExecOutcome): object {
  if (failure) return { status: "Failure", reason: "InternalError", code: 500, message: failure }
  if (exitCode === 0) return { status: "Success" }
  return {
    status: "Failure",
    reason: "NonZeroExitCode",
    message: `command terminated with exit code ${exitCode}`,
    details: { causes: [{ reason: "ExitCode", message: String(exitCode) }] },
  }
}

/**
 * Registers a Node whose kubelet runs nothing: `exec` scripts the outcome of each command, or
 * drops the connection.
 */
export async function startKubelet(
  plane: ControlPlane,
  exec: (call: ExecCall) => ExecOutcome | "drop" | Promise<ExecOutcome | "drop">,
): Promise<Kubelet> {
  const calls: Array<ExecCall> = []
  const server = createServer({
    cert: readFileSync(plane.caFile),
    key: readFileSync(plane.caFile.replace(/crt$/, "key")),
  })
  new WebSocketServer({ server }).on("connection", async (peer, request) => {
    peer.on("error", () => {})
    const { pathname, searchParams } = new URL(request.url ?? "", "https://kubelet")
    const [, , namespace = "", pod = "", container = ""] = pathname.split("/")
    const call = { namespace, pod, container, command: searchParams.getAll("command") }
    calls.push(call)
    const outcome = await exec(call)
    if (outcome === "drop") return peer.terminate()
    const send = (channel: number, data: string | Uint8Array = "") =>
      peer.send(Buffer.concat([Buffer.of(channel), Buffer.from(data)]))
    send(CHANNELS.stdout, outcome.stdout)
    send(CHANNELS.stderr, outcome.stderr)
    send(CHANNELS.status, JSON.stringify(statusOf(outcome)))
  })
  const { port, stop, sockets } = await serve(server)

  const nodeName = `stand-in-${port}`
  const status = {
    addresses: [{ type: "InternalIP", address: "127.0.0.1" }],
    daemonEndpoints: { kubeletEndpoint: { Port: port } },
  }
  const node = { apiVersion: "v1", kind: "Node", metadata: { name: nodeName }, status }
  await plane.kubectl(["create", "--raw", "/api/v1/nodes", "-f", "-"], { input: node })

  async function bind(namespace: string, name: string): Promise<void> {
    const input = {
      apiVersion: "v1",
      kind: "Binding",
      metadata: { name },
      target: { name: nodeName },
    }
    const path = `/api/v1/namespaces/${namespace}/pods/${name}/binding`
    await plane.kubectl(["create", "--raw", path, "-f", "-"], { input })
  }
  return { nodeName, calls, bind, openConnections: () => sockets.size, stop }
}
