import { type ChildProcess, spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, readFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { createEngine } from "kubeplan/promise"
import { expect, it, onTestFailed, onTestFinished, vi } from "vitest"
import { FENCED, fileNamedBy } from "../docs/blocks.ts"
import { Informer } from "../faults/Informer.ts"
import { finishWorkloads } from "../faults/workloads.ts"
import type { ControlPlane } from "../support/controlPlane.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { Consumer, environmentIn } from "./Consumer.ts"
import { root } from "./repository.ts"

const STAYS_RUNNING = "npx tsx main.ts\n"

/** The server has no kubelet, so the test reports each rollout as done. */
function finishRollouts(plane: ControlPlane): void {
  const engine = createEngine({ kubeconfigPath: plane.kubeconfig })
  const stop = new AbortController()
  void finishWorkloads(engine, new Informer(engine, "default"), stop.signal)
  onTestFinished(() => (stop.abort(), engine.close()))
}

/** Starts the operator in a process group of its own, as a terminal would. */
async function start(command: string, cwd: string): Promise<ChildProcess> {
  const operator = spawn("bash", ["-c", command], { cwd, env: environmentIn(cwd), detached: true })
  onTestFailed(() => console.error(`The operator's output:\n${output}`))
  onTestFinished(() => {
    if (operator.stdout.readable) process.kill(-operator.pid!, "SIGKILL")
  })
  let output = ""
  for (const stream of [operator.stdout, operator.stderr]) {
    stream.on("data", (text) => (output += text))
  }
  await vi.waitFor(() => expect(output).toContain("Watching for Sites"), 120_000)
  return operator
}

/** Does what the page says, block by block, with the tarball in place of the registry's package. */
export function describeTheGuide(dir: string, tarball: () => Promise<string>) {
  describeOnRealServer("Getting started", {}, (plane) => {
    it("gets a newcomer from an empty folder to a tested, running operator", async () => {
      mkdirSync(dir)
      const user = new Consumer(dir, dirname(plane().binaries.kubectl))
      user.write("kubeconfig", readFileSync(plane().kubeconfig, "utf8"))
      finishRollouts(plane())

      const page = readFileSync(join(root, "docs/getting-started.md"), "utf8")
      const install = `npm install ${await tarball()}`
      let operator: ChildProcess
      let output = ""
      for (const { 3: language, 4: code } of page.matchAll(FENCED)) {
        if (language !== "sh") user.write(fileNamedBy(code), code)
        else if (code === STAYS_RUNNING) operator = await start(code, dir)
        else output += await user.run("bash", "-ec", code.replace("npm install kubeplan", install))
      }

      expect(output).toMatch(/pass 2\n/)
      expect(output).toContain("site.example.com/hello condition met")
      const left = await plane().kubectl(["get", "configmaps,deployments,services", "-o", "name"])
      expect(left).not.toContain("hello")
      process.kill(-operator.pid!, "SIGINT")
      await once(operator, "close")
    })
  })
}
