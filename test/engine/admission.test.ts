// What a set does under admission and under narrow rights, which the fake can arrange in memory.
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Install, Plan, Task } from "kubeplan/promise"
import { expect, it, onTestFinished } from "vitest"
import { configMap, secret, withMetadata } from "../support/objects.ts"
import { actions, reasons, syncPlan } from "./world.ts"

const [a, b] = [configMap("a"), configMap("b")]
const set = { set: "app" }
const RBAC = "rbac.authorization.k8s.io"

function engineOn(cluster) {
  const engine = createEngine({ cluster, onWarning() {} })
  onTestFinished(() => engine.close())
  return engine
}

function withWebhook(kind, operations, handler) {
  const name = "hook.example.com"
  const rules = [{ apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"], operations }]
  const clientConfig = { url: "https://127.0.0.1:1/" }
  const webhooks = [
    { name, rules, clientConfig, admissionReviewVersions: ["v1"], sideEffects: "None" },
  ]
  const configuration = {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: `${kind}WebhookConfiguration`,
    metadata: { name },
    webhooks,
  }
  const fake = fakeCluster({ objects: [configuration], webhooks: { [name]: handler } })
  return { fake, engine: engineOn(fake) }
}

it("repairs a field that admission changed during somebody else's write", async () => {
  let patch = []
  const { fake, engine } = withWebhook("Mutating", ["UPDATE"], () => ({ allowed: true, patch }))
  await engine.run(syncPlan([a]), set)
  patch = [{ op: "add", path: "/data/k", value: "mutated" }]
  await engine.cluster.patch(
    a,
    { type: "merge", body: { metadata: { labels: { team: "x" } } } },
    { fieldManager: "other" },
  )
  patch = []
  expect((await engine.diff(syncPlan([a]), set)).hasChanges).toBe(true)
  await engine.run(syncPlan([a]), set)
  expect(fake.get(a).data).toEqual(a.data)
})

it("keeps track of members whose label admission strips", async () => {
  const patch = [{ op: "remove", path: "/metadata/labels" }]
  const { engine } = withWebhook("Mutating", ["CREATE", "UPDATE"], () => ({ allowed: true, patch }))
  await engine.run(syncPlan([a, b]), set)
  expect(actions(await engine.run(syncPlan([a]), set))).toEqual({ a: "unchanged", b: "deleted" })
})

it("shows in a diff the refusal of a delete, and not that of a write that no run would make", async () => {
  const { engine } = withWebhook("Validating", ["UPDATE", "DELETE"], () => ({
    allowed: false,
    status: { message: "protected" },
  }))
  await engine.run(syncPlan([a, b]), set)
  expect((await engine.diff(syncPlan([a, b]), set)).hasChanges).toBe(false)
  await expect(engine.diff(syncPlan([a]), set)).rejects.toThrow(/ConfigMap default\/b: .*protected/)
})

const rights = (resources) => [
  {
    apiVersion: `${RBAC}/v1`,
    kind: "Role",
    metadata: { name: "deployer" },
    rules: [{ apiGroups: ["", RBAC], resources, verbs: ["*"] }],
  },
  {
    apiVersion: `${RBAC}/v1`,
    kind: "RoleBinding",
    metadata: { name: "deployer" },
    roleRef: { apiGroup: RBAC, kind: "Role", name: "deployer" },
    subjects: [{ apiGroup: RBAC, kind: "User", name: "deployer" }],
  },
]

it("tears down a set that holds the rights of whoever deletes it", async () => {
  const fake = fakeCluster()
  const objects = [
    ...rights(["configmaps", "secrets", "roles", "rolebindings"]),
    a,
    secret("s", {}),
  ]
  await engineOn(fake).run(syncPlan(objects), set)
  await engineOn(fake.as("deployer")).teardown(set)
  await fake.advance("1 second")
  expect([...objects.map((it) => fake.get(it)), ...fake.list("Secret")].filter(Boolean)).toEqual([])
})

it("is not blocked by an object that it was never allowed to create", async () => {
  const fake = fakeCluster({ objects: rights(["configmaps", "secrets"]) })
  const engine = engineOn(fake.as("deployer"))
  const far = (name) =>
    Task.apply(name, [withMetadata(configMap(name), { namespace: "kube-public" })])
  await engine.reconcile(
    Plan.make("plan", [Task.apply("a", [a]), far("refused"), far("unreached")]),
    set,
  )
  expect(Object.keys(reasons(await engine.run(syncPlan([a]), set))).sort()).toEqual([
    "refused",
    "unreached",
  ])
  expect(actions(await engine.teardown(set))).toEqual({ a: "deleted", unreached: "skipped" })
})

it("does not prune the account that an install has verified", async () => {
  const engine = engineOn(fakeCluster())
  const account = {
    name: "shop",
    namespace: "default",
    rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }],
  }
  const steps = (create, object) => [
    Install.Steps.serviceAccount(account, { create }),
    Install.step("config", { objects: [object] }),
  ]
  await engine.install("shop", steps(true, a), { ...set, prune: true })
  expect(actions(await engine.install("shop", steps(false, b), { ...set, prune: true }))).toEqual({
    a: "deleted",
    b: "created",
  })
})

it.each([0, 1, 2, 3])(
  "runs a run-once task once when write %i of the record meets an outage",
  async (after) => {
    const fake = fakeCluster()
    let runs = 0
    const plan = Plan.make("plan", [
      Task.custom(
        "migrate",
        () => {
          runs++
        },
        { once: true },
      ),
      Task.apply("a", [a]),
    ])
    fake.fail({ verb: "write", kind: "Secret", after, times: 1, as: 503 })
    await engineOn(fake).run(plan, set)
    fake.clearFaults()
    await engineOn(fake).run(plan, set)
    expect(runs).toBe(1)
  },
)
