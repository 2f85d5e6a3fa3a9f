// Each scenario runs on the fake and under a real controller manager, and must end the same way.
import { setTimeout as realPause } from "node:timers/promises"
import { fakeCluster } from "kubeplan/fake"
import { realCluster } from "kubeplan/k8s"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { refOf } from "#core"
import { eventually } from "../support/eventually.ts"
import * as make from "../support/objects.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { type Connection, connect, ownedBy } from "./connect.ts"

const HOLD = { finalizers: ["example.com/hold"] }
const RELEASE = { metadata: { finalizers: null } }
const RBAC = "rbac.authorization.k8s.io"

interface Stage {
  readonly client: Connection
  /** The same cluster for the user `limited`, who starts with no rights. */
  readonly limited: Connection
  /** Lets the controllers work. */
  readonly pause: (milliseconds: number) => Promise<unknown>
}

const conditionsOf = (object) =>
  Object.fromEntries(
    (object?.status?.conditions ?? []).map(({ type, status, reason }) => [
      type,
      `${status} ${reason}`,
    ]),
  )

function scenarios(open: () => Stage) {
  let count = 0
  const scenario = (name, body, define = it.concurrent) =>
    define(name, async () => {
      const namespace = `scenario-${++count}`
      const stage = open()
      const { client, pause } = stage
      const put = (object, metadata = {}) =>
        client.apply(make.withMetadata(object, { namespace, ...metadata }))
      const soon = (check) => eventually(async () => (await pause(100), check()), { intervalMs: 0 })
      const gone = (object) => soon(async () => (await client.get(object)) === undefined)
      const becomes = (object, check) => soon(async () => check(await client.get(object)))
      /** Once the collector has dealt with a newer object, it has seen the older ones. */
      const collected = async () => {
        const nobody = make.withMetadata(make.configMap("nobody"), {
          uid: "00000000-0000-4000-8000-000000000000",
        })
        await gone(await put(ownedBy(make.configMap("marker"), nobody)))
        await pause(500)
      }
      await client.apply(make.namespace(namespace))
      await body({ ...stage, namespace, put, gone, becomes, collected, soon })
    })

  scenario(
    "an ordinary write leaves status alone, and a finalizer holds a delete",
    async ({ client, put, gone, becomes, soon }) => {
      const first = await put({ ...make.deployment("d"), status: { readyReplicas: 9 } }, HOLD)
      expect(first.status).toEqual({})
      await becomes(first, (live) => live.status.observedGeneration === 1)
      const written = await client.merge(
        first,
        { spec: { replicas: 7 }, status: { collisionCount: 4 } },
        { subresource: "status" },
      )
      expect(written).toMatchObject({ spec: first.spec, status: { collisionCount: 4 } })
      expect(written.metadata.generation).toBe(1)
      await expect(client.call((cluster) => cluster.update(first))).rejects.toMatchObject({
        _tag: "Conflict",
      })
      await client.delete(first)
      expect((await client.get(first)).metadata).toMatchObject({
        ...HOLD,
        deletionTimestamp: expect.any(String),
      })
      await soon(() => client.merge(first, RELEASE))
      await gone(first)
    },
  )

  scenario("dependents go with their owner, to any depth", async ({ client, put, gone }) => {
    const owner = await put(make.configMap("owner"))
    const child = await put(ownedBy(make.secret("child", {}), owner))
    const grandchild = await put(ownedBy(make.configMap("grandchild"), child))
    await client.delete(owner)
    await gone(grandchild)
  })

  scenario(
    "a dependent stays while any owner does, and loses the dead reference",
    async ({ client, put, gone, becomes }) => {
      const owners = [await put(make.configMap("one")), await put(make.configMap("two"))]
      const child = await put(ownedBy(make.configMap("child"), ...owners))
      await client.delete(owners[0])
      await becomes(child, (live) =>
        expect(live.metadata.ownerReferences).toMatchObject([{ name: "two" }]),
      )
      await client.delete(owners[1])
      await gone(child)
    },
  )

  scenario(
    "a foreground delete waits for dependents that block it, and for no others",
    async ({ client, put, gone, becomes, collected }) => {
      const owner = await put(make.configMap("owner"))
      const child = await put(ownedBy(make.configMap("child"), owner))
      const blocker = await put(ownedBy(make.configMap("blocker"), child), HOLD)
      const loose = await put(make.configMap("loose"), {
        ...HOLD,
        ownerReferences: [{ ...child.metadata.ownerReferences[0], blockOwnerDeletion: false }],
      })
      await collected()
      await client.delete(owner, { propagation: "Foreground" })
      for (const held of [blocker, loose])
        await becomes(held, (live) => "deletionTimestamp" in live.metadata)
      for (const waiting of [owner, child])
        expect((await client.get(waiting)).metadata.finalizers).toEqual(["foregroundDeletion"])
      await client.merge(blocker, RELEASE)
      await gone(owner)
      expect(await client.get(loose)).toBeDefined()
    },
  )

  scenario(
    "a foreground delete gets through a cycle of owners",
    async ({ client, put, gone, collected }) => {
      const one = await put(make.configMap("one"))
      const two = await put(ownedBy(make.configMap("two"), one))
      await put(ownedBy(make.configMap("one"), two))
      await collected()
      await client.delete(one, { propagation: "Foreground" })
      await gone(one)
      await gone(two)
    },
  )

  scenario("an orphaning delete frees the dependents", async ({ client, put, gone, collected }) => {
    const owner = await put(make.configMap("owner"))
    const child = await put(ownedBy(make.configMap("child"), owner))
    await client.delete(owner, { propagation: "Orphan" })
    await gone(owner)
    await collected()
    expect((await client.get(child)).metadata).not.toHaveProperty("ownerReferences")
  })

  scenario(
    "an invalid owner gets a dependent deleted, or never collected",
    async ({ client, put, gone, collected }) => {
      const owner = await put(make.configMap("owner"))
      const clusterWide = await client.apply(
        ownedBy(make.clusterRole("owned-from-a-namespace"), owner),
      )
      const ofUnknownKind = await put(
        ownedBy(
          make.configMap("unknown"),
          make.withMetadata({ ...make.widget("w"), kind: "Unheard" }, { uid: "1" }),
        ),
      )
      await gone(
        await put(ownedBy(make.configMap("wrong-uid"), make.withMetadata(owner, { uid: "2" }))),
      )
      await gone(await put(ownedBy(make.configMap("elsewhere"), owner), { namespace: "default" }))
      await client.delete(owner)
      await collected()
      for (const kept of [clusterWide, ofUnknownKind]) expect(await client.get(kept)).toBeDefined()
    },
  )

  scenario(
    "a Namespace is emptied, and waits for finalizers",
    async ({ client, namespace, put, gone, becomes }) => {
      const [plain, held] = [
        await put(make.service("plain")),
        await put(make.configMap("held"), HOLD),
      ]
      await client.delete(make.namespace(namespace))
      await gone(plain)
      await becomes(make.namespace(namespace), (live) =>
        expect(conditionsOf(live)).toEqual({
          NamespaceDeletionDiscoveryFailure: "False ResourcesDiscovered",
          NamespaceDeletionGroupVersionParsingFailure: "False ParsedGroupVersions",
          NamespaceDeletionContentFailure: "False ContentDeleted",
          NamespaceContentRemaining: "True SomeResourcesRemain",
          NamespaceFinalizersRemaining: "True SomeFinalizersRemain",
        }),
      )
      await expect(put(make.configMap("late"))).rejects.toMatchObject({ _tag: "Terminating" })
      await client.merge(held, RELEASE)
      await gone(make.namespace(namespace))
    },
  )

  scenario("an unused claim loses its protection", async ({ client, put, gone }) => {
    const claim = await put({
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: { name: "c" },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
    })
    expect(claim.metadata.finalizers).toEqual(["kubernetes.io/pvc-protection"])
    await client.delete(claim)
    await gone(claim)
  })

  scenario(
    "workloads whose pods never start fail at their deadlines",
    async ({ put, gone, becomes }) => {
      const stuck = await put(make.deployment("stuck", { replicas: 2, progressDeadlineSeconds: 2 }))
      const late = await put(make.job("late", undefined, { activeDeadlineSeconds: 2 }))
      const expiring = await put(
        make.job("expiring", undefined, { activeDeadlineSeconds: 1, ttlSecondsAfterFinished: 1 }),
      )
      await becomes(stuck, (live) => {
        expect(conditionsOf(live)).toEqual({
          Available: "False MinimumReplicasUnavailable",
          Progressing: "False ProgressDeadlineExceeded",
        })
        expect({ ...live.status, conditions: 0 }).toEqual({
          observedGeneration: 1,
          replicas: 2,
          updatedReplicas: 2,
          unavailableReplicas: 2,
          conditions: 0,
        })
      })
      await becomes(late, (live) =>
        expect(conditionsOf(live)).toEqual({
          FailureTarget: "True DeadlineExceeded",
          Failed: "True DeadlineExceeded",
        }),
      )
      await gone(expiring)
    },
  )

  scenario("paused, suspended and empty workloads say so", async ({ put, becomes }) => {
    const expected = [
      [
        make.deployment("paused", { paused: true }),
        { Available: "False MinimumReplicasUnavailable", Progressing: "Unknown DeploymentPaused" },
      ],
      [make.job("suspended", undefined, { suspend: true }), { Suspended: "True JobSuspended" }],
    ]
    for (const [workload, conditions] of expected)
      await becomes(await put(workload), (live) => expect(conditionsOf(live)).toEqual(conditions))
    await becomes(await put(make.statefulSet("empty", { replicas: 0 })), ({ status }) =>
      expect(status).toEqual({
        observedGeneration: 1,
        replicas: 0,
        availableReplicas: 0,
        collisionCount: 0,
        currentRevision: status.updateRevision,
        updateRevision: expect.stringMatching(/^empty-\w+$/),
      }),
    )
  })

  scenario("ClusterRoles are aggregated", async ({ client, becomes }) => {
    const labels = { "example.com/part": "true" }
    const rule = (resource) => ({ verbs: ["get"], apiGroups: [""], resources: [resource] })
    const whole = await client.apply({
      apiVersion: `${RBAC}/v1`,
      kind: "ClusterRole",
      metadata: { name: "whole" },
      aggregationRule: { clusterRoleSelectors: [{ matchLabels: labels }] },
    })
    const second = await client.apply(
      make.withMetadata(make.clusterRole("part-2", [rule("pods"), rule("nodes")]), { labels }),
    )
    await client.apply(make.withMetadata(make.clusterRole("part-1", [rule("nodes")]), { labels }))
    await becomes(whole, (live) => expect(live.rules).toEqual([rule("nodes"), rule("pods")]))
    await client.delete(second)
    await becomes(whole, (live) => expect(live.rules).toEqual([rule("nodes")]))
  })

  scenario(
    "rights follow the stored roles and bindings",
    async ({ client, limited, namespace, put, soon }) => {
      const bind = (name, kind, subject) =>
        put({
          apiVersion: `${RBAC}/v1`,
          kind: "RoleBinding",
          metadata: { name },
          roleRef: { apiGroup: RBAC, kind, name },
          subjects: [subject],
        })
      const rules = [
        { verbs: ["get", "patch"], apiGroups: [""], resources: ["configmaps"] },
        { verbs: ["*"], apiGroups: [""], resources: ["secrets"], resourceNames: ["mine"] },
        { verbs: ["update"], apiGroups: ["*"], resources: ["*/scale"] },
      ]
      await put({ ...make.clusterRole("some", rules), kind: "Role" })
      await bind("some", "Role", { kind: "User", apiGroup: RBAC, name: "limited" })
      await bind("cluster-admin", "ClusterRole", {
        kind: "ServiceAccount",
        name: "operator",
        namespace,
      })
      const account = `system:serviceaccount:${namespace}:operator`
      const allowed = async (user, attributes) => {
        const spec = { user, resourceAttributes: { namespace, ...attributes } }
        return (
          await client.call((cluster) =>
            cluster.create({
              apiVersion: "authorization.k8s.io/v1",
              kind: "SubjectAccessReview",
              metadata: { name: "" },
              spec,
            }),
          )
        ).status.allowed
      }
      await soon(() => allowed(account, { verb: "delete", group: "apps", resource: "deployments" }))
      for (const [user, attributes, expected] of [
        [account, { verb: "get", resource: "pods", namespace: "default" }, false],
        ["limited", { verb: "get", resource: "configmaps" }, true],
        ["limited", { verb: "list", resource: "configmaps" }, false],
        ["limited", { verb: "delete", resource: "secrets", name: "mine" }, true],
        ["limited", { verb: "delete", resource: "secrets", name: "other" }, false],
        [
          "limited",
          { verb: "update", group: "apps", resource: "deployments", subresource: "scale" },
          true,
        ],
        ["limited", { verb: "update", group: "apps", resource: "deployments" }, false],
      ]) {
        expect([attributes, await allowed(user, attributes)]).toEqual([attributes, expected])
      }

      const old = await put(make.configMap("old"))
      await limited.apply(make.withMetadata(make.configMap("old"), { namespace }))
      await expect(
        limited.apply(make.withMetadata(make.configMap("new"), { namespace })),
      ).rejects.toMatchObject({ _tag: "Forbidden" })
      await expect(limited.call((cluster) => cluster.delete(refOf(old)))).rejects.toThrow(
        `configmaps "old" is forbidden: User "limited" cannot delete resource "configmaps" in API group "" in the namespace "${namespace}"`,
      )
    },
  )

  // Last and alone, since it holds up every Namespace.
  scenario(
    "a dead aggregated API holds up the deletion of a Namespace",
    async ({ client, namespace, becomes }) => {
      await client.apply(make.brokenApiService())
      await client.delete(make.namespace(namespace))
      await becomes(
        make.namespace(namespace),
        (live) => conditionsOf(live).NamespaceDeletionDiscoveryFailure === "True DiscoveryFailed",
      )
      await client.delete(make.brokenApiService())
      await becomes(make.namespace(namespace), (live) => live === undefined)
    },
    it,
  )
}

