import { afterAll, beforeAll } from "vitest"
import { runCommand } from "../../support/command.ts"
import { namespace } from "../../support/objects.ts"
import { describeOnRealServer, describeWithBinaries } from "../../support/suites.ts"
import { startFakeServer } from "./fakeServer.ts"
import { kubeplanJson, listOf } from "./kubeplan.ts"
import { scratchFolder } from "./scratch.ts"

export interface Target {
  readonly kubeconfig: string
  readonly kubectl: string
  readonly cacheDir: string
}

/** Runs one suite against `kubeplan fake serve` and against a real server. Neither runs pods. */
export function describeOnBothServers(name: string, body: (target: () => Target) => void): void {
  describeWithBinaries(`${name}, on fake serve`, {}, ({ kubectl }) => {
    const scratch = scratchFolder()
    const kubeconfig = scratch.path("kubeconfig")
    let server: Awaited<ReturnType<typeof startFakeServer>> | undefined
    beforeAll(async () => void (server = await startFakeServer(kubeconfig)))
    afterAll(() => server?.stop())
    body(() => ({ kubeconfig, kubectl, cacheDir: scratch.path("cache") }))
  })
  describeOnRealServer(`${name}, on a real server`, {}, (plane) => {
    body(() => {
      const { kubeconfig, binaries, dir } = plane()
      return { kubeconfig, kubectl: binaries.kubectl, cacheDir: `${dir}/kubectl-cache` }
    })
  })
}

/** The CLI and kubectl, both aimed at a new namespace of the target. */
export async function inNamespace(target: Target, name: string) {
  const aim = ["--kubeconfig", target.kubeconfig, "-n", name]

  async function kubectl(args: ReadonlyArray<string>, input?: object): Promise<string> {
    const all = [...aim, "--cache-dir", target.cacheDir, ...args]
    const { exitCode, stdout, stderr } = await runCommand(target.kubectl, all, { input })
    if (exitCode !== 0) throw new Error(`kubectl ${args.join(" ")} failed: ${stderr}`)
    return stdout
  }

  await kubectl(["create", "-f", "-"], namespace(name))
  return {
    aim,
    kubectl,
    /** `command` is split at spaces. The objects, if any, are its `-f`. */
    cli: (command: string, objects?: ReadonlyArray<object>) =>
      kubeplanJson([...command.split(" "), ...aim, ...(objects ? ["-f", "-"] : [])], {
        input: objects && listOf(objects),
      }),
    get: async (resource: string) => {
      const flags = ["-o", "json", "--ignore-not-found", "--show-managed-fields"]
      return JSON.parse((await kubectl(["get", resource, ...flags])) || "null")
    },
  }
}

/** A report's changes as `{ name: action }`. */
export const actionsOf = (report: { changes: ReadonlyArray<{ name: string; action: string }> }) =>
  Object.fromEntries(report.changes.map(({ name, action }) => [name, action]))
