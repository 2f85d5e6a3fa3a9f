import { Effect } from "effect"
import { Plan, type RbacOptions, Task, watchCacheLayer } from "kubeplan"
import { beforeAll, expect, it } from "vitest"
import { runOn } from "../install/support.ts"
import { eventually } from "../support/eventually.ts"
import * as make from "../support/objects.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { openAdmin } from "./account.ts"
import { binding, claim, type Grant, grantsOf, role } from "./support.ts"

type Admin = Awaited<ReturnType<typeof openAdmin>>

/** Unlike `view`, it has its rules without a controller to aggregate them. */
const VIEW = "system:aggregate-to-view"

/** Two releases of one plan. The second prunes, toggles off, recreates and adopts. */
function releases(id: string) {
  const frozen = (value: string) => ({ ...make.configMap("frozen", { value }), immutable: true })
  const common = [
    Task.apply("access", [
      role("reader"),
      binding("reader", "Role", "reader"),
      binding("viewer", "ClusterRole", VIEW),
    ]),
    Task.apply("data", [claim("data", "late")]),
  ]
  const metrics = (enabled: boolean) => Task.toggle("metrics", enabled, [make.service("metrics")])
  const first = Plan.make("app", [
    ...common,
    Task.apply("config", [frozen("1"), make.configMap("old")], { recreate: true }),
    metrics(true),
    Task.prune("leftovers"),
  ])
  const second = Plan.make("app", [
    ...common,
    Task.apply("config", [frozen("2")], { recreate: true }),
    Task.apply("legacy", [make.configMap("legacy", { by: "us" })], { adopt: true }),
    metrics(false),
    Task.prune("leftovers"),
  ])
  const options = { set: "app", namespace: id, timeout: "1 minute", onEvent: () => {} } as const
  const life = Effect.all([
    Plan.run(first, options),
    Plan.run(second, options),
    Plan.run(Plan.teardown(), options),
  ])
  return { first, second, options, life }
}

/** A namespace with an object that another tool made. */
async function prepare(admin: Admin, id: string) {
  await admin.apply([make.namespace(id)])
  const legacy = make.withMetadata(make.configMap("legacy", { by: "them" }), { namespace: id })
  await admin.run(admin.cluster.create(legacy, { fieldManager: "helm" }))
}

const derive = (admin: Admin, id: string, plan: Plan.Plan<unknown>, options: RbacOptions) =>
  admin.run(Plan.rbac(plan, { name: id, subject: { kind: "User", name: id }, ...options }))

async function userFor(...input: Parameters<typeof derive>) {
  const rbac = await derive(...input)
  const grants = grantsOf(rbac)
  return { rbac, grants, backend: await input[0].user(input[1], { ...rbac, grants }) }
}

const written = ({ changes }: { changes: ReadonlyArray<{ action: string; name: string }> }) =>
  changes
    .filter(({ action }) => action !== "unchanged")
    .map(({ action, name }) => `${action} ${name}`)
    .sort()

const ruleOf = ({ group, resource, name, verb }: Grant) => ({
  apiGroups: [group],
  resources: [resource],
  verbs: [verb],
  ...(name && { resourceNames: [name] }),
})

/** Plays the controller of a Deployment, once the user has tried to list or watch that kind. */
async function rollOut(admin: Admin, id: string) {
  const ref = { apiVersion: "apps/v1", kind: "Deployment", namespace: id, name: "web" }
  const counts = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 }
  const conditions = [
    { type: "Available", status: "True" },
    { type: "Progressing", status: "True", reason: "NewReplicaSetAvailable" },
  ]
  const body = { status: { observedGeneration: 1, ...counts, conditions } }
  await eventually(async () => (await admin.run(admin.cluster.get(ref))) !== undefined)
  await eventually(() =>
    admin
      .requestsOf(id)
      .some(({ verb, objectRef }) => verb === "list" && objectRef?.resource === "deployments"),
  )
  await admin.run(admin.cluster.patch(ref, { type: "merge", body }, { subresource: "status" }))
}

const refusalsOf = (admin: Admin, id: string) =>
  admin.requestsOf(id).filter(({ responseStatus }) => responseStatus?.code === 403)

