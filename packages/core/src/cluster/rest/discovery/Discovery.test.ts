import { Deferred, Effect, Fiber } from "effect"
import { describe, expect, it } from "vitest"
import { eventually } from "../../../../../../test/support/eventually.ts"
import {
  discoveryOf,
  inTurn,
  noSuchUrl,
  ok,
  refusal,
  scriptedCluster,
} from "../../../../../../test/support/scriptedCluster.ts"
import { persistenceOf } from "../../../model/errors/classify.ts"
import { TransportFailure } from "../../Transport.ts"

const widget = { apiVersion: "example.com/v1", kind: "Widget" }
const installed = discoveryOf({ "example.com/v1": ["Widget"] })
const absent = discoveryOf({})
const elsewhere = discoveryOf({ "example.com/v2": ["Widget"] })
const versionDocument = (...kinds: Array<string>) =>
  ok({
    kind: "APIResourceList",
    resources: kinds.flatMap((kind) => [
      { name: "widgets/status", kind, namespaced: true },
      { name: "widgets", kind, namespaced: true },
    ]),
  })

async function answerOf(routes) {
  const { cluster, run } = scriptedCluster({ routes })
  const result = await run(Effect.result(cluster.resolve(widget)))
  return result._tag === "Success" ? result.success._tag : result.failure.message
}

describe("absence", () => {
  it("is checked in three steps, and anew each time", async () => {
    const { cluster, run, paths, requests, routes } = scriptedCluster()
    expect(paths()).toEqual([])
    expect(await run(cluster.resolve(widget))).toEqual({ _tag: "NotInstalled" })
    const steps = ["/readyz", "/apis", "/apis/example.com/v1"]
    expect(paths().slice(-3)).toEqual(steps)
    requests.length = 0
    await run(cluster.resolve(widget))
    expect(paths()).toEqual(steps)
    routes["/apis"] = installed
    expect(await run(cluster.resolve(widget))).toMatchObject({ _tag: "Served" })
  })

  const reset = Effect.fail(new TransportFailure({ reason: "network", message: "reset" }))
  it.each([
    [{ "/readyz": refusal(500) }, /not ready/],
    [{ "/readyz": refusal(500), "/apis": elsewhere }, /not ready/],
    [{ "/readyz": refusal(429) }, /readyz answered 429/],
    [{ "/readyz": reset }, /reset/],
    [{ "/apis": refusal(401, "who?") }, /401: who\?/],
    [{ "/apis": refusal(403) }, /403/],
    [{ "/apis": refusal(503) }, /503/],
    [{ "/apis": noSuchUrl }, /404/],
    [{ "/apis": ok("<html>log in</html>") }, /not answer with a discovery document/],
    [{ "/apis": discoveryOf({ "example.com/v1": "stale" }) }, /cannot reach/],
    [{ "/apis": discoveryOf({ "example.com/v2": ["Widget"], "example.com/v3": "stale" }) }, /v3/],
    [{ "/apis/example.com/v1": refusal(503) }, /503/],
    [{ "/apis/example.com/v1": refusal(403) }, /403/],
    [{ "/apis/example.com/v1": ok({}) }, /not answer with a discovery document/],
  ])("is never concluded from an outage (%#)", async (routes, cause) => {
    const answer = await answerOf(routes)
    expect(answer).toMatch(/could not find out/)
    expect(answer).toMatch(cause)
  })

  const failing = (reason) => Effect.fail(new TransportFailure({ reason, message: reason }))
  it.each([
    ...[302, 400, 401, 403, 404].map((status) => ["blocked", refusal(status)]),
    ...[408, 429, 500, 503].map((status) => ["transient", refusal(status)]),
    ["blocked", failing("tls")],
    ["blocked", failing("credentials")],
    ["transient", failing("network")],
  ])("is unknown, and %s, when discovery fails (%#)", async (persistence, reply) => {
    const { cluster, failure } = scriptedCluster({ routes: { "/apis": reply } })
    for (const call of [cluster.resolve(widget), cluster.delete({ ...widget, name: "w" })]) {
      const error = await failure(call)
      expect([error._tag, persistenceOf(error)]).toEqual(["DiscoveryUnavailable", persistence])
    }
  })

  it("bears the refusals of a server that has just come back, for a while", async () => {
    const routes = { "/apis": inTurn(reset, refusal(403)) }
    const { cluster, failure } = scriptedCluster({ routes })
    const after = async (ms) =>
      persistenceOf(await failure(Effect.delay(cluster.resolve(widget), ms)))
    expect([await after(0), await after(20_000), await after(20_000)]).toEqual([
      "transient",
      "transient",
      "blocked",
    ])
  })

  it("is not held up by another group that is broken", async () => {
    expect(await answerOf({ "/apis": discoveryOf({ "other.io/v1": "stale" }) })).toBe(
      "NotInstalled",
    )
  })

  it("yields to a version's own document, which can be ahead", async () => {
    expect(await answerOf({ "/apis/example.com/v1": versionDocument("Widget") })).toBe("Served")
  })

  it("does not keep a server that is unready from serving a kind", async () => {
    const routes = { "/readyz": refusal(500), "/apis": inTurn(absent, installed) }
    expect(await answerOf(routes)).toBe("Served")
  })

  it.each([refusal(403), noSuchUrl, ok("<html>")])(
    "is confirmed after a pause where /readyz is hidden (%#)",
    async (hidden) => {
      const { cluster, run, sleeps, routes } = scriptedCluster({ routes: { "/readyz": hidden } })
      expect(await run(cluster.resolve(widget))).toEqual({ _tag: "NotInstalled" })
      expect(sleeps).toEqual([3000])
      routes["/apis"] = () => (sleeps.length === 2 ? installed : absent)
      expect(await run(cluster.resolve(widget))).toMatchObject({ _tag: "Served" })
    },
  )

  it("is doubted when the server may have restarted since it was ready", async () => {
    const routes = {
      "/readyz": inTurn(ok("ok"), refusal(500)),
      "/apis/example.com/v1": Effect.delay(Effect.succeed(noSuchUrl), 2000),
    }
    expect(await answerOf(routes)).toMatch(/not ready/)
  })

  it("never puts a malformed version in a URL", async () => {
    const { cluster, run, paths } = scriptedCluster({ routes: { "/apis": installed } })
    for (const apiVersion of ["example.com/v1/widgets", "example.com/", "example.com/..", "/v1"]) {
      expect((await run(cluster.resolve({ ...widget, apiVersion })))._tag).not.toBe("Served")
    }
    expect(new Set(paths())).toEqual(new Set(["/apis", "/readyz"]))
  })
})

