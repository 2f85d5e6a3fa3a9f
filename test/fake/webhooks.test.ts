import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { describe, expect, it } from "vitest"
import { convertedCrd } from "../admission/webhookServer.ts"
import { connect } from "./connect.ts"

const configuration = (type: string, more: object = {}) => ({
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: `${type}WebhookConfiguration`,
  metadata: { name: "checks" },
  webhooks: [
    {
      name: "check.example.com",
      clientConfig: { service: { namespace: "default", name: "checks" } },
      rules: [
        { operations: ["*"], apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"] },
      ],
      sideEffects: "None",
      admissionReviewVersions: ["v1"],
      ...more,
    },
  ],
})

const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" } }
const addData = [{ op: "add", path: "/data", value: { a: "1" } }]

const withHandler = (type: string, handler, more?: object) =>
  fakeCluster({ objects: [configuration(type, more)], webhooks: { "check.example.com": handler } })

describe("a registered admission webhook", () => {
  it("denies a write", () => {
    const cluster = withHandler("Validating", () => ({
      allowed: false,
      status: { code: 403, message: "not today" },
    }))
    expect(() => cluster.create(settings)).toThrow(
      'admission webhook "check.example.com" denied the request: not today',
    )
    expect(cluster.get(settings)).toBeUndefined()
  })

  it.for([addData, btoa(JSON.stringify(addData))])("patches the object", (patch) => {
    const cluster = withHandler("Mutating", () => ({ allowed: true, patch }))
    expect(cluster.apply(settings).data).toEqual({ a: "1" })
  })

  it("is unreachable when it throws", () => {
    const down = () => {
      throw new Error("connection refused")
    }
    expect(() => withHandler("Validating", down).create(settings)).toThrow(
      'failed calling webhook "check.example.com": failed to call webhook: connection refused',
    )
    const lenient = withHandler("Validating", down, { failurePolicy: "Ignore" })
    expect(lenient.create(settings).metadata.name).toBe("settings")
  })

  it("may be asynchronous, is asked once, and sees the name and UID that are stored", async () => {
    const seen = []
    const cluster = withHandler("Validating", async ({ object }) => {
      seen.push([object.metadata.name, object.metadata.uid])
      return { allowed: true }
    })
    const client = connect(cluster)
    const generated = { ...settings, metadata: { generateName: "settings-" } }
    await Promise.all([1, 2].map(() => client.call((api) => api.create(generated))))
    await client.close()
    const stored = cluster.list("ConfigMap").map(({ metadata }) => [metadata.name, metadata.uid])
    expect(stored).toHaveLength(2)
    expect(seen).toHaveLength(2)
    expect(seen).toEqual(expect.arrayContaining(stored))
    expect(() => cluster.create(settings)).toThrow("returned a promise")
  })

  it("is awaited by the fake's own controllers", async () => {
    const cluster = fakeCluster({ objects: [configuration("Validating")] })
    const owner = cluster.create({ ...settings, kind: "Secret" })
    const { apiVersion, kind, metadata } = owner
    const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }]
    cluster.create({ ...settings, metadata: { name: "settings", ownerReferences } })
    const operations = []
    cluster.addWebhook("check.example.com", async ({ operation }) => {
      operations.push(operation)
      return { allowed: true }
    })
    cluster.delete(owner)
    await cluster.until(() => !cluster.get(settings))
    expect(operations).toEqual(["DELETE"])
  })

  it("refuses a handler that is not a function", () => {
    expect(() => withHandler("Validating", { allowed: true })).toThrow(
      'The handler of the webhook "check.example.com" must be a function',
    )
  })
})

it("skips a webhook that has no handler, and warns", async () => {
  const server = await serveFake(fakeCluster({ objects: [configuration("Validating")] }))
  const response = await fetch(`${server.url}/api/v1/namespaces/default/configmaps`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(settings),
  })
  await server.close()
  expect(response.status).toBe(201)
  expect(response.headers.get("warning")).toMatch(/skipped the webhook .+check.example.com/)
})

describe("a conversion webhook", () => {
  const converted = convertedCrd({ service: { namespace: "default", name: "convert" } })
  const crd = { ...converted, spec: { ...converted.spec, scope: "Namespaced" } }
  const widget = { apiVersion: "example.com/v2", kind: "Widget", metadata: { name: "a" }, count: 3 }
  const stored = { ...widget, apiVersion: "example.com/v1" }

  it("converts in both directions", () => {
    const cluster = fakeCluster({
      crds: [crd],
      conversionWebhooks: {
        "widgets.example.com": ({ size, count, ...rest }, apiVersion) => ({
          ...rest,
          apiVersion,
          size: count,
          count: size,
        }),
      },
    })
    expect(cluster.create(widget).count).toBe(3)
    expect(cluster.get(stored).size).toBe(3)
  })

  it("changes only the version without a handler, and fails with one that is wrong", () => {
    const cluster = fakeCluster({ crds: [crd] })
    expect(cluster.create(widget).apiVersion).toBe("example.com/v2")
    cluster.addConversionWebhook("widgets.example.com", (object) => object)
    expect(() => cluster.get(widget)).toThrow("unexpected API version")
  })
})