describe("the fake's controllers", () => {
  scenarios(() => {
    const cluster = fakeCluster({ workloads: "never" })
    return {
      client: connect(cluster),
      limited: connect(cluster.as("limited")),
      pause: (time) => cluster.advance(time),
    }
  })

  it("collect what a custom resource owned when its CRD goes, or turns out never to have held it", () => {
    const cluster = fakeCluster({ crds: [make.crd()] })
    cluster.apply(ownedBy(make.configMap("a"), cluster.apply(make.widget("w"))))
    cluster.uninstallCrd(make.crd())
    cluster.apply(ownedBy(make.configMap("b"), make.withMetadata(make.widget("w"), { uid: "1" })))
    expect(cluster.list("ConfigMap").map(({ metadata }) => metadata.name)).toEqual(["b"])
    cluster.installCrd(make.crd())
    expect(cluster.list("ConfigMap")).toEqual([])
  })

  it("collect a long chain and a wide fan", () => {
    const cluster = fakeCluster()
    const root = cluster.create(make.configMap("root"))
    let last = root
    for (let index = 0; index < 2000; index++) {
      last = cluster.create(ownedBy(make.configMap(`link-${index}`), last))
      cluster.create(ownedBy(make.configMap(`leaf-${index}`), root))
    }
    cluster.delete(root, { propagation: "Foreground" })
    expect(cluster.list("ConfigMap")).toEqual([])
  })
})

describeOnRealServer("a real controller manager", { controllers: true }, (plane) => {
  let stage: Stage
  beforeAll(() => {
    const as = (kubeconfigPath) => connect(realCluster({ kubeconfigPath }))
    stage = {
      client: as(plane().kubeconfig),
      limited: as(plane().kubeconfigs.limited),
      pause: realPause,
    }
  })
  afterAll(() => Promise.all([stage.client.close(), stage.limited.close()]))
  scenarios(() => stage)
})
