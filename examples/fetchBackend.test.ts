import { readFileSync } from "node:fs"
import { restCluster } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { createEngine } from "kubeplan/promise"
import { contractCases } from "kubeplan/testing"
import { describe, expect, it } from "vitest"
import { fetchBackend } from "./fetchBackend.ts"

describe.concurrent("the contract, through a backend over fetch", () => {
  for (const { name, run } of contractCases) {
    it(name, async ({ onTestFinished }) => {
      const server = await serveFake(fakeCluster({ time: "real", workloads: "manual" }))
      onTestFinished(() => server.close())
      await run(fetchBackend(server.url))
    })
  }
})

it("takes a connection that is cut for an outage, and not for absence", async ({
  onTestFinished,
}) => {
  const cluster = fakeCluster({ time: "real" })
  const server = await serveFake(cluster)
  const engine = createEngine({ cluster: fetchBackend(server.url) })
  onTestFinished(() => Promise.all([engine.close(), server.close()]))
  cluster.fail({ kind: "ConfigMap", as: "response-lost" })
  const settings = { apiVersion: "v1", kind: "ConfigMap", name: "shop" }
  await expect(engine.cluster.get(settings)).rejects.toMatchObject({ _tag: "Unavailable" })
})

it("refuses a limit under which no request could be sent", () => {
  expect(() => restCluster({}, { concurrency: 0 })).toThrow("concurrency must be a whole number")
})

it("is the code that the manual shows", () => {
  const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8")
  expect(read("../docs/backends.md")).toContain(read("fetchBackend.ts"))
})
