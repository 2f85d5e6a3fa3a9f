import { afterEach, describe, expect, it, vi } from "vitest"
import { z } from "zod"
import { Controller } from "kubeplan/controller"
import { Plan, Task } from "kubeplan/promise"
import { checkController } from "kubeplan/testing"
import { encode } from "../../packages/testing/src/simulation/cases/Case.ts"
import { bugs } from "./bugs/index.ts"
import { CONFIG_MAP, ordinals, secret } from "./bugs/objects.ts"
import { crdOf, operator } from "./bugs/Pass.ts"

const configMap = ({ name }, suffix, data = {}) => ({
  ...CONFIG_MAP,
  metadata: { name: `${name}-${suffix}` },
  data,
})
const reconciling = (spec, work) =>
  operator({ crd: crdOf(z.object(spec)), owns: [CONFIG_MAP] }, work)
const alone = { seed: 1, owners: [{ name: "one" }] }

describe("a pooled run", () => {
  it("reaches the last of many writes, and reports one crash", async () => {
    const controller = reconciling({}, async (pass) => {
      for (const ordinal of ordinals(8)) await pass.put(configMap(pass, ordinal))
      if (await pass.get(configMap(pass, "first"))) return
      await pass.create(configMap(pass, "first"))
      await pass.create(configMap(pass, "second"))
    })
    const check = checkController(controller, { ...alone, disturbances: ["crash"], numRuns: 1 })
    const { message } = await check.catch((error) => error)
    expect(message).toContain("ConfigMap default/one-second is missing")
    expect(message.match(/replica-\d+ crashes/g)).toHaveLength(1)
  })

  it("lets through the write that a failed read leads to", async () => {
    const controller = reconciling({ level: z.string() }, async (pass) => {
      const password = secret(pass.name, { ownerReferences: pass.ownerReferences })
      const isThere = await pass.get(password).catch(() => false)
      if (!isThere) await pass.cluster.apply(password)
    })
    const check = checkController(controller, { ...alone, disturbances: ["error"], numRuns: 1 })
    await expect(check).rejects.toThrow(/data.key is generated again/)
  })

  it("does not blame a controller that gives up after three errors in a row", async () => {
    let gaveUp = false
    const make = () => {
      let failures = 0
      return reconciling({}, async (pass) => {
        if (failures >= 3) return void (gaveUp = true)
        failures++
        for (const ordinal of ordinals(3)) await pass.put(configMap(pass, ordinal))
        failures = 0
      })
    }
    await checkController(make, { ...alone, disturbances: ["error"], numRuns: 1 })
    expect(gaveUp).toBe(true)
  })
})

describe("two replicas that both find a Secret missing", () => {
  const generating = (verb) =>
    Controller.make({
      name: "tokens",
      for: crdOf(z.object({})),
      plan: ({ apiVersion, kind, metadata: { name, uid } }) =>
        Plan.make("deploy", [
          Task.custom("token", async ({ cluster }) => {
            const token = secret(name, { ownerReferences: [{ apiVersion, kind, name, uid }] })
            if (!(await cluster.get(token))) await cluster[verb](token)
          }),
        ]),
    })
  const options = { ...alone, disturbances: ["replicas", "slow"], numRuns: 4 }

  it.for([1, 2, 3])("are caught if the later overwrites it, with seed %i", async (seed) => {
    const check = checkController(generating("apply"), { ...options, seed })
    await expect(check).rejects.toThrow(/data.key is generated again/)
  })

  it("pass if the later is refused", async () => {
    const { runs } = await checkController(generating("create"), { ...options, numRuns: 40 })
    expect(runs.aimed + runs.random).toBe(40)
  })
})

describe("a replica that loses the race to create a Secret", () => {
  const sharing = (readsAgain) =>
    reconciling({}, async (pass) => {
      const create = (object) =>
        pass.create(object).catch((error) => {
          if (error._tag !== "AlreadyExists") throw error
        })
      const drawn = secret(`${pass.name}-server`)
      const stored = await pass.get(drawn)
      if (!stored) await create(drawn)
      const { data, stringData } = stored ?? (readsAgain ? await pass.get(drawn) : drawn)
      await create({ ...secret(`${pass.name}-client`), data, stringData })
    })
  const options = { ...alone, disturbances: ["replicas", "slow"], numRuns: 12 }

  it("is caught if it passes on its own value", async () => {
    await expect(checkController(sharing(false), options)).rejects.toThrow(/data.key differs/)
  })

  it("passes if it reads the winner's", async () => {
    const { runs } = await checkController(sharing(true), options)
    expect(runs.aimed + runs.random).toBe(12)
  })
})

