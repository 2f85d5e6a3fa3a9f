import { V1Service } from "@kubernetes/client-node"
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task, Value } from "kubeplan/promise"
import { describe, expect, it, onTestFinished } from "vitest"
import { configMap, deployment, secret, service } from "../support/objects.ts"

function open(cluster = fakeCluster()) {
  const engine = createEngine({ cluster })
  onTestFinished(() => engine.close())
  return { cluster, engine }
}

const copyOf = (from, to) =>
  Value.map(
    Value.from(configMap(from), (live) => live.data),
    (data) => [configMap(to, data)],
  )
const crdOfWidgets = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.example.com" },
  spec: { group: "example.com", names: { kind: "Widget" }, versions: [] },
}
const widgets = Value.served({ apiVersion: "example.com/v1", kind: "Widget" })

describe("a plan whose values could never be known", () => {
  const id = Task.compute("id", () => 1)
  const using = (value) =>
    Task.apply(
      "use",
      Value.map(value, () => []),
    )
  const reading = (name, source) =>
    Task.toggle(
      name,
      Value.from(configMap(source), () => true),
      [configMap(name)],
    )

  it.each([
    [[Task.apply("use", copyOf("a", "b")), Task.apply("a", [configMap("a")])], 'put "a" before it'],
    [[using(Value.resultOf(id)), Plan.parallel("later", [id])], 'put "later/id" before it'],
    [[using(widgets), Task.apply("crd", [crdOfWidgets])], "the kind Widget (example.com/v1)"],
    [[using(Value.resultOf(id))], 'the result of "id", which is not in this plan'],
    [[reading("a", "a")], "this very task"],
    [[Plan.parallel("both", [reading("a", "b"), reading("b", "a")])], "cannot run first"],
    [
      [
        Task.apply("web", [deployment("web")], { restartOn: [configMap("a")] }),
        Task.apply("a", [configMap("a")]),
      ],
      'task "web": it needs ConfigMap a',
    ],
    [
      [using(Value.from({ kind: "Service", name: "a" }, () => 1))],
      "Value.from: Service a: apiVersion must",
    ],
    [[using(Value.from(service("a")))], "needs a function"],
    [[using(Value.from(widgets, () => 1))], "the name of what is read must be known"],
    [[using(Value.all({ a: 1 }))], '"a" is not a value'],
    [[using(Value.served("Widget"))], "Value.served needs"],
    [[using(Value.secret(configMap("a"), "k"))], "is not a Secret"],
    [[using(Value.resultOf(Task.custom("c", () => {})))], "made by Task.compute"],
    [
      [Task.apply("t", [configMap("a", { k: widgets })])],
      "data.k is a Value; make the whole object",
    ],
    [
      [Task.apply("t", [configMap("a"), Value.map(copyOf("a", "b"), ([it]) => it)])],
      "this very task",
    ],
    [[Task.toggle("t", "yes", copyOf("a", "b"))], "must be true or false"],
    [[Task.apply("t", [], { restartOn: configMap("a") })], '"restartOn" must be a list'],
    [[Task.apply("t", [], { restartOn: ["a"] })], "and one is wrong: it is not an object"],
    [[Task.custom("t", () => {}, { input: 1 })], '"input" must be a Value'],
    [[Task.custom("t", () => {}, { rights: { rules: [{ verbs: ["get"] }] } })], "needs the arrays"],
    [[Task.generateSecret("t", "db", {})], "needs the keys"],
    [[Task.generateSecret("t", "db", { password: "32" })], "whole number"],
    [[Task.generateSecret("t", "db", { password: { size: 8 } })], 'not "size"'],
    [
      [Task.generateSecret("t", secret("db", { password: "x" }), { password: 8 })],
      "also has a value",
    ],
    [[Task.generateSecret("t", configMap("db"), { password: 8 })], "is not a Secret"],
  ])("is refused before any request: %#", async (tasks, problem) => {
    const { cluster, engine } = open()
    await expect(engine.run(Plan.make("plan", tasks), { set: "app" })).rejects.toMatchObject({
      _tag: "InvalidPlan",
      message: expect.stringContaining(problem),
    })
    expect(cluster.requests()).toEqual([])
  })

  it.each([
    id,
    Task.generateSecret("t", "db", { password: 8 }),
    Task.apply("t", [deployment("web")], { restartOn: [configMap("a")] }),
  ])("is refused without the set that it needs: %#", async (task) => {
    await expect(open().engine.run(Plan.make("plan", [task]))).rejects.toThrow("needs a set")
  })
})

