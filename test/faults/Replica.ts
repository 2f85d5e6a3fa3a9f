import { type ChildProcess, fork } from "node:child_process"
import { once } from "node:events"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { build } from "esbuild"
import type { ControlPlane } from "../support/controlPlane.ts"
import { startTcpRelay, type TcpRelay } from "../support/tcpRelay.ts"

export interface Usage {
  readonly heapMb: number
  readonly rssMb: number
  readonly sockets: number
}

/** One file, so that a killed replica is soon back. */
export async function bundleOperator(dir: string, example = "operator"): Promise<string> {
  const outfile = join(dir, "operator.mjs")
  await build({
    absWorkingDir: join(import.meta.dirname, "../.."),
    entryPoints: [`examples/${example}/main.ts`],
    tsconfig: "tsconfig.base.json",
    external: ["@kubernetes/client-node", "socks"],
    bundle: true,
    format: "esm",
    platform: "node",
    outfile,
  })
  return outfile
}

/** A process of the operator, behind a network of its own. */
export class Replica {
  readonly network: TcpRelay
  /** How its processes ended, unless they were killed or ended well. */
  readonly crashes: string[] = []
  readonly #program: string
  readonly #env: Record<string, string>
  #process: ChildProcess

  static async start(
    plane: ControlPlane,
    program: string,
    token: string,
    env = {},
  ): Promise<Replica> {
    const network = await startTcpRelay(Number(new URL(plane.url).port))
    const cluster = {
      server: `https://127.0.0.1:${network.port}`,
      "certificate-authority": plane.caFile,
    }
    const kubeconfig = join(plane.dir, `kubeconfig.${network.port}`)
    const content = {
      "current-context": "local",
      clusters: [{ name: "local", cluster }],
      users: [{ name: "operator", user: { token } }],
      contexts: [{ name: "local", context: { cluster: "local", user: "operator" } }],
    }
    writeFileSync(kubeconfig, JSON.stringify(content))
    return new Replica(network, program, { ...env, KUBECONFIG: kubeconfig })
  }

  private constructor(network: TcpRelay, program: string, env: Record<string, string>) {
    this.network = network
    this.#program = program
    this.#env = env
    this.#process = this.#spawn()
  }

  async killAndRestart(): Promise<void> {
    await this.#end("SIGKILL")
    this.#process = this.#spawn()
  }

  async usage(): Promise<Usage> {
    this.#process.send("usage")
    const [usage] = await once(this.#process, "message", { signal: AbortSignal.timeout(60_000) })
    return usage
  }

  /** After SIGTERM the operator closes its controller, and then nothing may keep it alive. */
  async stop(): Promise<void> {
    const limit = setTimeout(() => {
      this.crashes.push("it was still running a minute after SIGTERM")
      this.#process.kill("SIGKILL")
    }, 60_000)
    await this.#end("SIGTERM")
    clearTimeout(limit)
    await this.network.stop()
  }

  async #end(signal: NodeJS.Signals): Promise<void> {
    const exited = once(this.#process, "exit")
    if (this.#process.kill(signal)) await exited
  }

  #spawn(): ChildProcess {
    const child = fork(this.#program, {
      execArgv: ["--expose-gc", "--import", join(import.meta.dirname, "probe.js")],
      env: this.#env,
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    })
    let lastLines: string[] = []
    createInterface(child.stderr).on(
      "line",
      (line) => (lastLines = [...lastLines.slice(-20), line]),
    )
    child.on("exit", (code) => code && this.crashes.push(lastLines.join("\n")))
    return child
  }
}