describe("a check whose processor time runs out", () => {
  afterEach(() => vi.restoreAllMocks())

  /** Time is up as soon as a request has failed. It counts the later passes over the second spec. */
  async function checkUntilError(options) {
    let isUp = false
    let passesSince = 0
    vi.spyOn(process, "cpuUsage").mockImplementation(() => ({ user: isUp ? 1e9 : 0, system: 0 }))
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {})
    const controller = reconciling({ level: z.string() }, async (pass) => {
      if (isUp && pass.spec.level === "b") passesSince++
      await pass.put(configMap(pass, "level", pass.spec)).catch((error) => {
        isUp ||= error.status === 500
        throw error
      })
    })
    const specs = [{ level: "a" }, { level: "b" }]
    const report = await checkController(controller, { ...alone, specs, ...options })
    return { ...report, passesSince, warnings: warn.mock.calls.flat() }
  }

  it("gives up the run that is under way, and says what it has not tried", async () => {
    const { runs, passesSince, warnings } = await checkUntilError({})
    expect(runs).toMatchObject({ aimed: 1, random: 0 })
    expect(passesSince).toBe(0)
    expect(warnings).toEqual([
      expect.stringMatching(
        /calm and 1 disturbed runs, before any with lostReply, error, .*numRuns/,
      ),
    ])
  })

  it("still finishes its first disturbed run", async () => {
    const { runs, passesSince, warnings } = await checkUntilError({ disturbances: ["error"] })
    expect(runs).toMatchObject({ aimed: 1, random: 0 })
    expect(passesSince).toBeGreaterThan(0)
    expect(warnings).toEqual([])
  })

  it("goes on if it was given numRuns", async () => {
    const { runs, warnings } = await checkUntilError({ numRuns: 3 })
    expect(runs.aimed + runs.random).toBe(3)
    expect(warnings).toEqual([])
  })
})

it("begins no disturbance while it waits for a slow controller's timer", async () => {
  const replay = `converges:14:${encode({
    history: [
      { do: "create", owner: 0, spec: "0" },
      { do: "delete", owner: 0 },
      { do: "create", owner: 0, spec: "0" },
    ],
    disturbances: [
      { is: "lag", step: 0, at: "start", steps: 1, caches: "others", catchUp: "byList" },
      { is: "slow", step: 1, at: "write 1", steps: 1, rival: false },
    ],
  })}`
  const report = await checkController(() => bugs.absentInCache.make(true), { replay })
  expect(report.runs.aimed).toBe(1)
})

describe("specs from a schema", () => {
  const calmly = { ...alone, disturbances: [] }

  it("change a setting behind a switch, although another field cannot change", async () => {
    const spec = {
      zone: z.string().meta({ "x-kubernetes-validations": [{ rule: "self == oldSelf" }] }),
      exporter: z.object({ enabled: z.boolean(), image: z.string() }),
    }
    const controller = reconciling(spec, async (pass) => {
      const { enabled, image } = pass.spec.exporter
      const exporter = configMap(pass, "exporter", { image })
      if (!enabled || !(await pass.get(exporter))) await pass.toggle(enabled, exporter)
    })
    await expect(checkController(controller, calmly)).rejects.toThrow(/one-exporter: data.image is/)
  })

  it("change a number by two", async () => {
    const controller = reconciling({ shards: z.int().min(1) }, async (pass) => {
      const { shards } = pass.spec
      for (const ordinal of ordinals(shards + 1))
        await pass.toggle(ordinal < shards, configMap(pass, ordinal))
    })
    await expect(checkController(controller, calmly)).rejects.toThrow(/one-2 is left over/)
  })

  it("include a bad text, which a controller may answer with a TypeError", async () => {
    const controller = reconciling({ url: z.string() }, async (pass) => {
      await pass.put(configMap(pass, "target", { host: new URL(pass.spec.url).host }))
    })
    expect((await checkController(controller, calmly)).specs).toEqual({ good: 2, bad: 1 })
  })
})
