import { KubeConfig } from "@kubernetes/client-node"
import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { realCluster } from "kubeplan/k8s"
import { contractCases } from "kubeplan/testing"
import { describe, it } from "vitest"

describe("the contract, on the fake", () => {
  for (const { name, run } of contractCases)
    it(name, () => run(fakeCluster({ workloads: "never" })))
})

describe.concurrent("the contract, through the real backend and the HTTP face", () => {
  for (const { name, run } of contractCases) {
    it(name, async ({ onTestFinished }) => {
      const server = await serveFake(fakeCluster({ time: "real", workloads: "manual" }))
      onTestFinished(() => server.close())
      const kubeConfig = new KubeConfig()
      kubeConfig.loadFromString(server.kubeconfig)
      await run(realCluster({ kubeConfig }))
    })
  }
})
