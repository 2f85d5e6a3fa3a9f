import { Effect, Stream } from "effect"
import { expect, it } from "vitest"
import {
  inTurn,
  ok,
  refusal,
  scriptedCluster,
} from "../../../../../test/support/scriptedCluster.ts"
import { TransportFailure } from "../Transport.ts"

const query = { apiVersion: "v1", kind: "ConfigMap" }
const listAt = (resourceVersion: string) =>
  ok({ kind: "ConfigMapList", metadata: { resourceVersion }, items: [] })
const event = (type: string, resourceVersion: string) =>
  Stream.make({ type, object: { metadata: { name: "a", resourceVersion } } })
const reset = Stream.fail(new TransportFailure({ reason: "network", message: "reset" }))
const expired = Stream.make({ type: "ERROR", object: refusal(410).body })
const lastEvent = Stream.concat(event("DELETED", "99"), Stream.never)

/** Runs a watch over these connections, until an object is deleted or the watch fails. */
async function watchOver(connections: Array<unknown>, script = {}) {
  const { cluster, run, requests, sleeps } = scriptedCluster({
    routes: { "*": inTurn(listAt("1"), listAt("50")) },
    watch: inTurn(...connections),
    ...script,
  })
  const events = await run(
    cluster.watch(query).pipe(
      Stream.map(({ type }) => type),
      Stream.catch(({ _tag }) => Stream.make(_tag)),
      Stream.takeUntil((type) => type === "Deleted"),
      Stream.runCollect,
    ),
  )
  const versions = requests.flatMap(({ query }) => (query?.watch ? [query.resourceVersion] : []))
  return { events: events.join(" "), versions, sleeps }
}

it("goes on from the last change or bookmark when a connection ends", async () => {
  const first = Stream.concat(event("ADDED", "2"), event("BOOKMARK", "7"))
  expect(await watchOver([first, lastEvent])).toEqual({
    events: "Synced Added Deleted",
    versions: ["1", "7"],
    sleeps: [],
  })
})

it("says that it was interrupted, once, and that it has resumed", async () => {
  const first = Stream.concat(event("ADDED", "2"), reset)
  expect(await watchOver([first, refusal(503), refusal(503), lastEvent])).toMatchObject({
    events: "Synced Added Interrupted Resumed Deleted",
    versions: ["1", "2", "2", "2"],
  })
})

it.each([expired, refusal(410)])("lists again when its version has expired (%#)", async (gone) => {
  expect(await watchOver([gone, lastEvent])).toMatchObject({
    events: "Synced Interrupted Synced Deleted",
    versions: ["1", "50"],
  })
})

it("outlasts a certificate's rotation, once it has been let in", async () => {
  const untrusted = Stream.fail(new TransportFailure({ reason: "tls", message: "unknown issuer" }))
  const first = Stream.concat(event("ADDED", "2"), untrusted)
  expect((await watchOver([first, lastEvent])).events).toBe(
    "Synced Added Interrupted Resumed Deleted",
  )
})

it("leaves a connection that stays open and silent", async () => {
  const { events } = await watchOver([Stream.never, event("DELETED", "2")], {
    watchTimeoutMs: 60_000,
    requestTimeoutMs: 5000,
    watchdog: (milliseconds) =>
      milliseconds === 65_000 ? Effect.sleep(milliseconds) : Effect.never,
  })
  expect(events).toBe("Synced Interrupted Resumed Deleted")
})

it.each([Stream.empty, expired, reset])(
  "backs off from a server that ends each watch at once (%#)",
  async (end) => {
    const { sleeps } = await watchOver([...Array(10).fill(end), lastEvent])
    expect(sleeps).toHaveLength(10)
    expect(sleeps[0]).toBeLessThanOrEqual(100)
    expect(sleeps[9]).toBeGreaterThanOrEqual(2500)
    expect(sleeps[9]).toBeLessThanOrEqual(5000)
  },
)

it("waits as long as a throttling server asks", async () => {
  const throttled = { ...refusal(429), headers: { "retry-after": "8" } }
  expect((await watchOver([throttled, lastEvent])).sleeps).toEqual([8000])
})

it("outlasts a failure of the first list", async () => {
  const routes = { "*": inTurn(refusal(500), listAt("1")) }
  expect((await watchOver([lastEvent], { routes })).events).toBe("Interrupted Synced Deleted")
})

it("ends when it is refused", async () => {
  expect((await watchOver([refusal(403)])).events).toBe("Synced Forbidden")
  expect((await watchOver([refusal(401)])).events).toBe("Synced Unauthorized")
  expect((await watchOver([reset, refusal(403)])).events).toBe("Synced Interrupted Forbidden")
})

it("bears the refusals of a server that is slow to start again", async () => {
  const { events } = await watchOver([
    reset,
    refusal(401),
    ...Array(12).fill(refusal(403)),
    lastEvent,
  ])
  expect(events).toBe("Synced Interrupted Resumed Deleted")
})

it.each([reset, Stream.empty])(
  "lists again when the server comes back at an earlier version (%#)",
  async (end) => {
    const first = Stream.concat(event("ADDED", "9007199254740993"), end)
    const routes = { "*": inTurn(listAt("1"), listAt("9007199254740992")) }
    const { events, versions } = await watchOver(
      [first, Stream.concat(event("DELETED", "9007199254740993"), Stream.never)],
      {
        routes,
      },
    )
    expect(events).toMatch(/^Synced Added (Interrupted )?Synced Deleted$/)
    expect(versions).toEqual(["1", "9007199254740992"])
  },
)

it("lists again when an event or a bookmark has an earlier version", async () => {
  const first = Stream.concat(event("ADDED", "70"), event("BOOKMARK", "9"))
  expect(await watchOver([first, lastEvent])).toMatchObject({
    events: "Synced Added Interrupted Synced Deleted",
    versions: ["1", "50"],
  })
})

it("does not ask for the version after a connection that lasted its time", async () => {
  const whole = Stream.drain(Stream.fromEffect(Effect.sleep(60_000)))
  const routes = { "*": inTurn(listAt("1"), refusal(403)) }
  const { events } = await watchOver([whole, lastEvent], { routes, watchTimeoutMs: 60_000 })
  expect(events).toBe("Synced Deleted")
})
