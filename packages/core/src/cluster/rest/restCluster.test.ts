import { inspect } from "node:util"
import { Effect, Fiber } from "effect"
import { describe, expect, it } from "vitest"
import { eventually } from "../../../../../test/support/eventually.ts"
import { configMap, secret } from "../../../../../test/support/objects.ts"
import {
  discoveryOf,
  inTurn,
  noSuchUrl,
  ok,
  refusal,
  scriptedCluster,
} from "../../../../../test/support/scriptedCluster.ts"
import { refOf } from "../../model/object/ref.ts"
import { Warnings } from "../../model/runtime/references.ts"

const object = configMap("a")
const ref = refOf(object)
const answering = (reply, options = {}) => scriptedCluster({ routes: { "*": reply }, ...options })
const retryAfter = (status: number, seconds: number) => ({
  status,
  headers: { "retry-after": String(seconds) },
  body: "later",
})
const invalid = (...causes: Array<[string, string]>) =>
  refusal(422, "is invalid", {
    details: { causes: causes.map(([field, message]) => ({ field, message })) },
  })

describe("refusals", () => {
  const denied = 'admission webhook "x.example.com" denied the request: no'
  it.each([
    ["InvalidObject", refusal(413)],
    ["InvalidObject", refusal(500, "etcdserver: request is too large")],
    [
      "InvalidObject",
      refusal(500, "failed to convert new object (x) to proper version: quantities"),
    ],
    ["InvalidObject", invalid()],
    ["InvalidObject", invalid(["a", "field is immutable"], ["b", "Required value"])],
    ["InvalidObject", invalid(["a", 'Invalid value: "field is immutable": must be a DNS label'])],
    [
      "InvalidObject",
      invalid(["spec.immutable.n", "spec.immutable.n in body should be less than 2"]),
    ],
    ["InvalidObject", invalid(["patch", "cannot unmarshal array into field Secret.immutable"])],
    [
      "ImmutableField",
      invalid(["a", "may not change once set"], ["roleRef", "cannot change roleRef"]),
    ],
    [
      "ImmutableField",
      invalid(["spec", "updates to statefulset spec for fields other than 'x' are forbidden"]),
    ],
    ["Conflict", invalid(["metadata.uid", "field is immutable"])],
    ["Unauthorized", refusal(401)],
    ["Forbidden", refusal(403)],
    [
      "Terminating",
      refusal(405, "create not allowed while custom resource definition is terminating"),
    ],
    ["Rejected", refusal(403, 'pods "a" is forbidden: violates PodSecurity "restricted:latest"')],
    ...[400, 403, 404, 409, 422, 500].map((status) => ["Rejected", refusal(status, denied)]),
    ["Rejected", refusal(404, "other", { details: { name: "other" } })],
    ["Rejected", refusal(302)],
    [
      "Unavailable",
      refusal(500, "failed to convert new object: conversion webhook for x failed: refused"),
    ],
    ["Unavailable", refusal(500, "etcdserver: leader changed")],
    ["Unavailable", { status: 502, body: "<html>" }],
    ["Unavailable", ok("<html>")],
  ])("become %s (%#), and are not repeated", async (tag, reply) => {
    const { cluster, failure, requests } = answering(reply)
    const error = await failure(cluster.apply(object))
    expect(error._tag).toBe(tag)
    expect(error.message).toMatch(/^ConfigMap default\/a: /)
    expect(requests.filter(({ method }) => method === "PATCH")).toHaveLength(1)
  })

  it("are short, and hold no terminal escapes", async () => {
    const { cluster, failure } = answering(refusal(400, `\u001b[2J\u009b${"x".repeat(9000)}: why`))
    const { message } = await failure(cluster.apply(object))
    expect(message).toMatch(/^\P{Cc}{1,2100}: why$/u)
  })

  it("and warnings hold no value of a Secret", async () => {
    const text = ".stringData.pin: got 90817263 beside CANARY-1 (Q0FOQVJZLTE=)"
    const reply = refusal(422, text, { details: { causes: [{ message: text }] } })
    const { cluster, failure } = answering({ ...reply, warnings: [text] })
    const warnings = []
    const error = await failure(
      cluster
        .apply(secret("s", { pin: 90817263, word: "CANARY-1" }))
        .pipe(
          Effect.provideService(Warnings, (warning) => Effect.sync(() => warnings.push(warning))),
        ),
    )
    const expected =
      "Secret default/s: .stringData.pin: got [redacted] beside [redacted] ([redacted])"
    expect([error.message, ...warnings]).toEqual([expected, expected])
    expect(inspect(error, { depth: null })).not.toMatch(/9081|CANARY|Q0FO/)
  })
})

