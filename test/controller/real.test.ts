import { spawn } from "node:child_process"
import { once } from "node:events"
import { setTimeout as sleep } from "node:timers/promises"
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest"
import { z } from "zod"
import { Controller, Crd } from "kubeplan/controller"
import { createEngine, Plan, Task } from "kubeplan/promise"
import { eventually } from "../support/eventually.ts"
import { describeOnRealServer } from "../support/suites.ts"
import {
  app,
  clusterRole,
  conditionOf,
  configMap,
  object,
  planOf,
  WIDGET,
  widgetCrd,
} from "./support.ts"

const crd = Crd.fromSchema({
  group: "example.com",
  kind: "App",
  spec: z.object({ value: z.string().default("a"), widget: z.boolean().default(false) }),
  status: z.object({ source: z.string().optional() }),
})
const widget = { ...WIDGET, metadata: { name: "shop" } }
const LEASE = {
  apiVersion: "coordination.k8s.io/v1",
  kind: "Lease",
  namespace: "default",
  name: "apps",
}
const leaderElection = {
  namespace: "default",
  leaseDuration: "4s",
  renewDeadline: "3s",
  retryPeriod: 500,
}

/** By namespace, whether the owner's data was there when `finalize` looked. */
const finalized = new Map()
let passes = 0

const controller = Controller.make({
  name: "apps",
  for: crd,
  resync: 500,
  plan: ({ metadata, spec }) => {
    passes++
    return planOf(
      Task.apply("data", [
        configMap("data", { value: spec.value }),
        clusterRole(metadata.namespace),
      ]),
      Task.toggle("widget", spec.widget, [widget], { wait: false }),
      Task.prune("rest"),
    )
  },
  finalize: ({ metadata }) =>
    planOf(
      Task.apply("backup", [configMap("backup")]),
      Task.custom(
        "look",
        async ({ cluster }) =>
          void finalized.set(metadata.namespace, !!(await cluster.get(configMap("data")))),
      ),
    ),
  status: async (_, { cluster }) => {
    const source = (await cluster.get(configMap("source")))?.data.value
    return {
      source,
      conditions: source ? [{ type: "Sourced", status: true, reason: "Found" }] : [],
    }
  },
})

const CONTROL_PLANE = { controllers: ["namespace", "garbagecollector"] }

