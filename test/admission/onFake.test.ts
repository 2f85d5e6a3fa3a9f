// Admission together with the rest of the fake: its controllers, its users and its fixtures.
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { describe, expect, it } from "vitest"
import { makeApiServer } from "../../packages/fake-backend/src/server/index.ts"
import { post } from "../differential/scenarios/scenario.ts"
import { connect } from "../fake/connect.ts"
import { deployment, job, statefulSet } from "../support/objects.ts"
import { ruleFor, webhookOf } from "./policyMistakes.ts"

const labels = { app: "a" }
const template = { metadata: { labels }, spec: { containers: [{ name: "main", image: "app:1" }] } }
const workload = (kind: string, replicas = 3) => ({
  apiVersion: "apps/v1",
  kind,
  metadata: { name: "a" },
  spec: { replicas, selector: { matchLabels: labels }, template },
})
const core = (kind: string, more: object) => ({
  apiVersion: "v1",
  kind,
  metadata: { name: "a" },
  ...more,
})
const quota = (pods: string) => core("ResourceQuota", { spec: { hard: { pods } } })
const hookOn = (resource: string) => ({
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "ValidatingWebhookConfiguration",
  metadata: { name: "a" },
  webhooks: [
    webhookOf({
      name: "a.example.com",
      rules: [ruleFor(resource, { apiGroups: ["*"], operations: ["*"] })],
    }),
  ],
})

describe("the Pods of a workload", () => {
  it("are refused by Pod Security", () => {
    const cluster = fakeCluster({ pods: true })
    const strict = { metadata: { labels: { "pod-security.kubernetes.io/enforce": "restricted" } } }
    cluster.patch({ kind: "Namespace", name: "default" }, strict)
    cluster.apply(workload("Deployment"))
    expect(cluster.list("Pod")).toEqual([])
    expect(JSON.stringify(cluster.get(workload("Deployment")).status.conditions)).toContain(
      "violates PodSecurity",
    )
  })

  it("get a LimitRange's defaults, and come as a quota lets them", async () => {
    const limits = [{ type: "Container", default: { cpu: "1" } }]
    const cluster = fakeCluster({
      pods: true,
      objects: [quota("2"), core("LimitRange", { spec: { limits } })],
    })
    cluster.apply(workload("Deployment"))
    expect(cluster.list("Pod").map(({ spec }) => spec.containers[0].resources.limits)).toEqual([
      { cpu: "1" },
      { cpu: "1" },
    ])
    cluster.apply(quota("5"))
    await cluster.advance("20 minutes")
    expect(cluster.get(quota("5")).status.used).toEqual({ pods: "3" })
  })

  it.for(["Deployment", "StatefulSet"])(
    "of a %s wait for an asynchronous webhook",
    async (kind) => {
      const sidecar = {
        op: "add",
        path: "/spec/containers/-",
        value: { name: "sidecar", image: "proxy:1" },
      }
      const configuration = (type: string) => ({
        apiVersion: "admissionregistration.k8s.io/v1",
        kind: `${type}WebhookConfiguration`,
        metadata: { name: "a" },
        webhooks: [
          webhookOf({
            name: `${type.toLowerCase()}.example.com`,
            rules: [ruleFor("pods", { operations: ["CREATE"] })],
          }),
        ],
      })
      const approved = []
      const cluster = fakeCluster({
        pods: true,
        objects: [configuration("Mutating"), configuration("Validating")],
        webhooks: {
          "mutating.example.com": async () => ({ allowed: true, patch: [sidecar] }),
          "validating.example.com": async ({ object }) => ({
            allowed: approved.push(object.metadata.uid) > 0,
          }),
        },
      })
      cluster.apply(workload(kind))
      await cluster.until(() => cluster.get(workload(kind)).status.readyReplicas === 3)
      const pods = cluster.list("Pod")
      expect(pods.map(({ spec }) => spec.containers.length)).toEqual([2, 2, 2])
      expect(approved).toEqual(expect.arrayContaining(pods.map(({ metadata }) => metadata.uid)))
    },
  )
})

describe("a workload among the fixtures, or in a snapshot", () => {
  const denying = { "a.example.com": () => ({ allowed: false }) }
  const objects = [workload("Deployment"), hookOn("pods")]

  it("makes no Pod that a later fixture refuses", () => {
    const cluster = fakeCluster({ pods: true, objects: [workload("StatefulSet"), quota("1")] })
    expect(cluster.list("Pod")).toHaveLength(1)
  })

  it("makes no Pod that a webhook's function refuses", () => {
    const cluster = fakeCluster({ pods: true, objects, webhooks: denying })
    const snapshot = cluster.snapshot()
    expect(cluster.list("Pod")).toEqual([])
    expect(fakeCluster({ snapshot, webhooks: denying }).list("Pod")).toEqual([])
    expect(fakeCluster({ snapshot }).list("Pod")).toHaveLength(3)
  })
})

describe.each([false, true])(
  "under an asynchronous webhook on every write, with pods: %s",
  (pods) => {
    it.for([deployment("a"), statefulSet("a"), job("a")])(
      "a $kind is rolled out, and then deleted",
      async (object) => {
        let calls = 0
        // A write that is asked about without end would starve the test's own time limit.
        const handler = async () => ({ allowed: ++calls < 500 })
        const webhooks = { "a.example.com": handler }
        const cluster = fakeCluster({ pods, objects: [hookOn("*/*")], webhooks })
        const engine = createEngine({ cluster })
        const tasks = [Task.apply("apply", [object]), Task.delete("delete", [object])]
        await engine
          .run(Plan.make("a", tasks), { timeout: "1 minute" })
          .finally(() => engine.close())
        await cluster.until(() => cluster.list("Pod").length === 0)
        expect(calls).toBeGreaterThan(2)
        expect(calls).toBeLessThan(500)
      },
    )
  },
)

