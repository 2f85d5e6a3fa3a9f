import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { expect, it } from "vitest"
import { startFakeServer } from "../cli/support/fakeServer.ts"
import { servedTo } from "../fake/clients/served.ts"
import { runCommand } from "../support/command.ts"
import { deployment, job, pods, service, withMetadata } from "../support/objects.ts"
import { describeWithBinaries } from "../support/suites.ts"
import { database, names, object } from "./support.ts"

describeWithBinaries("clients of a fake with Pods", {}, (binaries) => {
  it.for([
    { kind: "deployment", make: (image) => deployment("a", pods(image)) },
    { kind: "statefulset", make: (image) => database(pods(image)) },
    {
      kind: "daemonset",
      make: (image) => object("apps/v1", "DaemonSet", "a", { spec: pods(image) }),
    },
  ])("kubectl shows the history of a $kind, and undoes its rollout", async ({ kind, make }) => {
    const { cluster, kubectl } = await servedTo(binaries, { pods: true, objects: [make("one")] })
    cluster.apply(make("two"))
    await kubectl(`rollout status ${kind}/a`)
    expect(await kubectl(`rollout history ${kind}/a`)).toMatch(/\n1 .*\n2 /)
    await kubectl(`rollout undo ${kind}/a`)
    await kubectl(`rollout status ${kind}/a`)
    await cluster.advance("1 second")
    await kubectl("wait pod -l app=demo --for condition=Ready")
    expect(cluster.list("Pod").map(({ spec }) => spec.containers[0].image)).toEqual(["one"])
  })

  it("kubectl drains a Node, and the Pods move to another", async () => {
    const nodes = ["a", "b"].map((name) => object("v1", "Node", name, {}))
    const objects = [...nodes, deployment("web", { replicas: 2 })]
    const { cluster, kubectl } = await servedTo(binaries, { pods: true, objects })
    const placed = () => cluster.list("Pod").map(({ spec }) => spec.nodeName)
    expect(new Set(placed())).toEqual(new Set(["a", "b"]))
    await kubectl("drain a")
    expect(placed()).toEqual(["b", "b"])
  })

  it("`fake serve --pods` makes Pods that get ready", async ({ onTestFinished }) => {
    const dir = mkdtempSync(join(tmpdir(), "kubeplan-pods-"))
    const kubeconfig = join(dir, "kubeconfig")
    const server = await startFakeServer(kubeconfig, ["--pods"])
    onTestFinished(async () => {
      await server.stop()
      rmSync(dir, { recursive: true })
    })
    const kubectl = (line, input?) =>
      runCommand(
        binaries.kubectl,
        ["--kubeconfig", kubeconfig, "--cache-dir", dir, ...line.split(" ")],
        { input },
      )
    await kubectl("create -f -", database({ replicas: 2 }))
    expect((await kubectl("get pods")).stdout).toMatch(/a-0 +1\/1 +Running.*\na-1 +1\/1 +Running/)
  })

  it("Helm waits for Pods and claims", async () => {
    const { cluster, dir, helm } = await servedTo(binaries, { pods: true })
    const hook = withMetadata(job("migrate"), { annotations: { "helm.sh/hook": "pre-install" } })
    const chart = { apiVersion: "v2", name: "shop", version: "1.0.0" }
    mkdirSync(join(dir, "shop/templates"), { recursive: true })
    writeFileSync(join(dir, "shop/Chart.yaml"), JSON.stringify(chart))
    for (const one of [deployment("web"), database(), service("web"), hook])
      writeFileSync(join(dir, `shop/templates/${one.kind}.yaml`), JSON.stringify(one))
    await helm(`install a ${join(dir, "shop")} --server-side=false --wait=legacy --timeout 1m`)
    expect([cluster.list("Pod").length, names(cluster, "PersistentVolumeClaim")]).toEqual([
      3,
      ["d-a-0"],
    ])
  })
})
