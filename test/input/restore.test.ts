import { mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { expect, it, onTestFinished } from "vitest"
import { configMap } from "../promise/support.ts"
import { eventually } from "../support/eventually.ts"
import { freePort } from "../support/loopback.ts"

/** One address whose server can be replaced, as it is when etcd is restored. */
async function replaceableServer(first) {
  const port = await freePort()
  let current = await serveFake(first, { port })
  const folder = mkdtempSync(join(tmpdir(), "kubeplan-restore-"))
  onTestFinished(async () => {
    await current.close()
    rmSync(folder, { recursive: true })
  })
  const kubeconfigPath = join(folder, "kubeconfig")
  writeFileSync(kubeconfigPath, current.kubeconfig)
  async function replaceWith(cluster) {
    await current.close()
    current = await serveFake(cluster, { port })
  }
  return { kubeconfigPath, replaceWith }
}

it("repairs what a restore of etcd has undone, and is then idle again", async () => {
  const before = fakeCluster({ time: "real" })
  const { kubeconfigPath, replaceWith } = await replaceableServer(before)
  const engine = createEngine({ kubeconfigPath, watchCache: true })
  onTestFinished(() => engine.close())
  const run = (key) =>
    engine.run(Plan.make("deploy", [Task.apply("config", [configMap("a", { key })])]), {
      set: "shop",
    })
  await run("old")
  const snapshot = before.snapshot()
  for (let count = 0; count < 50; count++) await engine.cluster.apply(configMap(`other-${count}`))
  await run("new")
  await run("new")

  const restored = fakeCluster({ time: "real", snapshot })
  await replaceWith(restored)
  await eventually(() => restored.requests({ verb: "watch" }).length >= 2)
  await eventually(async () => (await run("new")).changes[0].action === "configured")
  expect((await engine.cluster.get(configMap("a"))).data).toEqual({ key: "new" })
  await run("new")
  restored.clearRequests()
  await run("new")
  expect(restored.requests()).toEqual([])
})
