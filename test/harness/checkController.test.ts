import { Effect } from "effect"
import fc from "fast-check"
import { Cluster } from "kubeplan"
import { Controller } from "kubeplan/controller"
import { Controller as EffectController } from "kubeplan/controller/effect"
import { Plan, Task } from "kubeplan/promise"
import { checkController, LawViolation } from "kubeplan/testing"
import { describe, expect, it, onTestFinished, vi } from "vitest"
import { appCrd, byHand, child, CONFIG_MAP, FLAWS, SECRET } from "./flawed.ts"

const failureOf = (controller, options) =>
  checkController(controller, { seed: 1, ...options }).then(
    (report) => expect.fail(`it passed: ${JSON.stringify(report)}`),
    (error) => error,
  )
const calm = { seed: 1, disturbances: [], numRuns: 1 }
const settings = (app, data) => child(app, CONFIG_MAP, "settings", { data })

describe.each(FLAWS)("$name", ({ make, options, laws, says }) => {
  it("is caught, with a short story that replays exactly", async () => {
    const violation = await failureOf(make(false), { ...options, numRuns: 300 })
    expect(violation).toBeInstanceOf(LawViolation)
    expect(laws).toContain(violation.law)
    for (const pattern of says) expect(violation.message).toMatch(pattern)
    expect(violation.message.split("\n").length).toBeLessThan(30)
    expect(violation.message).not.toMatch(/CANARY|Q0FOQVJZ/)
    const again = await failureOf(make(false), { ...options, seed: 2, replay: violation.replay })
    expect(again.message).toBe(violation.message)
    await checkController(make(true), { ...options, replay: violation.replay })
  })

  it("passes once mended", async () => {
    const { runs } = await checkController(make(true), { ...options, seed: 1, numRuns: 12 })
    expect(runs.aimed + runs.random).toBe(12)
  })
})

it("installs every listed spec, also when its time has run out", async () => {
  let user = 0
  const usage = vi.spyOn(process, "cpuUsage")
  onTestFinished(() => usage.mockRestore())
  usage.mockImplementation(() => ({ user: (user += 10_000_000), system: 0 }))
  const specs = [1, 2, 3, 4].map((replicas) => ({ replicas }))
  const idle = byHand([], async () => {})
  expect((await checkController(idle, { seed: 1, specs })).specs).toEqual({ good: 4, bad: 0 })
})

describe("a controller that does not respond", () => {
  const quick = { specs: [{}], hangsAfter: 50 }

  it.each([
    ["never ends a pass", () => new Promise(() => {}), /over App default\/one hangs/],
    [
      "polls for ever",
      async (app, { cluster }) => {
        while (await cluster.get(app));
      },
      /hangs/,
    ],
    ["always throws", () => Promise.reject(new Error("boom")), /keeps throwing Error: boom/],
  ])("%s", async (_, work, message) => {
    const violation = await failureOf(byHand([], work), quick)
    expect([violation.law, violation.message]).toEqual(["responds", expect.stringMatching(message)])
  })

  it("writes for ever within one pass", async () => {
    const spinning = byHand([], async (app, { cluster }) => {
      for (let round = 0; ; round++) await cluster.apply(settings(app, { round: `${round}` }))
    })
    expect((await failureOf(spinning, quick)).message).toMatch(/hot loop[^]*changes data.round/)
  })

  it("has a mistake that only one spec meets, in either form", async () => {
    const specs = [{ tls: { name: "a" } }, {}]
    const plan = ({ spec }) => Plan.make(spec.tls.name, [Task.prune("all", { allowEmpty: true })])
    const planned = Controller.make({ name: "planned", for: appCrd(), plan })
    for (const controller of [planned, byHand([], (app) => void plan(app))])
      expect((await failureOf(controller, { specs })).message).toMatch(/TypeError[^]*with \{\}/)
  })

  it("cannot start", async () => {
    const unknown = byHand([{ apiVersion: "example.com/v1", kind: "Missing" }], () => {})
    expect((await failureOf(unknown, quick)).message).toMatch(/has stopped with UnknownKind/)
  })

  it("is not one that awaits real work, or polls on a timer", async () => {
    const slow = byHand([CONFIG_MAP], async (app, { cluster }) => {
      await new Promise((resolve) => setTimeout(resolve, 1))
      await cluster.apply(settings(app, {}))
      return app.spec.poll
    })
    await checkController(slow, { seed: 1, specs: [{}], numRuns: 10 })
    const polling = byHand([], (app, { cluster }) =>
      cluster.apply(settings(app, {})).then(() => 1000),
    )
    await checkController(polling, { seed: 1, specs: [{}], numRuns: 3 })
  })
})

