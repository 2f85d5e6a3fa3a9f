import { mkdtempSync, readFileSync, rmSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest"
import { startFakeServer } from "../cli/support/fakeServer.ts"
import type { Json } from "../differential/operations.ts"
import { CRDS } from "../differential/Pair.ts"
import { configMap } from "../differential/scenarios/scenario.ts"
import { createAuthority } from "../support/certificates.ts"
import { GROUP, webhookOf } from "./policyMistakes.ts"
import {
  convertedCrd,
  reviewConversion,
  startWebhookServer,
  type WebhookServer,
} from "./webhookServer.ts"

const CONFIG_MAPS = "/api/v1/namespaces/default/configmaps"

let webhooks: WebhookServer
beforeAll(async () => {
  webhooks = await startWebhookServer()
})
afterAll(() => webhooks.stop())

const clientOf = (url: string) => async (path: string, body?: object) => {
  const init = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  }
  const response = await fetch(url + path, init)
  return {
    status: response.status,
    warning: response.headers.get("warning"),
    body: (await response.json()) as Json,
  }
}

async function start(webhook: object, options: object = { callWebhooks: true }) {
  const server = await serveFake(fakeCluster(), options)
  onTestFinished(() => server.close())
  const send = clientOf(server.url)
  await send(`${GROUP}/mutatingwebhookconfigurations`, {
    metadata: { name: "a" },
    webhooks: [webhookOf(webhook)],
  })
  return send
}

it("calls a webhook's URL, and serves that webhook's own requests meanwhile", async () => {
  const handler = async ({ namespace }: Json) => {
    const { body } = await send(`/api/v1/namespaces/${namespace}`)
    return {
      allowed: true,
      patch: [{ op: "add", path: "/data", value: { phase: body.status.phase } }],
    }
  }
  const send = await start({ clientConfig: webhooks.add("lookup", handler, "localhost") })
  expect((await send(CONFIG_MAPS, configMap("a"))).body.data).toEqual({ phase: "Active" })
})

it("calls nothing unless asked to, and no Service", async () => {
  const clientConfig = webhooks.add("deny", () => ({ allowed: false }))
  const service = { clientConfig: { service: { name: "a", namespace: "default" } } }
  for (const send of [await start({ clientConfig }, {}), await start(service)]) {
    expect(await send(CONFIG_MAPS, configMap("a"))).toMatchObject({
      status: 201,
      warning: expect.stringContaining("skipped"),
    })
  }
})

it.for([
  ["is not trusted", () => ({ allowed: true }), /certificate|signature/],
  ["does not answer", () => new Promise(() => {}), /deadline exceeded/],
  ["fails", () => Promise.reject(new Error("down")), /status 500/],
  ["answers another review", () => ({ allowed: true, uid: "other" }), /expected response.uid/],
] as const)("refuses the write when the webhook %s", async ([what, handler, message]) => {
  const clientConfig = webhooks.add("faulty", handler)
  if (what === "is not trusted") clientConfig.caBundle = btoa(createAuthority("another").cert)
  const send = await start({ clientConfig, timeoutSeconds: what === "does not answer" ? 1 : 30 })
  expect(await send(CONFIG_MAPS, configMap("a"))).toMatchObject({
    status: 500,
    body: { message: expect.stringMatching(message) },
  })
})

it("converts through a URL under `fake serve --call-webhooks`", async () => {
  const folder = mkdtempSync(join(tmpdir(), "kubeplan-webhooks-"))
  const server = await startFakeServer(join(folder, "kubeconfig"), ["--call-webhooks"])
  onTestFinished(() => server.stop().then(() => rmSync(folder, { recursive: true })))
  const send = clientOf(
    JSON.parse(readFileSync(join(folder, "kubeconfig"), "utf8")).clusters[0].cluster.server,
  )
  await send(CRDS, convertedCrd(webhooks.add("convert", reviewConversion)))
  const create = (name: string, count: number) =>
    send("/apis/example.com/v2/widgets", {
      apiVersion: "example.com/v2",
      kind: "Widget",
      metadata: { name },
      count,
    })
  expect((await create("a", 3)).body.count).toBe(3)
  expect((await send("/apis/example.com/v1/widgets/a")).body.size).toBe(3)
  expect((await create("b", 13)).body.message).toMatch(/conversion webhook for .* failed: unlucky/)
})
