import { expect, it } from "vitest"
import { differences, makeMask, outcomeOf } from "./mask.ts"
import { nameOf } from "./knownDifferences.ts"
import type { Json } from "./operations.ts"

function named(given: Json): string | undefined {
  const [real, fake] = [given.real, given.fake].map((answer) =>
    makeMask()(outcomeOf(given.request, answer)),
  )
  const found = differences(real, fake)
  expect(found).not.toEqual([])
  return nameOf({ history: [given.request], ...given, differences: found })
}

const patch = (type: string, body: Json) => ({
  method: "PATCH",
  path: "/api/v1/namespaces/a/things/a",
  query: { fieldManager: "two" },
  headers: { "content-type": `application/${type}+json` },
  body,
})

const refusal = (message: string, ...fields: Array<string>) => ({
  status: 422,
  body: {
    status: "Failure",
    reason: "Invalid",
    message,
    details: { causes: fields.map((field) => ({ field, reason: "FieldValueForbidden", message })) },
  },
})

it("excuses a closed connection only for its causes, and only if the fake refuses", () => {
  const panic = {
    kind: "Secret",
    request: patch("json-patch", [{ op: "test", path: "/a" }]),
    real: { status: 0, body: "closed" },
    fake: refusal("no"),
  }
  expect(named(panic)).toBe("Handler panic")
  expect(named({ ...panic, fake: { status: 201, body: {} } })).toBeUndefined()
  expect(
    named({ ...panic, request: patch("json-patch", [{ op: "test", path: "/a", value: 1 }]) }),
  ).toBeUndefined()
})

it("excuses a new owner of a list only if a quantity in it was spelt another way", () => {
  const range = (manager: string, cpu = "4") => ({
    metadata: {
      managedFields: [{ manager, operation: "Update", fieldsV1: { "f:spec": { "f:limits": {} } } }],
    },
    spec: { limits: [{ max: { cpu } }] },
  })
  const write = (cpu: string) => patch("merge-patch", { spec: range("", cpu).spec })
  const respelt = {
    kind: "LimitRange",
    request: write("4000m"),
    before: range("one"),
    real: { status: 200, body: range("two") },
    fake: { status: 200, body: range("one") },
  }
  expect(named(respelt)).toBe("Quantity in an atomic list")
  expect(named({ ...respelt, request: write("4") })).toBeUndefined()
  expect(named({ ...respelt, fake: { status: 200, body: range("three") } })).toBeUndefined()
  const [real, fake] = ["two", "one"].map((owner) => ({ status: 200, body: range(owner, "5") }))
  expect(named({ ...respelt, request: write("5000m"), real, fake })).toBeUndefined()
})

it("excuses a token without an account only if the fake finds every other fault", () => {
  const [message, token] = [
    "must not be specified when serviceAccountName is not set",
    "spec.volumes[0].projected.sources[0].serviceAccountToken",
  ]
  const pod = {
    kind: "Pod",
    request: patch("merge-patch", {}),
    real: refusal(message, token, "spec"),
  }
  expect(named({ ...pod, fake: refusal("no", "spec") })).toBe("Token without an account")
  expect(named({ ...pod, fake: { status: 200, body: { spec: {} } } })).toBeUndefined()
})

it("excuses a new version for a fraction of a second only if the second is the stored one", () => {
  const stored = (lastScheduleTime: string, resourceVersion = "1") => ({
    metadata: { resourceVersion },
    status: { lastScheduleTime },
  })
  const before = stored("2020-01-01T00:00:00Z")
  const applied = (time: string, onFake = before) =>
    nameOf({
      kind: "CronJob",
      request: patch("apply-patch", { status: { lastScheduleTime: time } }),
      before,
      beforeOnFake: before,
      real: { status: 200, body: stored("2020-01-01T00:00:00Z", "2") },
      fake: { status: 200, body: onFake },
      history: [],
      differences: [".body.metadata.resourceVersion: real 2, fake 1"],
    })
  expect(applied("2020-01-01T00:00:00.5Z")).toBe("Fraction of a second")
  expect(applied("2020-01-01T00:00:00Z")).toBeUndefined()
  expect(applied("2020-01-01T00:00:01.5Z")).toBeUndefined()
  expect(applied("2020-01-01T00:00:00.5Z", stored("2020-01-01T00:00:00Z", "3"))).toBeUndefined()
})

it("sees a refusal that the engine would take for another", () => {
  const [real, fake] = [refusal("field is immutable", "spec"), refusal("field is fixed", "spec")]
  const request = patch("merge-patch", {})
  expect(differences(outcomeOf(request, real), outcomeOf(request, fake))).toEqual([
    '.error: real "ImmutableField", fake "InvalidObject"',
  ])
})
