import { mkdirSync, mkdtempSync, rmSync, truncateSync } from "node:fs"
import { join } from "node:path"
import { build } from "esbuild"
import { bundleCli } from "../scripts/build/bundleCli.js"
import { root } from "../scripts/build/root.js"
import { runCommand } from "../test/support/command.ts"
import { type ControlPlane, startControlPlane } from "../test/support/controlPlane.ts"
import type { Server } from "./BareClient.ts"
import { timed } from "./measure.ts"
import { widgetCrd } from "./workload.ts"

/** A real control plane, and the programs to race on it, built from the current source. */
export interface Arena {
  readonly plane: ControlPlane
  readonly server: Server
  /** How long etcd and the API server took to become ready. */
  readonly startMs: number
  readonly rounds: number
  readonly cli: string
  readonly workerPath: (name: string) => string
  /** Runs one of `workers/` in a process of its own, and returns what it printed. */
  readonly runWorker: <A>(
    name: string,
    input?: object,
    nodeFlags?: ReadonlyArray<string>,
  ) => Promise<A>
  readonly clearAuditLog: () => void
  readonly close: () => Promise<void>
}

export async function mustRun(program: string, args: ReadonlyArray<string>): Promise<string> {
  const { exitCode, stdout, stderr } = await runCommand(program, args)
  if (exitCode !== 0) throw new Error(`${program} ${args[0]} failed:\n${stderr.slice(-2000)}`)
  return stdout
}

export async function openArena(rounds: number): Promise<Arena> {
  // Below node_modules, so that the bundles find their dependencies.
  const cache = join(root, "node_modules", ".cache")
  mkdirSync(cache, { recursive: true })
  const built = mkdtempSync(join(cache, "bench-"))
  await bundleCli(join(built, "cli"))
  await build({
    entryPoints: [join(root, "bench", "workers", "*.ts")],
    tsconfig: join(root, "tsconfig.json"),
    outdir: built,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
  })

  const starting = startControlPlane({ controllers: true })
  const startMs = await timed(() => starting)
  const plane = await starting
  await plane.kubectl(["apply", "-f", "-"], { input: widgetCrd })
  await plane.kubectl(["wait", "--for=condition=Established", `crd/${widgetCrd.metadata.name}`])
  const { url, caFile, tokens, kubeconfigs } = plane
  const server = { url, caFile, token: tokens.audited, kubeconfig: kubeconfigs.audited }
  const workerPath = (name: string): string => join(built, `${name}.mjs`)
  return {
    plane,
    server,
    startMs,
    rounds,
    cli: join(built, "cli", "main.js"),
    workerPath,
    runWorker: async (name, input = {}, nodeFlags = []) =>
      JSON.parse(
        await mustRun(process.execPath, [
          ...nodeFlags,
          workerPath(name),
          JSON.stringify({ server, rounds, ...input }),
        ]),
      ),
    clearAuditLog: () => truncateSync(join(plane.dir, "audit.log")),
    close: async () => {
      await plane.stop()
      rmSync(built, { recursive: true })
    },
  }
}
