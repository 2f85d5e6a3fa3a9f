import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { expect, onTestFinished } from "vitest"
import type { Binaries } from "../../support/binaries.ts"
import { runCommand } from "../../support/command.ts"

/** A fake on real time behind HTTP, with kubectl and Helm aimed at it, for the length of one test. */
export async function servedTo(binaries: Binaries, options = {}) {
  const cluster = fakeCluster({ time: "real", ...options })
  const server = await serveFake(cluster)
  const dir = mkdtempSync(join(tmpdir(), "kubeplan-fake-"))
  onTestFinished(async () => {
    await server.close()
    rmSync(dir, { recursive: true })
  })
  const kubeconfig = join(dir, "kubeconfig")
  writeFileSync(kubeconfig, server.kubeconfig, { mode: 0o600 })
  const env = {
    KUBECACHEDIR: dir,
    HELM_CACHE_HOME: dir,
    HELM_CONFIG_HOME: dir,
    HELM_DATA_HOME: dir,
  }
  const attempting = (program: string) => (line: string, input?: unknown) =>
    runCommand(program, ["--kubeconfig", kubeconfig, ...line.split(" ")], { input, env })
  const succeeding = (program: string) => async (line: string, input?: unknown) => {
    const { stdout, ...rest } = await attempting(program)(line, input)
    expect({ line, ...rest }).toEqual({ line, exitCode: 0, stderr: "" })
    return stdout.trim()
  }
  return {
    cluster,
    server,
    dir,
    kubeconfig,
    kubectl: succeeding(binaries.kubectl),
    attempt: attempting(binaries.kubectl),
    helm: succeeding(binaries.helm),
    attemptHelm: attempting(binaries.helm),
  }
}
