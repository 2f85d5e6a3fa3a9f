import { describe, expect, it } from "vitest"
import { Controller } from "kubeplan/controller"
import { fakeCluster } from "kubeplan/fake"
import { Task } from "kubeplan/promise"
import {
  APP,
  app,
  appCrd,
  clusterRole,
  configMap,
  crdOf,
  deployment,
  job,
  object,
  planOf,
  scene,
  simple,
  WIDGET,
  widgetCrd,
} from "./support.ts"

const subject = { kind: "User", name: "operator" }
const widget = { ...WIDGET, metadata: { name: "shop" } }
const login = object("Secret", "login")

const definition = {
  plan: ({ spec }) =>
    planOf(
      Task.waitFor("login", [login]),
      Task.apply("server", [
        deployment("web"),
        clusterRole("shop"),
        ...(spec.big ? [configMap("big")] : []),
      ]),
      Task.toggle("optional", !!spec.big, [widget], { wait: false }),
      Task.prune("rest"),
    ),
  finalize: () => planOf(Task.apply("backup", [job("backup")])),
  status: async (_, { cluster }) => ({
    hasAccount: !!(await cluster.get(object("ServiceAccount", "a"))),
  }),
  rules: [{ apiGroups: [""], resources: ["serviceaccounts"], verbs: ["get"] }],
}

const verbsOn = (rules, resource) =>
  rules
    .filter(({ resources }) => resources.includes(resource))
    .flatMap(({ verbs }) => verbs)
    .sort()

describe("a controller runs its whole life under just its derived rights", () => {
  it.each([
    ["in all namespaces", appCrd, {}],
    [
      "in some, with an election",
      appCrd,
      { namespaces: ["default", "b"], leaderElection: { namespace: "b" } },
    ],
    ["with a cluster-scoped owner", crdOf(APP, { scope: "Cluster" }), { leaderElection: true }],
    ["with one, in some namespaces", crdOf(APP, { scope: "Cluster" }), { namespaces: ["default"] }],
  ])("%s", async (_, crd, reach) => {
    const fake = {
      crds: [widgetCrd],
      objects: [object("Namespace", "b")],
      workloads: { readyAfter: "1 second" },
    }
    const { cluster, controller, start, ready, gone, problems, events, requestsDuring } = scene(
      { ...definition, crd },
      fake,
    )
    const options = {
      ...reach,
      cluster: fakeCluster(),
      specs: [{}, { big: true }],
      kinds: [widgetCrd],
      subject,
    }
    for (const granted of (await Controller.rbac(controller, options)).objects)
      cluster.create(granted)
    await start({ ...reach, cluster: cluster.as("operator") })
    cluster.create(app("shop", { big: true }))
    await cluster.advance("1 second")
    cluster.create(login)
    await ready()
    for (const _ of [1, 2]) {
      await cluster.advance("1 second")
      cluster.delete(widget)
    }
    cluster.patch(app(), { spec: { big: false } })
    await ready()
    expect(cluster.requests().filter(({ status }) => status === 403)).toEqual([])
    expect((await requestsDuring("11 minutes")).filter(({ kind }) => kind !== "Lease")).toEqual([])
    cluster.delete(app())
    await gone()
    expect(cluster.requests().filter(({ status }) => status === 403)).toEqual([])
    expect([problems(), events().length > 0]).toEqual([[], true])
  })
})

describe("the derived rights", () => {
  const derive = (options, more = {}) =>
    Controller.rbac(Controller.make({ name: "apps", for: appCrd, ...options }), {
      cluster: fakeCluster(),
      specs: [{}],
      ...more,
    })

  it("are no wider than the reach, and name the Lease", async () => {
    const { clusterRules, rules } = await derive(
      { plan: simple },
      { namespaces: ["a"], leaderElection: { namespace: "b" } },
    )
    expect([clusterRules, Object.keys(rules)]).toEqual([[], ["a", "b"]])
    expect(verbsOn(rules.a, "apps")).toEqual(["get", "list", "patch", "watch"])
    expect(rules.b.map(({ verbs, resourceNames }) => [verbs, resourceNames])).toEqual([
      [["get", "update"], ["apps"]],
      [["create"], undefined],
    ])
  })

  it("cover what a hand-written controller owns, and no Secrets or Events", async () => {
    const { clusterRules } = await derive({ owns: [configMap("")], reconcile() {} })
    expect(new Set(clusterRules.flatMap(({ resources }) => resources))).toEqual(
      new Set(["configmaps", "apps", "apps/status"]),
    )
    expect(verbsOn(clusterRules, "configmaps")).toEqual([
      "create",
      "delete",
      "get",
      "list",
      "patch",
      "update",
      "watch",
    ])
  })

  it("follow from specs with their defaults, and say which tasks they cannot see into", async () => {
    const crd = structuredClone(appCrd)
    const properties = { jobs: { type: "array", items: { type: "string" }, default: ["a"] } }
    crd.spec.versions[0].schema.openAPIV3Schema.properties = {
      ...crd.spec.versions[0].schema.openAPIV3Schema.properties,
      spec: { type: "object", properties },
    }
    const plan = ({ spec }) =>
      planOf(
        Task.apply("jobs", spec.jobs.map(job)),
        Task.custom("mine", () => {}),
      )
    const { clusterRules, undeclaredTasks } = await derive({ for: crd, plan })
    expect([verbsOn(clusterRules, "jobs").includes("create"), undeclaredTasks]).toEqual([
      true,
      ["mine"],
    ])
  })

  it.each([
    [{ plan: simple }, { specs: undefined }, '"specs" needs an example'],
    [{ plan: simple }, { specs: { other: [{}] } }, '"specs" needs an example'],
    [{ plan: simple }, { subject: { kind: "ServiceAccount", name: "a" } }, '"subject" must be'],
    [{ plan: simple }, { kinds: [WIDGET] }, '"kinds" must be'],
    [{ plan: ({ spec }) => spec.a.b }, {}, "no plan for spec 1"],
    [{ plan: () => ({}) }, {}, "not a plan"],
    [{ plan: () => planOf(Task.apply("a", [widget])) }, {}, "Widget.optional.example.com"],
  ])("are refused for bad input: %#", async (options, more, text) => {
    await expect(derive(options, more)).rejects.toThrow(text)
  })
})
