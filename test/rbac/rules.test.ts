import { Effect } from "effect"
import fc from "fast-check"
import { Plan, type PolicyRule, type RbacOptions, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import * as make from "../support/objects.ts"
import { binding, claim, grantsOf, role } from "./support.ts"

const derive = (plan: Plan.Plan<unknown>, options?: RbacOptions, cluster = fakeCluster()) =>
  Effect.runPromise(Effect.provide(Plan.rbac(plan, options), cluster.layer))

/** One line per place, resource and name, such as `default configmaps: create get`. */
async function summary(tasks: Array<Task.Task<unknown>>, options?: RbacOptions) {
  const verbs = new Map<string, Array<string>>()
  for (const grant of grantsOf(await derive(Plan.make("app", tasks), options))) {
    const key = [grant.namespace ?? "cluster", grant.resource, grant.name].filter(Boolean).join(" ")
    verbs.set(key, [...(verbs.get(key) ?? []), grant.verb])
  }
  return Array.from(verbs, ([key, list]) => `${key}: ${list.sort().join(" ")}`).sort()
}

const config = Task.apply("config", [make.configMap("a")])
const server = Task.apply("server", [make.deployment("web")])
const owner = make.withMetadata(make.widget("w"), { namespace: "shop", uid: "1" })

describe("the rules that a plan needs", () => {
  it("watches only what has to become ready", async () => {
    expect(await summary([config, server])).toEqual([
      "default configmaps: create get patch",
      "default deployments: create get list patch watch",
    ])
    for (const options of [{ watch: false }, { wait: false }])
      expect(await summary([server], options)).toEqual(["default deployments: create get patch"])
  })

  it("lets the gate save a StatefulSet's claims, and look into a CRD", async () => {
    const database = (whenDeleted) => ({
      apiVersion: "apps/v1",
      kind: "StatefulSet",
      metadata: { name: "db" },
      spec: { persistentVolumeClaimRetentionPolicy: { whenDeleted } },
    })
    const onClaims = "default persistentvolumeclaims: list patch"
    const off = (object, options?) => summary([Task.toggle("it", false, [object], options)])
    expect(await off(database("Delete"))).toContain(onClaims)
    expect(await off(database("Retain"))).not.toContain(onClaims)
    const recreates = Task.apply("it", [database("Delete")], { recreate: true })
    expect(await summary([recreates])).toContain(onClaims)
    expect(await off(make.crd(), { pruneData: true })).toContain("cluster widgets: list")
    expect(await off(make.crd())).not.toContain("cluster widgets: list")
  })

  it("lets the tasks of a large plan share lists", async () => {
    const many = (count) =>
      Array.from({ length: count }, (_, at) => Task.apply(`t${at}`, [make.configMap(`c${at}`)]))
    const set = { set: "shop" }
    expect(await summary(many(51), set)).toContain("default configmaps: create get list patch")
    expect(await summary(many(50), set)).toContain("default configmaps: create get patch")
  })

  it("lets a plan find what the custom tasks of a large previous one have created", async () => {
    const custom = (at) => Task.custom(`t${at}`, Effect.void, { rights: { applies: [role("r")] } })
    const previous = [
      Plan.make(
        "app",
        Array.from({ length: 51 }, (_, at) => custom(at)),
      ),
    ]
    const rules = await summary([config], { set: "shop", previous })
    expect(rules).toContainEqual(expect.stringMatching(/^default roles: .*list/))
  })

  it("reaches a set's record by name, and the records of owners by kind", async () => {
    expect(await summary([config], { set: "shop" })).toContain(
      "default secrets kubeplan-set.shop: create get patch",
    )
    expect(await summary([config], { owner })).toContain("shop secrets: create delete get patch")
    expect(await summary([config], { owner, allNamespaces: true })).toEqual([
      "cluster configmaps: create delete get patch",
      "cluster secrets: create delete get patch",
    ])
  })

  it("reaches the record for a run-once task of any kind, in a set", async () => {
    const tasks = (options) => [Task.custom("migrate", () => Effect.void, options)]
    expect(await summary(tasks({ once: "v1" }), { set: "shop" })).toEqual([
      "default secrets kubeplan-set.shop: create get patch",
    ])
    expect(await summary(tasks({ once: true }), { owner })).toEqual([
      "shop secrets: create get patch",
    ])
    expect(await summary(tasks({ once: true }))).toEqual([])
    expect(await summary(tasks({ once: false }), { set: "shop" })).toEqual([])
  })

  it("may change the owner references of what an owner can own, and of nothing else", async () => {
    const elsewhere = make.withMetadata(make.service("s"), { namespace: "other" })
    const tasks = [
      Task.apply("unowned", [elsewhere, make.clusterRole("r"), claim("c", "fast")]),
      Task.apply("kept", [make.deployment("web")], { keep: true }),
      config,
    ]
    const deleted = (await summary(tasks, { owner })).filter((line) => line.includes("delete"))
    expect(deleted.map((line) => line.split(":")[0])).toEqual(["shop configmaps", "shop secrets"])
  })

  it("deletes what a prune or a teardown may, and not what they spare", async () => {
    const kept = Task.apply("kept", [make.service("s")], { keep: true })
    const data = Task.apply("data", [make.namespace("n")])
    const deleted = async (...input: Parameters<typeof summary>) =>
      (await summary(...input))
        .filter((line) => line.includes("delete"))
        .map((it) => it.split(" ")[1])
    const tasks = [config, kept, data]
    expect(await deleted(tasks, { set: "s" })).toEqual([])
    expect(await deleted([...tasks, Task.prune("p")], { set: "s" })).toEqual(["configmaps:"])
    expect(await deleted(tasks, { set: "s", teardown: { pruneData: true } })).toEqual([
      "namespaces:",
      "configmaps:",
      "secrets",
    ])
  })

  it("may delete, but not write, the kinds of earlier plans", async () => {
    const previous = [Plan.make("app", [server])]
    expect(
      await summary([config, Task.prune("p")], { set: "s", previous, watch: false }),
    ).toContain("default deployments: delete get")
  })

  it("covers both positions of a Toggle", async () => {
    for (const enabled of [true, false])
      expect(await summary([Task.toggle("t", enabled, [make.configMap("a")])])).toEqual([
        "default configmaps: create delete get patch",
      ])
  })

  it("only reads what it waits for, and only deletes what it deletes", async () => {
    const tasks = [Task.waitFor("w", [make.job("j")]), Task.delete("d", [make.configMap("a")])]
    expect(await summary(tasks)).toEqual([
      "default configmaps: delete get",
      "default jobs: get list watch",
    ])
  })

  it("reads the objects that readiness asks for", async () => {
    const related = () => [{ apiVersion: "v1", kind: "Endpoints", namespace: "other", name: "e" }]
    const readiness = { ConfigMap: { related, rule: () => undefined } }
    const tasks = [config, server, Task.apply("claims", [claim("c")])]
    expect(await summary(tasks, { readiness, explainTimeouts: true })).toEqual(
      expect.arrayContaining([
        "cluster storageclasses: get",
        "default configmaps: create get list patch watch",
        "default pods: list",
        "other endpoints: get",
      ]),
    )
  })

  it("always watches a Job that removes itself", async () => {
    const job = make.job("j", undefined, { ttlSecondsAfterFinished: 0 })
    expect(await summary([Task.apply("j", [job])], { watch: false })).toEqual([
      "default jobs: create get list patch watch",
    ])
  })

  it("lists only where the engine would, and all that the watch cache mirrors", async () => {
    const many = Array.from({ length: 20 }, (_, index) => make.configMap(`c${index}`))
    expect(await summary([Task.apply("many", many)])).toEqual([
      "default configmaps: create get list patch",
    ])
    expect(await summary([config], { set: "s", watchCache: true })).toEqual([
      "default configmaps: create get list patch watch",
      "default secrets kubeplan-set.s: create get patch",
      "default secrets: list watch",
    ])
  })

  it("escalates and binds by name", async () => {
    const objects = [role("r"), binding("b", "Role", "r"), binding("v", "ClusterRole", "view")]
    expect(await summary([Task.apply("access", objects)])).toEqual([
      "default clusterroles view: bind",
      "default rolebindings: create get patch",
      "default roles r: bind escalate",
      "default roles: create get patch",
    ])
  })

  it("takes plurals and scopes from the plan's CRDs, or from the caller", async () => {
    const task = Task.apply("w", [make.widget("w")], { wait: false })
    const crd = Task.apply("crd", [make.crd("Widget", { scope: "Cluster" })])
    expect(await summary([crd, task])).toContain("cluster widgets: create get patch")
    const kinds = [
      { apiVersion: "example.com/v1", kind: "Widget", plural: "widgetry", namespaced: true },
    ]
    expect(await summary([task], { kinds })).toEqual(["default widgetry: create get patch"])
    await expect(summary([task])).rejects.toThrow(/Widget\.example\.com.*"kinds"/)
  })

  it("fails when discovery does, and asks for nothing else", async () => {
    const cluster = fakeCluster()
    await derive(Plan.make("app", [server]), { set: "s" }, cluster)
    expect(new Set(cluster.requests().map(({ verb }) => verb))).toEqual(new Set(["discovery"]))
    cluster.fail({ verb: "discovery", as: 503 })
    await expect(derive(Plan.make("app", [server]), {}, cluster)).rejects.toMatchObject({
      _tag: "DiscoveryUnavailable",
    })
  })

  it("covers the custom tasks that are declared, and names the others", async () => {
    const tasks = [Task.custom("known", Effect.void), Task.custom("unknown", Effect.void)]
    const rules = [{ apiGroups: [""], resources: ["pods/exec"], verbs: ["create"] }]
    const options = { set: "s", customTasks: { known: { tasks: [config], rules } } }
    expect(await summary([...tasks, Task.prune("p")], options)).toEqual([
      "default configmaps: create delete get patch",
      "default pods/exec: create",
      "default secrets kubeplan-set.s: create get patch",
    ])
    expect((await derive(Plan.make("app", tasks), options)).undeclaredTasks).toEqual(["unknown"])
  })

  it("gives roles, and bindings for a subject", async () => {
    const plan = Plan.make("app", [config, Task.apply("n", [make.namespace("n")])])
    const names = async (options: RbacOptions) =>
      (await derive(plan, options)).objects.map((it) => `${it.kind} ${it.metadata.name}`)
    expect(await names({})).toEqual(["ClusterRole app", "Role app"])
    expect(await names({ name: "ci", subject: { kind: "User", name: "ci" } })).toEqual([
      "ClusterRole ci",
      "ClusterRoleBinding ci",
      "Role ci",
      "RoleBinding ci",
    ])
  })

  it.each([
    [{ teardown: true }, /needs a set/],
    [{ customTasks: { config: {} } }, /no such custom task/],
    [{ customTasks: { own: { rules: [{ verbs: ["get"] }] } } }, /apiGroups, resources/],
    [{ name: "a/b" }, /cannot name a role/],
    [{ subject: { kind: "ServiceAccount", name: "a" } }, /namespace/],
    [{ kinds: [{ apiVersion: "a/v1", kind: "A", plural: "as" }] }, /namespaced/],
  ])("refuses %j", async (options, message) => {
    const tasks = [config, Task.custom("own", Effect.void)]
    await expect(summary(tasks, options as RbacOptions)).rejects.toThrow(message)
  })

  it("neither gains nor loses a right by joining rules", async () => {
    const some = (...values: Array<string>) => fc.subarray(values, { minLength: 1 })
    const rule = fc.record({
      apiGroups: some("", "apps"),
      resources: some("a", "b", "c"),
      resourceNames: fc.subarray(["x", "y"]),
      verbs: some("get", "patch", "delete"),
    })
    const rules = fc.array(rule, { maxLength: 4 })
    const allowed = (granted: ReadonlyArray<PolicyRule>) =>
      new Set(
        grantsOf({ clusterRules: granted, rules: {} }).flatMap(({ verb, group, resource, name }) =>
          (name ? [name] : ["x", "y", "z"]).map((it) => [verb, group, resource, it].join()),
        ),
      )
    const cluster = fakeCluster()
    const plan = Plan.make("app", [Task.custom("own", Effect.void)])
    const property = fc.asyncProperty(rules, rules, async (local, clusterRules) => {
      const customTasks = { own: { rules: local, clusterRules } }
      const derived = await derive(plan, { customTasks }, cluster)
      expect(allowed(derived.clusterRules)).toEqual(allowed(clusterRules))
      expect(allowed([...derived.clusterRules, ...(derived.rules["default"] ?? [])])).toEqual(
        allowed([...clusterRules, ...local]),
      )
    })
    await fc.assert(property, { seed: 1, numRuns: 200 })
  })
})