describe("a fight over a field", () => {
  const writer = (name, color) =>
    Controller.make({
      name,
      for: appCrd(),
      owns: [CONFIG_MAP],
      reconcile: async (app, { cluster }) => {
        await cluster.apply(settings(app, { color }), { force: true })
      },
    })

  it("names both controllers", async () => {
    const { message } = await failureOf([writer("red", "r"), writer("blue", "b")], { specs: [{}] })
    expect(message).toMatch(/fight over ConfigMap default\/one-settings/)
    for (const name of ["red", "blue"])
      expect(message).toContain(`${name} (for App default/one) changes data.color`)
  })

  it("names the field manager of one that the cluster has", async () => {
    const reconcile = (it, cluster) =>
      void cluster.patch(it, { data: { color: "b" } }, { fieldManager: "painter" })
    const cluster = { controllers: [{ kind: "ConfigMap", reconcile }] }
    const { message } = await failureOf(writer("red", "r"), { specs: [{}], cluster })
    expect(message).toMatch(/\(field manager "painter"\) changes data.color/)
  })
})

describe("specs", () => {
  const schema = {
    type: "object",
    required: ["code"],
    properties: {
      code: { type: "string", pattern: "^[A-Z]{2}-[0-9]+$" },
      least: { type: "integer", minimum: 3 },
      most: { type: "integer", minimum: 3 },
      labels: { type: "object", additionalProperties: { type: "string" } },
      budget: {
        type: "object",
        required: ["size"],
        properties: { on: { type: "boolean" }, size: { type: "integer" } },
      },
    },
    "x-kubernetes-validations": [
      { rule: "!has(self.least) || has(self.most) && self.least < self.most" },
    ],
  }
  const using = (pick, seen = []) =>
    byHand(
      [CONFIG_MAP],
      async (app, { cluster }) => {
        seen.push(app.spec)
        await cluster.apply(settings(app, { all: JSON.stringify(pick(app.spec)) }))
      },
      appCrd(schema),
    )

  it("come from the schema, within its rules", async () => {
    const seen = []
    const { specs } = await checkController(
      using((it) => it, seen),
      { seed: 1, numRuns: 1 },
    )
    expect(specs.good).toBeGreaterThan(3)
    expect(
      seen.every(({ code, least, most }) => /^[A-Z]{2}-\d+$/.test(code) && !(least >= most)),
    ).toBe(true)
    expect(new Set(seen.flatMap((it) => Object.keys(it.labels ?? {})))).toEqual(new Set(["a", "b"]))
    expect(seen.some(({ budget }) => budget?.on && budget.size)).toBe(true)
  })

  it("must each have an effect, on request", async () => {
    const also = ["usesEveryField"]
    const deaf = using(({ budget, ...rest }) => [rest, budget?.size])
    const violation = await failureOf(deaf, { also })
    expect(violation.message.match(/spec\.\S+ changes no object/g)).toEqual([
      "spec.budget.on changes no object",
    ])
    expect((await failureOf(deaf, { also, replay: violation.replay })).message).toBe(
      violation.message,
    )
  })

  it("shrink as their arbitrary does, and hide what ends up in a Secret", async () => {
    const specs = fc.record({
      size: fc.integer({ min: 1, max: 1000 }),
      token: fc.constant("CANARY-token"),
    })
    const leaking = byHand([SECRET], async (app, { cluster }) => {
      const metadata = app.spec.size >= 100 ? { ownerReferences: [] } : {}
      await cluster.apply(child(app, SECRET, "s", { metadata, stringData: { t: app.spec.token } }))
    })
    const violation = await failureOf(leaking, { specs, laws: ["tearsDown"] })
    expect(violation.message).toContain('with {"size":100,"token":"[redacted]"}')
    const again = await failureOf(leaking, { specs, laws: ["tearsDown"], replay: violation.replay })
    expect(again.message).toBe(violation.message)
  })

  it("are not changed against a rule of the CRD", async () => {
    const rules = [{ rule: "self >= oldSelf" }]
    const crd = appCrd({
      type: "object",
      properties: { size: { type: "integer", "x-kubernetes-validations": rules } },
    })
    const growing = byHand(
      [CONFIG_MAP],
      async (app, { cluster }) => {
        const old = await cluster.get(settings(app))
        if (Number(old?.data.size) >= app.spec.size) return
        const { resourceVersion } = old?.metadata ?? {}
        const wanted = child(app, CONFIG_MAP, "settings", {
          data: { size: `${app.spec.size}` },
          metadata: { resourceVersion },
        })
        await (old ? cluster.update(wanted) : cluster.create(wanted))
      },
      crd,
    )
    await checkController(growing, { seed: 1, specs: [{ size: 1 }, { size: 2 }], numRuns: 20 })
  })
})

