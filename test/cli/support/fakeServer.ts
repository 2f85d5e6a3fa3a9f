import { existsSync } from "node:fs"
import { eventually } from "../../support/eventually.ts"
import { type RunningCli, startKubeplan } from "./kubeplan.ts"

/** Starts `kubeplan fake serve`, and waits for its kubeconfig. */
export async function startFakeServer(
  kubeconfig: string,
  flags: ReadonlyArray<string> = [],
): Promise<RunningCli & { readonly stop: () => RunningCli["result"] }> {
  const server = await startKubeplan(["fake", "serve", "--write-kubeconfig", kubeconfig, ...flags])
  await eventually(() => existsSync(kubeconfig) || server.process.exitCode !== null)
  if (server.process.exitCode !== null) throw new Error((await server.result).stderr)
  return {
    ...server,
    stop: () => {
      server.process.kill("SIGTERM")
      return server.result
    },
  }
}