it.each([(it) => `http://${it}`, (it) => "http://" + it, (it) => JSON.stringify({ it })])(
  "refuses to pass a value off as text: %#",
  (text) => expect(() => text(widgets)).toThrow("build the text inside Value.map"),
)

describe("a task that cannot make its objects", () => {
  const messageFor = async (select, make = () => []) => {
    const { engine } = open(fakeCluster({ objects: [service("db")] }))
    const task = Task.apply("t", Value.map(Value.from(service("db"), select), make))
    return (await engine.reconcile(Plan.make("plan", [task]))).status.tasks[0].message
  }

  it.each([
    [
      (live) => live.status?.loadBalancer?.ingress?.[0]?.ip,
      "has no status.loadBalancer.ingress yet",
    ],
    [(live) => live.spec.ports[1]?.port, "has no spec.ports[1] yet"],
    [(live) => live.spec.selector["example.com/a"], 'has no spec.selector["example.com/a"] yet'],
    [(live) => live.spec.ports.find(({ port }) => port === 1), "has no selected value yet"],
    [
      (live) => live.status.endpoint.address,
      "has no status.endpoint (write ?. to wait for it), threw TypeError",
    ],
  ])("names the field that is missing: %#", async (select, text) => {
    expect(await messageFor(select)).toContain(text)
  })

  it.each([
    [async () => [], "must not be async"],
    [() => widgets, "combine the two with Value.all"],
    [() => configMap("a"), "put the value in an array"],
  ])("says what its function should give: %#", async (make, text) => {
    expect(await messageFor(() => 1, make)).toContain(text)
  })
})

it("shares and nests values without limit", async () => {
  const { engine, cluster } = open(fakeCluster({ objects: [service("db")] }))
  const model = Object.assign(new V1Service(), service("db"))
  let value = Value.from(model, (live) => live.spec.ports[0].port)
  for (let depth = 0; depth < 10_000; depth++)
    value = Value.map(Value.all([value, value]), ([left]) => left + 1)
  await engine.run(
    Plan.make("plan", [
      Task.apply(
        "t",
        Value.map(value, (n) => [configMap(`n${n}`)]),
      ),
    ]),
  )
  expect(cluster.get(configMap("n10080"))).toBeDefined()
})

it("keeps a Secret's values and a task's rights out of the revision", async () => {
  const { engine } = open()
  const revisionWith = async (password, rights) => {
    const options = { restartOn: [secret("users", { password })], rights }
    const plan = Plan.make("plan", [Task.apply("web", [deployment("web")], options)])
    return (await engine.reconcile(plan, { set: "app" })).status.revision
  }
  expect(await revisionWith("one")).toBe(await revisionWith("two", { rules: [] }))
})

