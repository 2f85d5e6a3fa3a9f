import { describe, expect, it } from "vitest"
import { Controller } from "kubeplan/controller"
import { app, object, scene } from "./support.ts"

const LEASE = {
  apiVersion: "coordination.k8s.io/v1",
  kind: "Lease",
  metadata: { name: "apps", namespace: "system" },
}
const MICRO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$/

function election(definition = {}) {
  const made = scene(definition, { objects: [object("Namespace", "system"), app()] })
  return {
    ...made,
    stand: (identity) => made.start({ leaderElection: { namespace: "system", identity } }),
    lease: () => made.cluster.get(LEASE).spec,
    leads: (running) => running.health().controllers[0].isLeader,
  }
}

describe("leader election", () => {
  it("lets one replica work, on a Lease as client-go writes it", async () => {
    let passes = 0
    const { cluster, stand, lease, leads, requestsDuring } = election({
      reconcile: () => {
        passes++
      },
    })
    const replicas = await Promise.all([stand(), stand()])
    const requests = await requestsDuring("1 minute")
    expect([replicas.filter(leads).length, passes]).toEqual([1, 1])
    expect(replicas.map((it) => it.health().isReady)).toEqual([true, true])
    expect(lease()).toEqual({
      holderIdentity: expect.stringMatching(/_[0-9a-f]{12}$/),
      leaseDurationSeconds: 15,
      leaseTransitions: 0,
      acquireTime: expect.stringMatching(MICRO_TIME),
      renewTime: expect.stringMatching(MICRO_TIME),
    })
    expect(cluster.now() - Date.parse(lease().renewTime)).toBeLessThanOrEqual(2000)
    expect(new Set(requests.map(({ kind }) => kind))).toEqual(new Set(["Lease"]))
    expect(requests.filter(({ verb }) => verb === "update")).toHaveLength(30)
  })

  it("gives each shard a Lease of its own, and the right to it", async () => {
    const owners = ["a", "b"].map((shard) => app(shard, {}, { labels: { shard } }))
    const { cluster, controller, start, ready, names } = scene({}, { objects: owners })
    for (const shard of ["a", "b"]) {
      const leaderElection = { shard }
      const { objects } = await Controller.rbac(controller, {
        cluster,
        specs: [{}],
        leaderElection,
        name: shard,
        subject: { kind: "User", name: shard },
      })
      for (const it of objects) cluster.apply(it)
      await start({ cluster: cluster.as(shard), labelSelector: `shard=${shard}`, leaderElection })
      await ready(shard)
    }
    await cluster.advance("1 minute")
    expect(names("Lease")).toEqual(["apps.a", "apps.b"])
    expect(cluster.requests().filter(({ status }) => status === 403)).toEqual([])
  })

  it("hands over at once after a clean stop, and the standby catches up", async () => {
    const { cluster, stand, lease, ready } = election()
    const first = await stand("a")
    const [second, third] = [await stand("b"), await stand("c")]
    await ready()
    await third.close()
    expect(lease().holderIdentity).toBe("a")
    await first.close()
    expect(lease()).toMatchObject({ holderIdentity: "", leaseDurationSeconds: 1 })
    const began = cluster.now()
    cluster.patch(app(), { spec: { value: "b" } })
    await ready()
    expect(cluster.now() - began).toBeLessThan(2500)
    expect(lease()).toMatchObject({ holderIdentity: "b", leaseTransitions: 1 })
    await second.close()
  })

  it.each(["2001-01-01T00:00:00.000000Z", "2099-01-01T00:00:00.000000Z"])(
    "waits out another's Lease by its own clock, though it says %s",
    async (renewTime) => {
      const { cluster, stand, lease, names } = election()
      cluster.create({
        ...LEASE,
        spec: { holderIdentity: "go", leaseDurationSeconds: 40, renewTime, leaseTransitions: 4 },
      })
      await stand("a")
      await cluster.advance("30 seconds")
      cluster.patch(LEASE, { spec: { renewTime: renewTime.replace(".0", ".1") } })
      await cluster.advance("39 seconds")
      expect([lease().holderIdentity, names("ConfigMap")]).toEqual(["go", []])
      await cluster.advance("7 seconds")
      expect([lease().holderIdentity, lease().leaseTransitions, names("ConfigMap")]).toEqual([
        "a",
        5,
        ["shop"],
      ])
    },
  )

  it.each([503, "hang"])(
    "stops work before the Lease can run out (%s), and leads again later",
    async (as) => {
      const signals = []
      const { cluster, stand, leads } = election({
        reconcile: (_, { signal }) => (signals.push(signal), new Promise(() => {})),
      })
      const running = await stand("a")
      await cluster.advance("1 second")
      const fault = cluster.fail({ kind: "Lease", as })
      await cluster.advance("8 seconds")
      expect([leads(running), signals[0].aborted]).toEqual([true, false])
      await cluster.advance("2 seconds")
      expect([leads(running), signals[0].aborted]).toEqual([false, true])
      expect(running.health()).toMatchObject({ isLive: true, isReady: false })
      fault.clear()
      await cluster.advance("20 seconds")
      expect([leads(running), running.health().isReady, signals.length]).toEqual([true, true, 2])
    },
  )

  it("stands down when another has taken the Lease, and leaves it to them", async () => {
    const { cluster, stand, lease, leads } = election()
    const running = await stand("a")
    cluster.patch(LEASE, { spec: { holderIdentity: "go" } })
    await cluster.advance("3 seconds")
    expect(leads(running)).toBe(false)
    await running.close()
    expect(lease().holderIdentity).toBe("go")
  })

  it("goes on leading through a lost answer, an edit and a deletion of the Lease", async () => {
    let passes = 0
    const { cluster, stand, lease } = election({
      reconcile: () => {
        passes++
      },
    })
    await stand("a")
    for (const disturb of [
      () => cluster.fail({ kind: "Lease", verb: "update", times: 1, as: "response-lost" }),
      () => cluster.patch(LEASE, { metadata: { labels: { a: "b" } } }),
      () => cluster.delete(LEASE),
    ]) {
      disturb()
      await cluster.advance("15 seconds")
    }
    expect([passes, lease().holderIdentity]).toEqual([1, "a"])
  })

  it("closes while the server does not answer", async () => {
    const { cluster, stand, problems } = election()
    const running = await stand("a")
    cluster.fail({ as: "hang" })
    await running.close()
    expect(problems().map(({ message }) => message)).toContainEqual(
      expect.stringContaining("not released"),
    )
  })
})
