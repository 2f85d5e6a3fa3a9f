import { runInNewContext } from "node:vm"
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { describe, expect, it, onTestFinished } from "vitest"

const configMap = (name: string) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } })

function open() {
  const cluster = fakeCluster()
  const engine = createEngine({ cluster })
  onTestFinished(() => engine.close())
  const failureOf = (...tasks) =>
    engine.run(Plan.make("deploy", tasks), { set: "app" }).catch((error) => error)
  return { cluster, engine, failureOf }
}

const throwing = (error: unknown) => Task.custom("call", () => Promise.reject(error))

describe("the failure of a task that throws", () => {
  const [a, b] = [new Error("a is down"), new Error("b is down")]
  const cyclic = new AggregateError([a], "loop")
  cyclic.errors.push(cyclic)
  const many = Array.from({ length: 8 }, (_, index) => `e${index}`)

  it.each([
    [new AggregateError([a, b, a]), "AggregateError: a is down; b is down"],
    [new AggregateError([new AggregateError([a]), b], "no host"), "no host: a is down; b is down"],
    [new TypeError("fetch failed", { cause: new AggregateError([a]) }), "fetch failed: a is down"],
    [new AggregateError([a], "first, a is down"), "first, a is down"],
    [new AggregateError(many, "all"), "all: e0; e1; e2; e3; e4; and 3 more"],
    [cyclic, "loop: a is down"],
    [runInNewContext("new AggregateError([new Error('far')], 'realm')"), "realm: far"],
  ])("names the causes of an AggregateError: $1", async (error, detail) => {
    const failure = await open().failureOf(throwing(error))
    expect(failure.message).toBe(`task "call" failed: ${detail}`)
    expect(failure.planStatus.tasks[0].message).toContain(detail)
  })

  it("hides Secret values in those causes, from another realm too", async () => {
    const password = "correct-horse-battery"
    const secret = { ...configMap("login"), kind: "Secret", stringData: { password } }
    const cause = runInNewContext("new Error(text)", { text: `refused ${password}` })
    const failure = await open().failureOf(
      Task.apply("login", [secret]),
      throwing(new AggregateError([cause])),
    )
    expect(failure.message).toContain("refused")
    const texts = [
      failure.message,
      JSON.stringify(failure.planStatus),
      failure.cause.errors[0].stack,
    ]
    expect(texts.join()).not.toContain(password)
  })
})

describe("a record that cannot be read", () => {
  const record = { apiVersion: "v1", kind: "Secret", name: "kubeplan-set.app" }
  const sync = (...names: string[]) => [Task.apply("all", names.map(configMap)), Task.prune("rest")]

  it("gives a remedy that does what it says", async () => {
    const { cluster, failureOf } = open()
    await failureOf(...sync("wanted", "dropped"))
    cluster.patch(record, { data: { record: btoa("{") } })
    expect((await failureOf(...sync("wanted"))).message).toMatch(
      /kubeplan-set\.app.*Restore this Secret from a backup\. Or delete it and run again/,
    )
    cluster.delete(record)
    expect((await failureOf(...sync("wanted"))).status.state).toBe("Complete")
    expect(["wanted", "dropped"].map((name) => !!cluster.get(configMap(name)))).toEqual([
      true,
      true,
    ])
  })

  it("is not to be deleted when a newer release wrote it", async () => {
    const { cluster, failureOf } = open()
    await failureOf(...sync("wanted"))
    cluster.patch(record, { data: { record: btoa('{"format":99}') } })
    expect((await failureOf(...sync("wanted"))).message).toMatch(/: upgrade kubeplan$/)
  })
})