describe("lookups", () => {
  it("are shared, cached on a hit, and revalidated when fresh", async () => {
    const tagged = { ...installed, headers: { etag: '"1"' } }
    const routes = { "/apis": inTurn(tagged, { status: 304, body: "" }) }
    const { cluster, run, requests } = scriptedCluster({ routes })
    await run(Effect.all(Array(50).fill(cluster.resolve(widget)), { concurrency: "unbounded" }))
    await run(cluster.resolve(widget))
    expect(requests).toHaveLength(1)
    expect(await run(cluster.resolve(widget, { fresh: true }))).toMatchObject({ _tag: "Served" })
    expect(requests[1].headers["if-none-match"]).toBe('"1"')
  })

  it("that began before the caller asked are not fresh", async () => {
    const gate = Deferred.makeUnsafe()
    const routes = { "/apis": inTurn(Effect.as(Deferred.await(gate), installed), absent) }
    const { cluster, run, requests } = scriptedCluster({ routes })
    const early = run(cluster.resolve(widget))
    await eventually(() => requests.length === 1)
    const late = run(cluster.resolve(widget, { fresh: true }))
    await run(Deferred.succeed(gate, undefined))
    expect([(await early)._tag, (await late)._tag]).toEqual(["Served", "NotInstalled"])
  })

  it("outlive the caller that started them, but not their last caller", async () => {
    let abandoned = 0
    const hang = Effect.onInterrupt(Effect.never, () => Effect.sync(() => abandoned++))
    const { cluster, run, requests } = scriptedCluster({
      routes: { "/apis": inTurn(hang, installed) },
    })
    const [first, second] = [1, 2].map(() => Effect.runFork(cluster.resolve(widget)))
    await eventually(() => requests.length === 1)
    await run(Fiber.interrupt(first))
    expect([abandoned, second.pollUnsafe()]).toEqual([0, undefined])
    await run(Fiber.interrupt(second))
    expect(abandoned).toBe(1)
    expect(await run(cluster.resolve(widget))).toMatchObject({ _tag: "Served" })
  })
})

describe("legacy discovery", () => {
  const groups = [["example.com/v2", "example.com/v1"], ["broken.io/v1"]].map((versions) => ({
    versions: versions.map((groupVersion) => ({ groupVersion })),
  }))
  const routes = {
    "/apis": ok({ kind: "APIGroupList", groups }),
    "/apis/example.com/v1": versionDocument(),
    "/apis/example.com/v2": versionDocument("Widget"),
  }

  it("reads only the group in question", async () => {
    const { cluster, run, paths } = scriptedCluster({ routes })
    expect(await run(cluster.resolve(widget))).toEqual({
      _tag: "OtherVersions",
      served: [
        { apiVersion: "example.com/v2", kind: "Widget", plural: "widgets", namespaced: true },
      ],
    })
    expect(paths().join()).not.toMatch(/broken/)
  })

  it("cannot tell when another version of the group fails", async () => {
    expect(await answerOf({ ...routes, "/apis/example.com/v2": refusal(503) })).toMatch(
      /v2 answered 503/,
    )
  })
})