it("draws an edge for each thing that a task reads", () => {
  const id = Task.compute("id", () => 1, { input: widgets })
  const chart = Plan.toMermaid(
    Plan.make("plan", [
      Task.apply("a", [configMap("a")]),
      Task.apply("b", copyOf("a", "b")),
      id,
      Task.apply(
        "web",
        Value.map(Value.resultOf(id), () => [deployment("web")]),
        {
          restartOn: [configMap("b"), secret("users", {})],
        },
      ),
    ]),
  )
  expect(chart.split("\n").filter((line) => /-\.->|\(\[/.test(line))).toEqual([
    '  n5(["the kind Widget (example.com/v1)"])',
    '  n6(["Secret users"])',
    '  n1 -.->|"ConfigMap a"| n2',
    "  n5 -.-> n3",
    '  n3 -.->|"result"| n4',
    '  n2 -.->|"ConfigMap b"| n4',
    "  n6 -.-> n4",
  ])
})

describe("derived rights", () => {
  const source = Value.from(configMap("source"), (live) => live.data)
  const rightsTo = async (task, resource) => {
    const rbac = await open().engine.rbac(Plan.make("plan", [task]), { byName: true, wait: false })
    const has = (rule) => rule.resources.includes(resource) && rule.verbs.includes("create")
    const names = (rules) => rules.filter(has).flatMap((rule) => rule.resourceNames ?? "any")
    return {
      here: names(rbac.rules.default ?? []),
      everywhere: names(rbac.clusterRules),
      undeclared: rbac.undeclaredTasks,
    }
  }
  const making = (make, options?) => Task.apply("t", Value.map(source, make), options)

  it.each([
    ["a fixed name", ({ k }) => [service("a", { externalName: k.split(".")[0] })], ["a"]],
    [
      "a decoded text",
      (data) => [service("a", { type: Buffer.from(data, "base64").toString() })],
      ["a"],
    ],
    ["a name from the value", ({ k }) => [service(`db-${k}`)], ["any"]],
    ["one object for each item", (data) => Object.keys(data).map((it) => service(it)), ["any"]],
    ["as many as a number says", ({ n }) => Array.from({ length: n }, () => service("a")), ["a"]],
    ["the branch for a false value", (data) => (data ? [] : [service("a")]), ["any"]],
  ])("cover %s", async (_, make, here) => {
    expect(await rightsTo(making(make), "services")).toEqual({
      here,
      everywhere: [],
      undeclared: [],
    })
  })

  it("cover the objects that a select makes itself", async () => {
    const made = Value.from(configMap("source"), ({ data }) => [
      service("a", { externalName: data.k }),
    ])
    expect(await rightsTo(Task.apply("t", made), "services")).toMatchObject({
      here: ["a"],
      undeclared: [],
    })
  })

  it("hold everywhere if the namespace comes from the value", async () => {
    const make = ({ k }) => [{ ...service("a"), metadata: { name: "a", namespace: k } }]
    expect(await rightsTo(making(make), "services")).toMatchObject({ everywhere: ["a"] })
  })

  it("name a task whose objects do not show, until it states them", async () => {
    const make = ({ k }) => (k === "public" ? [service("a")] : [])
    expect(await rightsTo(making(make), "services")).toMatchObject({ here: [], undeclared: ["t"] })
    const rights = { applies: [service("a")] }
    for (const task of [making(make, { rights }), Task.custom("t", () => {}, { rights })])
      expect(await rightsTo(task, "services")).toMatchObject({ here: ["a"], undeclared: [] })
  })

  it("cover a list of fixed objects and values, and name it if a value does not show", async () => {
    const listing = (make) => Task.apply("t", [service("a"), Value.map(source, make)])
    expect(
      await rightsTo(
        listing(() => service("b")),
        "services",
      ),
    ).toMatchObject({ here: ["a", "b"], undeclared: [] })
    const parsing = listing(({ k }) => JSON.parse(k))
    expect(await rightsTo(parsing, "services")).toMatchObject({ here: ["a"], undeclared: ["t"] })
  })

  it("include the rules that a custom task states", async () => {
    const rules = [{ apiGroups: [""], resources: ["pods/exec"], verbs: ["create"] }]
    const task = Task.custom("t", () => {}, { rights: { rules } })
    expect(await rightsTo(task, "pods/exec")).toEqual({
      here: ["any"],
      everywhere: [],
      undeclared: [],
    })
  })
})
