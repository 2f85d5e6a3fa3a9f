import { fakeCluster } from "kubeplan/fake"
import { serveFake } from "kubeplan/fake/http"
import { expect, it, onTestFinished } from "vitest"

const pod = {
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "a" },
  spec: { containers: [{ name: "main", image: "i" }] },
}

const guard = {
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "ValidatingWebhookConfiguration",
  metadata: { name: "guard" },
  webhooks: [
    {
      name: "guard.example.com",
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      clientConfig: { service: { namespace: "default", name: "guard" } },
      rules: [
        {
          apiGroups: [""],
          apiVersions: ["v1"],
          operations: ["CREATE", "DELETE"],
          resources: ["pods", "pods/eviction"],
        },
      ],
    },
  ],
}

it("shows a webhook an eviction as the creation of an Eviction, and not as a deletion", async () => {
  const cluster = fakeCluster({ objects: [pod] })
  const seen = []
  cluster.addWebhook("guard.example.com", async ({ operation, kind, subResource }) => {
    seen.push(`${operation} ${subResource} ${kind.group}/${kind.kind}`)
    return { allowed: seen.length > 1, status: { code: 429 } }
  })
  cluster.apply(guard)
  const server = await serveFake(cluster)
  onTestFinished(() => server.close())
  async function evict() {
    const { status } = await fetch(`${server.url}/api/v1/namespaces/default/pods/a/eviction`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ metadata: { name: "a" } }),
    })
    return [status, cluster.list("Pod").length]
  }
  expect([await evict(), await evict()]).toEqual([
    [429, 1],
    [201, 0],
  ])
  expect(seen).toEqual(Array(2).fill("CREATE eviction policy/Eviction"))
})

it("refuses an eviction with another UID in the words of a real server", async () => {
  const server = await serveFake(fakeCluster({ objects: [pod] }))
  onTestFinished(() => server.close())
  const response = await fetch(`${server.url}/api/v1/namespaces/default/pods/a/eviction`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({
      metadata: { name: "a" },
      deleteOptions: { preconditions: { uid: "x" } },
    }),
  })
  expect(await response.json()).toMatchObject({
    code: 409,
    message: expect.stringMatching(/on Pod "a": the UID .* deleted and then recreated$/),
  })
})
