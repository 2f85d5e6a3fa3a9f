import { Plan, Ready, Task } from "kubeplan/promise"
import { describe, expect, it } from "vitest"
import { onFake } from "../promise/support.ts"
import { configMap, deployment, job, secret, withMetadata } from "../support/objects.ts"

async function warningsOf(objects, options = {}) {
  const warnings = []
  const { engine } = onFake({}, { onWarning: (message) => warnings.push(message) })
  await engine.run(Plan.make("plan", [Task.apply("t", objects)]), options)
  return warnings
}

describe("a policy that would be passed over", () => {
  it.each([
    [{ annotations: { "kubeplan.dev/kep": "true" } }, ['did you mean "keep"?']],
    [{ annotations: { "kubeplan.dev/createOnly": "true" } }, ['did you mean "create-only"?']],
    [{ labels: { "kubeplan.dev/keep": "true" } }, ["counts only as an annotation"]],
    [{ annotations: { "kubeplan.dev/keep": "true", "kubeplan.dev/paused": "true" } }, []],
  ])("in %j", async (metadata, expected) => {
    expect(await warningsOf([withMetadata(configMap("a"), metadata)])).toEqual(
      expected.map((it) => expect.stringContaining(it)),
    )
  })

  it.each([
    ["Deployment", true],
    ["apps/v1/Deployment", true],
    ["deployment.apps", true],
    ["Deployment.apps", false],
    ["Deployment.example.com", false],
    ["Service", false],
  ])("under the readiness key %s", async (key, warns) => {
    const warnings = await warningsOf([deployment("web")], { readiness: { [key]: Ready.exists() } })
    expect(warnings).toEqual(warns ? [expect.stringContaining('mean "Deployment.apps"?')] : [])
  })
})

describe("a readiness rule that sees a Secret", () => {
  const PASSWORD = "hunter2-correct-horse-battery"
  const login = secret("login", { password: PASSWORD })
  const textOf = ({ data }) => atob(data.password)
  const related = () => [{ apiVersion: "v1", kind: "Secret", namespace: "default", name: "login" }]

  it.each([
    ["throws", login, (live) => JSON.parse(textOf(live))],
    ["waits", login, (live) => ({ state: "InProgress", reason: textOf(live) })],
    ["fails", login, (live) => ({ state: "Failed", reason: textOf(live) })],
    [
      "relates",
      configMap("a"),
      { related, rule: (_, [it]) => ({ state: "InProgress", reason: textOf(it) }) },
    ],
  ])("does not give it away when it %s", async (_, object, ready) => {
    const { engine } = onFake({ objects: [login, configMap("a")] })
    const {
      apiVersion,
      kind,
      metadata: { name },
    } = object
    const plan = Plan.make("plan", [Task.waitFor("t", [{ apiVersion, kind, name }], { ready })])
    const error = await engine.run(plan, { timeout: "2s" }).catch((it) => it)
    expect(error.message).toMatch(/redacted|withheld/)
    expect(JSON.stringify([error.stack, String(error.cause), error.planStatus])).not.toContain(
      "hunter2",
    )
  })
})

it("an export is told all that ties it to the old object", async () => {
  const { engine, cluster } = onFake()
  const {
    apiVersion,
    kind,
    metadata: { name, uid },
  } = cluster.create(configMap("owner"))
  const exported = cluster.create(
    withMetadata(job("j"), { ownerReferences: [{ apiVersion, kind, name, uid }] }),
  )
  cluster.delete(configMap("owner"))
  await expect(engine.run(Plan.make("plan", [Task.apply("t", [exported])]))).rejects.toThrow(
    /remove metadata.uid .* metadata.ownerReferences .* spec.selector/,
  )
})