describeOnRealServer("a controller under just its derived rights", CONTROL_PLANE, (plane) => {
  let engine
  beforeAll(async () => {
    const kubeconfigPath = plane().kubeconfig
    engine = createEngine({ kubeconfigPath })
    const subject = { kind: "User", name: "limited" }
    const { objects } = await Controller.rbac(controller, {
      kubeconfigPath,
      specs: [{}],
      kinds: [widgetCrd],
      leaderElection,
      subject,
    })
    await engine.run(Plan.make("setup", [Task.apply("all", [crd, ...objects])]))
  })
  afterAll(() => engine.close())

  async function start(options = {}) {
    const running = await Controller.start(controller, {
      kubeconfigPath: plane().kubeconfigs.limited,
      logger() {},
      ...options,
    })
    onTestFinished(() => running.close())
    return running
  }

  function tenant(namespace) {
    const here = { namespace }
    const owner = app("shop", {}, here)
    const get = (it) => engine.cluster.get(it)
    const reaches = (type, status = "True") =>
      eventually(async () => {
        const live = await get(owner)
        const condition = conditionOf(live, type)
        return (
          condition?.status === status &&
          condition.observedGeneration === live.metadata.generation &&
          condition
        )
      })
    return {
      owner,
      get,
      reaches,
      data: configMap("data", {}, here),
      set: (spec) => engine.cluster.apply(app("shop", spec, here)),
      gone: (it = owner) => eventually(async () => !(await get(it))),
      create: () =>
        engine.cluster
          .apply(object("Namespace", namespace))
          .then(() => engine.cluster.apply(owner)),
    }
  }

  const ofOperator = () =>
    plane()
      .auditLog()
      .filter(({ user }) => user.username === "limited")

  it("converges, repairs, follows what it reads, and is then idle but for its Lease", async () => {
    await start({ leaderElection })
    const { owner, data, get, create, reaches } = tenant("idle")
    await create()
    await reaches("Ready")
    await engine.cluster.delete(data)
    await eventually(async () => !!(await get(data)))
    await engine.cluster.apply(configMap("source", { value: "here" }, { namespace: "idle" }))
    await reaches("Sourced")
    expect((await get(owner)).status.source).toBe("here")

    await eventually(async () => {
      const [logged, passed] = [ofOperator().length, passes]
      await eventually(() => passes > passed + 5)
      const resources = ofOperator()
        .slice(logged)
        .map(({ verb, objectRef }) => `${verb} ${objectRef?.resource}`)
      expect(new Set(resources)).toEqual(new Set(["update leases"]))
    })
    await engine.cluster.delete(configMap("source", {}, { namespace: "idle" }))
    await eventually(async () => !conditionOf(await get(owner), "Sourced"))
  })

  it("refuses a foreign object with an Event, and notices a kind that comes later", async () => {
    await start()
    const { owner, data, get, set, reaches } = tenant("late")
    for (const it of [object("Namespace", "late"), data]) await engine.cluster.apply(it)
    await set({ widget: true })
    expect((await reaches("Stalled")).reason).toBe("OwnedByOther")
    expect(await plane().kubectl(["describe", "app", "shop", "-n", "late"])).toMatch(
      /Warning +OwnedByOther .* apps +data: ConfigMap late\/data/,
    )
    await engine.cluster.delete(data)
    await eventually(async () => conditionOf(await get(owner), "Ready").reason === "UnknownKind")
    await engine.cluster.apply(widgetCrd)
    await reaches("Ready")
  })

  it.each([
    ["while it runs", "up"],
    ["while it is down", "down"],
  ])("ends owners that are deleted %s", async (_, mode) => {
    const first = await start()
    const ways = ["background", "foreground", "orphan", "namespace"]
    const tenants = ways.map((way) => tenant(`${mode}-${way}`))
    await Promise.all(tenants.map((it) => it.create().then(() => it.reaches("Ready"))))
    const [background, foreground, orphan, evicted] = tenants
    // The collector learns of a new kind only every 30 seconds.
    const canary = await engine.cluster.create(
      app(
        "canary",
        {},
        { namespace: `${mode}-background`, annotations: { "kubeplan.dev/paused": "true" } },
      ),
    )
    await engine.cluster.delete(canary, { propagation: "Orphan" })
    await background.gone(canary)

    if (mode === "down") await first.close()
    await engine.cluster.delete(background.owner)
    await engine.cluster.delete(foreground.owner, { propagation: "Foreground" })
    await engine.cluster.delete(orphan.owner, { propagation: "Orphan" })
    await engine.cluster.delete(object("Namespace", `${mode}-namespace`))
    if (mode === "down") {
      await evicted.gone(evicted.data)
      await eventually(
        async () => !(await orphan.get(orphan.owner)).metadata.finalizers.includes("orphan"),
      )
      await start()
    }
    await Promise.all(tenants.map((it) => it.gone()))
    await evicted.gone(object("Namespace", `${mode}-namespace`))
    const left = await Promise.all(
      tenants.map(async ({ get, data, owner }) => [
        !!(await get(data)),
        !!(await get(clusterRole(owner.metadata.namespace))),
      ]),
    )
    expect(left).toEqual([
      [false, false],
      [false, false],
      [true, true],
      [false, false],
    ])
    expect(ways.map((way) => finalized.get(`${mode}-${way}`))).toEqual([
      true,
      expect.any(Boolean),
      true,
      undefined,
    ])
  })

  it("has been refused nothing, except by Namespaces that were being deleted", () => {
    const refused = ofOperator().filter(({ responseStatus }) => responseStatus?.code === 403)
    expect(ofOperator().length).toBeGreaterThan(200)
    expect(
      refused.filter(({ responseStatus }) => !responseStatus.message.includes("being terminated")),
    ).toEqual([])
  })

  it("shares its Lease with client-go", async () => {
    const ours = await start({
      leaderElection: {
        ...leaderElection,
        identity: "ours",
        leaseDuration: "15s",
        renewDeadline: "10s",
      },
    })
    const holder = async () => (await engine.cluster.get(LEASE)).spec.holderIdentity
    const flags = [
      `--kubeconfig=${plane().kubeconfigs.audited}`,
      "--secure-port=0",
      "--controllers=ttl",
      "--leader-elect-retry-period=200ms",
      "--leader-elect-resource-namespace=default",
      "--leader-elect-resource-name=apps",
    ]
    const rival = spawn(plane().binaries.controllerManager, flags, { stdio: "ignore" })
    onTestFinished(() => (rival.kill("SIGKILL") ? once(rival, "exit") : undefined))
    const tries = () =>
      plane()
        .auditLog()
        .filter(
          ({ user, objectRef }) => user.username === "audited" && objectRef?.resource === "leases",
        )
    await eventually(() => tries().length > 5)
    expect(await holder()).toBe("ours")
    await ours.close()
    await eventually(async () => !["", "ours"].includes(await holder()))
    const standby = await start({ leaderElection })
    await sleep(1500)
    expect(standby.health()).toMatchObject({ isReady: true, controllers: [{ isLeader: false }] })
  })
})