describe("an answer that is not about the object", () => {
  it.each([noSuchUrl, refusal(404, "no resource", { details: {} }), ok("<html>"), refusal(403)])(
    "never means that it is absent, or deleted (%#)",
    async (reply) => {
      const { cluster, failure } = answering(reply)
      for (const call of [cluster.get(ref), cluster.delete(ref), cluster.list(ref)]) {
        expect((await failure(call))._tag).toMatch(/^(Unavailable|Forbidden)$/)
      }
    },
  )

  it("refreshes discovery, which may say that the kind has gone", async () => {
    const { cluster, failure } = scriptedCluster({
      routes: { "/api": inTurn(discoveryOf({ v1: ["ConfigMap"] }), discoveryOf({})) },
    })
    expect(await failure(cluster.delete(ref))).toMatchObject({ _tag: "UnknownKind" })
  })
})

it("keeps all the options of a delete in its body", async () => {
  const { cluster, run, requests } = answering(ok({}))
  await run(cluster.delete(ref, { dryRun: true, uid: "u" }))
  expect(requests.at(-1).query).toBeUndefined()
  expect(requests.at(-1).body).toMatchObject({
    propagationPolicy: "Background",
    dryRun: ["All"],
    preconditions: { uid: "u" },
  })
})

it("starts a list again when its snapshot expires, and at last asks for one page", async () => {
  const page = (names: Array<string>, token?: string) =>
    ok({
      kind: "ConfigMapList",
      metadata: { continue: token },
      items: names.map((name) => ({ metadata: { name } })),
    })
  const { cluster, run } = answering(({ query }) => {
    if (query.continue) return refusal(410)
    return query.limit ? page(["stale"], "next") : page(["a", "b"])
  })
  const { items } = await run(cluster.list(ref))
  expect(items.map(refOf)).toEqual([ref, { ...ref, name: "b" }])
})

describe("retries", () => {
  it("wait as long as the server asks", async () => {
    const { cluster, run, sleeps } = answering(
      inTurn(retryAfter(429, 1), retryAfter(503, 2), ok(object)),
    )
    expect(await run(cluster.get(ref))).toEqual(object)
    expect(sleeps).toEqual([1000, 2000])
  })

  it.each([
    [refusal(429), [250, 500, 1000, 2000], undefined],
    [retryAfter(429, 4), [4000, 4000], 4000],
    [retryAfter(429, 600), [], 600_000],
  ])("are bounded (%#)", async (reply, pauses, retryAfterMs) => {
    const { cluster, failure, sleeps } = answering(reply)
    const error = await failure(cluster.apply(object))
    expect([error._tag, error.retryAfterMs, sleeps]).toEqual(["Unavailable", retryAfterMs, pauses])
  })

  it("never repeat a create that may have happened", async () => {
    const { cluster, failure, sleeps } = answering(retryAfter(504, 1))
    expect(await failure(cluster.create(object))).toMatchObject({ status: 504 })
    expect(sleeps).toEqual([])
  })
})

it("abandons a request at its deadline", async () => {
  let abandoned = false
  const { cluster, failure } = answering(
    Effect.onInterrupt(Effect.never, () => Effect.sync(() => (abandoned = true))),
    { requestTimeoutMs: 7000, watchdog: Effect.sleep },
  )
  expect((await failure(cluster.get(ref))).message).toMatch(/did not answer within 7 s/)
  expect(abandoned).toBe(true)
})

describe("the limit on requests in flight", () => {
  it("holds, falls under throttling and recovers", async () => {
    let inFlight = 0
    let isThrottling = false
    const loads = []
    const { cluster, run } = answering(
      Effect.gen(function* () {
        loads.push(++inFlight)
        for (let turn = 0; turn < 3; turn++) yield* Effect.yieldNow
        inFlight--
        return isThrottling ? retryAfter(429, 600) : ok(object)
      }),
      { concurrency: 8 },
    )
    async function finalLoad(count: number) {
      loads.length = 0
      const calls = Array(count).fill(Effect.ignore(cluster.get(ref)))
      await run(Effect.all(calls, { concurrency: "unbounded" }))
      expect(Math.max(...loads)).toBeLessThanOrEqual(8)
      return Math.max(...loads.slice(-20))
    }
    expect(await finalLoad(100)).toBe(8)
    isThrottling = true
    expect(await finalLoad(100)).toBe(1)
    isThrottling = false
    expect(await finalLoad(5000)).toBe(8)
  })

  it("gets back the turns of callers that are interrupted", async () => {
    const { cluster, run, routes, requests } = answering(Effect.never, { concurrency: 2 })
    const waiting = Effect.runFork(Effect.all(Array(9).fill(cluster.get(ref)), { concurrency: 9 }))
    await eventually(() => requests.length === 3)
    await run(Fiber.interrupt(waiting))
    routes["*"] = ok(object)
    expect(await run(cluster.get(ref))).toEqual(object)
  })
})