describe("the options", () => {
  it("also: createsStrictly refuses a creation from an outdated spec", async () => {
    const flaw = FLAWS.find(({ name }) => name === "a delete that trusts the cache")
    const strictly = {
      ...flaw.options,
      also: ["createsStrictly"],
      disturbances: ["rewind"],
      numRuns: 100,
    }
    expect((await failureOf(flaw.make(true), strictly)).law).toBe("createsStrictly")
  })

  it("a function loses what a replica keeps in memory, and normalize hides history", async () => {
    const remembering = () => {
      const first = new Map()
      return byHand([CONFIG_MAP], async (app, { cluster }) => {
        if (!first.has(app.metadata.uid)) first.set(app.metadata.uid, app.spec.n)
        await cluster.apply(settings(app, { first: first.get(app.metadata.uid) }))
      })
    }
    const options = { specs: [{ n: "1" }, { n: "2" }], disturbances: ["crash"], numRuns: 40 }
    expect((await failureOf(remembering, { ...options, laws: ["recovers"] })).law).toBe("recovers")
    const normalize = (it) => (it.kind === "ConfigMap" ? { ...it, data: {} } : it)
    await checkController(remembering, { ...options, seed: 1, normalize })
  })

  it("take a controller in Effect, for a cluster-wide kind that crds brings", async () => {
    const controller = EffectController.make({
      name: "effectful",
      for: { apiVersion: "example.com/v1", kind: "App" },
      reconcile: (app) => Effect.asVoid(Cluster.use((it) => it.apply(settings(app, {})))),
    })
    const crds = [appCrd(undefined, "Cluster")]
    await checkController(controller, { seed: 1, specs: [{}], crds, numRuns: 10 })
    await expect(checkController(controller, calm)).rejects.toThrow(/the CRD of App must be/)
  })

  it("null counts as no options", async () => {
    const kind = { apiVersion: "example.com/v1", kind: "App" }
    const controller = Controller.make({ name: "apps", for: kind, reconcile() {} })
    await expect(checkController(controller, null)).rejects.toThrow(/the CRD of App must be/)
  })

  it.each([
    [{ specs: [] }, /specs must be/],
    [{ specs: ["text"] }, /the server refuses specs\[0\]/],
    [{ spec: [{}] }, /no option "spec"/],
    [{ also: ["everyField"] }, /also must be some of/],
    [{ disturbances: ["fire"] }, /disturbances must be some of/],
    [{ invariants: { a: true } }, /invariants must be functions/],
    [{ owners: [] }, /owners must be/],
    [{ cluster: { time: "real" } }, /cannot be given "time"/],
    [{ replay: "rests:1:abc" }, /replay must be/],
  ])("%j is refused", (options, message) =>
    expect(
      checkController(
        byHand([], () => {}),
        options,
      ),
    ).rejects.toThrow(message),
  )
})