describe.each([false, true])("a controller whose write is refused, with pods: %s", (pods) => {
  /** The webhook is down for writes to the resource until `recover` is called. */
  function withOutage(resource: string) {
    const cluster = fakeCluster({ pods, objects: [hookOn(resource)] })
    const owner = cluster.create(core("Secret", {}))
    const ownerReferences = [
      {
        apiVersion: "v1",
        kind: "Secret",
        name: "a",
        uid: owner.metadata.uid,
        blockOwnerDeletion: true,
      },
    ]
    const owned = cluster.create(core("ConfigMap", { metadata: { name: "a", ownerReferences } }))
    const goDown = () =>
      cluster.addWebhook("a.example.com", () => {
        throw new Error("down")
      })
    async function recover() {
      cluster.addWebhook("a.example.com", () => ({ allowed: true }))
      await cluster.advance("20 minutes")
    }
    return { cluster, owner, owned, goDown, recover }
  }

  it.for(["Background", "Foreground", "Orphan"] as const)(
    "finishes a delete with the propagation %s once it may",
    async (propagation) => {
      const { cluster, owner, owned, goDown, recover } = withOutage("configmaps")
      goDown()
      cluster.delete(owner, { propagation })
      await cluster.advance("1 hour")
      expect(cluster.get(owned)).toEqual(owned)
      expect(cluster.get(owner) === undefined).toBe(propagation === "Background")
      await recover()
      expect(cluster.get(owner)).toBeUndefined()
      expect(cluster.get(owned) !== undefined).toBe(propagation === "Orphan")
    },
  )

  it("says why a Namespace stays, and empties it once it may", async () => {
    const { cluster, goDown, recover } = withOutage("configmaps")
    const namespace = cluster.create(core("Namespace", {}))
    cluster.create(core("ConfigMap", { metadata: { name: "a", namespace: "a" } }))
    goDown()
    cluster.delete(namespace)
    expect(cluster.get(namespace).status.conditions).toContainEqual(
      expect.objectContaining({
        reason: "ContentDeletionFailed",
        message: expect.stringContaining('failed calling webhook "a.example.com"'),
      }),
    )
    await recover()
    expect(cluster.get(namespace)).toBeUndefined()
  })

  it("deletes an expired Job once it may", async () => {
    const { cluster, goDown, recover } = withOutage("jobs")
    const expiring = cluster.create(job("a", "app:1", { ttlSecondsAfterFinished: 5 }))
    goDown()
    await cluster.advance("1 minute")
    expect(cluster.get(expiring)).toBeDefined()
    await recover()
    expect(cluster.get(expiring)).toBeUndefined()
  })
})

it("stores fixtures that a quota among them would refuse, and counts them", () => {
  const cluster = fakeCluster({ objects: [quota("0"), core("Pod", { spec: template.spec })] })
  expect(cluster.get(quota("0")).status.used).toEqual({ pods: "1" })
  const restored = fakeCluster({ snapshot: cluster.snapshot() })
  restored.delete({ kind: "Pod", name: "a" })
  expect(restored.get(quota("0")).status.used).toEqual({ pods: "0" })
})

it("grants the rights of the default roles, and of what aggregates into them", async () => {
  const rbac = (kind: string, name: string, more: object) => ({
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind,
    metadata: { name },
    ...more,
  })
  const roles = ["view", "edit", "admin"]
  const cluster = fakeCluster({
    objects: [
      ...roles.map((name) =>
        rbac("RoleBinding", name, {
          roleRef: { kind: "ClusterRole", name },
          subjects: [{ kind: "User", name }],
        }),
      ),
      rbac("ClusterRole", "", {
        metadata: {
          name: "widgets",
          labels: { "rbac.authorization.k8s.io/aggregate-to-edit": "true" },
        },
        rules: [{ apiGroups: ["example.com"], resources: ["widgets"], verbs: ["get"] }],
      }),
    ],
  })
  const review = async (user: string, kind: string, spec: object) => {
    const client = connect(cluster.as(user))
    const body = { apiVersion: "authorization.k8s.io/v1", kind, metadata: { name: "a" }, spec }
    return (await client.call((api) => api.create(body)).finally(client.close)).status
  }
  const whoMay = async (verb: string, resource: string, group = "", namespace = "default") => {
    const resourceAttributes = { verb, resource, group, namespace }
    const answers = await Promise.all(
      roles.map((user) => review(user, "SelfSubjectAccessReview", { resourceAttributes })),
    )
    return roles.filter((_, index) => answers[index].allowed)
  }
  expect(await whoMay("list", "pods")).toEqual(roles)
  expect(await whoMay("get", "secrets")).toEqual(["edit", "admin"])
  expect(await whoMay("get", "widgets", "example.com")).toEqual(["edit", "admin"])
  expect(await whoMay("create", "roles", "rbac.authorization.k8s.io")).toEqual(["admin"])
  expect(await whoMay("list", "pods", "", "kube-system")).toEqual([])
  const { resourceRules } = await review("edit", "SelfSubjectRulesReview", { namespace: "default" })
  expect(resourceRules).toContainEqual({
    apiGroups: ["example.com"],
    resources: ["widgets"],
    verbs: ["get"],
  })
})

it("warns of a kind that it stores and does not enforce", () => {
  const server = makeApiServer({ now: () => 0, random: () => 0.5 })
  const spec = { type: "Limited", limited: { limitResponse: { type: "Reject" } } }
  const path = "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations"
  expect(server.handle(post(path, { metadata: { name: "a" }, spec })).warnings).toEqual([
    "the fake cluster stores a PriorityLevelConfiguration and does not enforce it",
  ])
})