describeOnRealServer("a plan under the rights derived from it", {}, (plane) => {
  beforeAll(async () => {
    const input = {
      apiVersion: "storage.k8s.io/v1",
      kind: "StorageClass",
      metadata: { name: "late" },
      provisioner: "example.com/none",
      volumeBindingMode: "WaitForFirstConsumer",
    }
    await plane().kubectl(["apply", "-f", "-"], { input })
  })

  it.each([
    ["by-kind", {}],
    ["by-name", { byName: true }],
  ])("installs, upgrades and tears down, %s, and is refused nothing", async (id, extra) => {
    const admin = await openAdmin(plane())
    const { first, second, options, life } = releases(id)
    await prepare(admin, id)
    const rights = { ...options, ...extra, teardown: true }
    const { backend } = await userFor(admin, id, first, rights)
    // By kind, the first release's rules do for the second too. By name, it brings a new object.
    if ("byName" in extra) await userFor(admin, id, second, { ...rights, name: "second" })

    const [, upgraded, removed] = await runOn(backend, life)
    expect(written(upgraded)).toEqual([
      "configured legacy",
      "deleted metrics",
      "deleted old",
      "replaced frozen",
    ])
    expect(written(removed)).toEqual([
      "deleted frozen",
      "deleted legacy",
      "deleted reader",
      "deleted reader",
      "deleted viewer",
      "skipped data",
    ])
    expect(admin.requestsOf(id).length).toBeGreaterThan(20)
    expect(refusalsOf(admin, id)).toEqual([])
  })

  it("fails without any one of its rights, and succeeds with all", async () => {
    const admin = await openAdmin(plane())
    const frozen = (value: string) => ({ ...make.configMap("frozen", { value }), immutable: true })
    const access = [role("r"), binding("r", "Role", "r"), binding("v", "ClusterRole", VIEW)]
    const release = (value: string) =>
      Plan.make("app", [
        Task.apply("all", [frozen(value), ...access], { recreate: true }),
        Task.prune("leftovers"),
      ])
    const options = { set: "app", watch: false, teardown: true }
    const all = grantsOf(await derive(admin, "any", release("1"), options))
    expect(all).toHaveLength(19)

    const attempt = async (lacking: Grant | undefined, index: number) => {
      const id = `lacking-${index}`
      const place = { set: "app", namespace: id }
      const grants = all.filter((it) => it !== lacking).map((it) => ({ ...it, namespace: id }))
      await admin.apply([make.namespace(id)])
      const { objects } = await derive(admin, id, release("1"), { ...options, ...place })
      const reduced = objects.map((it) => (it["rules"] ? { ...it, rules: grants.map(ruleOf) } : it))
      const backend = await admin.user(id, { objects: reduced, grants })
      const plans = [release("1"), release("2"), Plan.teardown()]
      const life = Effect.forEach(plans, (plan) => Plan.run(plan, place))
      const outcome = Effect.match(life, { onSuccess: () => "ran", onFailure: (it) => it._tag })
      return `${lacking?.verb} ${lacking?.resource}: ${await runOn(backend, outcome)}`
    }
    expect(await Promise.all([undefined, ...all].map(attempt))).toEqual([
      "undefined undefined: ran",
      ...all.map(({ verb, resource }) => `${verb} ${resource}: Forbidden`),
    ])
  })

  const many = Array.from({ length: 20 }, (_, index) => make.configMap(`c${index}`))
  const large = (count: number) =>
    Plan.make("app", [
      Task.apply("all", [...many.slice(0, count), make.deployment("web")]),
      Task.prune("leftovers"),
    ])

  it.each([
    ["watching", { watchCache: true }],
    ["polling", { watch: false }],
  ])("keeps a set with rights in one namespace only, %s", async (id, extra) => {
    const admin = await openAdmin(plane())
    await admin.apply([make.namespace(id)])
    const options = { set: "app", namespace: id, timeout: "1 minute" } as const
    const rights = { ...options, ...extra, teardown: true }
    const { backend, rbac, grants } = await userFor(admin, id, large(20), rights)
    expect(rbac.clusterRules).toEqual([])
    expect(Object.keys(rbac.rules)).toEqual([id])

    const life = Effect.all([
      Plan.run(large(20), options),
      Plan.inspect(options),
      Plan.diff(large(17), options),
      Plan.run(large(17), options),
      Plan.run(Plan.teardown(), options),
      Plan.inspect(options),
    ])
    const [[created, report, diff, pruned, removed, rest]] = await Promise.all([
      runOn(backend, Effect.provide(life, watchCacheLayer)),
      rollOut(admin, id),
    ])
    expect(written(created)).toHaveLength(21)
    expect(report?.members.filter(({ state }) => state === "Ready")).toHaveLength(21)
    expect(written(diff)).toEqual(["deleted c17", "deleted c18", "deleted c19"])
    expect(written(pruned)).toEqual(written(diff))
    expect(written(removed)).toHaveLength(18)
    expect(rest).toBeUndefined()

    const isBulk = ({ verb }: { verb: string }) => verb === "list" || verb === "watch"
    if (id === "polling") {
      expect(grants.filter(isBulk)).toEqual([])
      const codes = admin
        .requestsOf(id)
        .filter(isBulk)
        .map((it) => it.responseStatus?.code)
      expect(new Set(codes)).toEqual(new Set([403]))
    } else {
      // The cache asks for the whole cluster first, and then settles for the namespace.
      const inNamespace = refusalsOf(admin, id).filter((it) => it.requestURI.includes(`/${id}/`))
      expect(inNamespace).toEqual([])
    }
  })

  it("serves an owner in any namespace, with a CRD and cluster-scoped objects", async () => {
    const admin = await openAdmin(plane())
    const id = "owned"
    await admin.apply([make.namespace(id)])
    const applied = make.withMetadata(make.configMap("owner"), { namespace: id })
    const { object: owner } = await admin.run(admin.cluster.apply(applied))
    const access = [
      role("owned-r", "ClusterRole"),
      binding("owned-b", "ClusterRole", "owned-r", "ClusterRoleBinding"),
    ]
    const widgets = [make.widget("w")]
    const plan = Plan.make("app", [
      Task.apply("definitions", [make.crd(), ...access]),
      Task.custom("widgets", (context) => context.apply(widgets)),
    ])
    const sample = make.withMetadata(owner, { name: "sample", namespace: "elsewhere" })
    const { backend, rbac } = await userFor(admin, id, plan, {
      owner: sample,
      allNamespaces: true,
      teardown: { pruneData: true },
      customTasks: { widgets: { tasks: [Task.apply("widgets", widgets)] } },
    })
    expect(rbac.objects.map(({ kind }) => kind)).toEqual(["ClusterRole", "ClusterRoleBinding"])
    const [, removed] = await runOn(
      backend,
      Effect.all([
        Plan.run(plan, { owner }),
        Plan.run(Plan.teardown({ pruneData: true }), { owner }),
      ]),
    )
    expect(written(removed)).toEqual([
      "deleted owned-b",
      "deleted owned-r",
      "deleted w",
      "deleted widgets.example.com",
    ])
    expect(refusalsOf(admin, id)).toEqual([])
  })
})
