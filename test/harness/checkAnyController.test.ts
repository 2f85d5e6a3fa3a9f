import { pbkdf2 } from "node:crypto"
import { existsSync } from "node:fs"
import timerPromises, { setTimeout as sleep } from "node:timers/promises"
import { promisify } from "node:util"
import { checkAnyController, LawViolation } from "kubeplan/testing"
import { afterEach, describe, expect, it, vi } from "vitest"
import { siteCrd, withClientNode, withPeprClient } from "./foreign.ts"

// With `numRuns`, what is tried does not depend on the speed of the machine.
const options = {
  specs: [{ banner: false }, { banner: true }],
  owners: [{ name: "one" }],
  seed: 1,
  numRuns: 25,
}

async function violation(check: Promise<unknown>) {
  const error = await check.then(
    () => undefined,
    (it) => it,
  )
  expect(error).toBeInstanceOf(LawViolation)
  return error
}

const globals = () => [
  ...[setTimeout, clearTimeout, setInterval, Date, timerPromises.setTimeout, process.env],
  ...[
    [Date, "now"],
    [performance, "now"],
    [Math, "random"],
    [AbortSignal, "timeout"],
    [process, "emit"],
    [process, "exit"],
  ].map(([target, key]) => target[key]),
]
const real = globals()
afterEach(() => expect(globals().filter((it, index) => it !== real[index]).length).toBe(0))

describe.each([
  ["client-node", withClientNode],
  ["Pepr's client", withPeprClient],
])("a controller written with %s", (_, make) => {
  it("passes when it is correct", async () => {
    const { runs } = await checkAnyController(make(), options)
    expect(runs.aimed + runs.random).toBe(options.numRuns)
  })

  it("is caught when a crash between two writes loses the second", async () => {
    const error = await violation(checkAnyController(make("guardsBothByTheFirst"), options))
    expect(error.law).toBe("recovers")
    expect(error.message).toContain("Secret default/one-tls is missing")
    expect(error.message).toMatch(/creates Secret default\/one-ca .*\n *replica-1 crashes/)
  })

  it("is caught when it deletes on a stale view, and the failure replays", async () => {
    const flawed = make("trustsItsCache")
    const error = await violation(checkAnyController(flawed, options))
    expect(error.law).toBe("createsNoMore")
    expect(error.message).toContain("replica-2 deletes ConfigMap default/one-banner")
    const replaying = { ...options, replay: error.replay }
    expect((await violation(checkAnyController(flawed, replaying))).message).toBe(error.message)
    await checkAnyController(make(), replaying)
  })
})

/** A controller of a few lines. It gets `send`, which sends a request to its ConfigMaps. */
const script = (run) => ({
  for: siteCrd,
  start(context) {
    const { server } = JSON.parse(context.kubeconfig).clusters[0].cluster
    const send = async (path: string, body?: object) => {
      const response = await fetch(`${server}/api/v1/namespaces/default/configmaps${path}`, {
        headers: { "content-type": "application/json" },
        ...(body && { method: "POST", body: JSON.stringify(body) }),
      })
      return response.json()
    }
    return run({ ...context, send, create: (name: string) => send("", { metadata: { name } }) })
  },
})

const brief = { ...options, specs: [{}], laws: [], disturbances: [] }

describe("a replica", () => {
  it("lives on the fake's clock, while the test keeps the real one", async () => {
    const seen = new Set()
    const controller = script(async ({ create, send }) => {
      const [date, time] = [new Date(), performance.now()]
      clearTimeout(setTimeout(() => seen.add("a cleared timer"), 1))
      await sleep(600_000)
      await new Promise((resolve) => setTimeout(resolve, 1000))
      await promisify(pbkdf2)("a", "b", 1000, 8, "sha256")
      await create("late")
      const { metadata } = await send("/late")
      const created = Date.parse(metadata.creationTimestamp) - date.getTime()
      seen.add([created, Date.now() - date.getTime(), performance.now() - time].join())
    })
    const startedAt = Date.now()
    const invariants = {
      realTime: () => Date.now() >= startedAt && Date.now() < startedAt + 600_000,
    }
    await checkAnyController(controller, { ...brief, laws: ["invariants"], invariants })
    expect([...seen]).toEqual(["601000,601000,601000"])
  })

  it("goes no further after a crash, and leaves nothing behind", async () => {
    const late = []
    const files = []
    let aborted = 0
    const controller = script(async ({ create, send, signal }) => {
      files.push(process.env.KUBECONFIG)
      const note = (what: string) => () => signal.aborted && late.push(what)
      signal.addEventListener("abort", () => {
        aborted++
        send("").finally(note("a new request"))
        setTimeout(note("a new timer"), 1)
      })
      setInterval(note("a timer"), 20_000)
      send("?watch=true").finally(note("a watch"))
      await sleep(1000)
      await create("first").finally(note("a write"))
    })
    await checkAnyController(controller, { ...brief, disturbances: ["crash"], numRuns: 3 })
    await sleep(20)
    expect(late).toEqual([])
    expect(new Set(files).size).toBe(aborted)
    expect(files.filter(existsSync)).toEqual([])
  })

  it("does the same under one seed, however its requests race, also beside another check", async () => {
    const { setTimeout: realTimeout } = globalThis
    async function logOf(seed: number, delayOf: (index: number) => number) {
      const log = []
      const controller = script(({ create, waitFor }) =>
        Promise.all(
          ["a", "b", "c"].map(async (name, index) => {
            await waitFor(new Promise((resolve) => realTimeout(resolve, delayOf(index))))
            const { metadata } = await create(name)
            await sleep(Math.random() * 1000)
            log.push([name, metadata.resourceVersion, Date.now()])
          }),
        ),
      )
      await checkAnyController(controller, { ...brief, seed })
      return log
    }
    const [first, second, other] = await Promise.all([
      logOf(1, (index) => 5 * index),
      logOf(1, (index) => 10 - 5 * index),
      logOf(2, () => 0),
    ])
    expect(first.length).toBeGreaterThan(5)
    expect(second).toEqual(first)
    expect(other).not.toEqual(first)
  })
})

describe("the check ends with a clear error", () => {
  const savedSleep = promisify(setTimeout)
  const never = new Promise(() => {})
  const raise = () => {
    throw new RangeError("boom")
  }
  const after = (act) => async (context) => (await context.send(""), void act(context))
  const spin = () => setImmediate(() => isSpinning && spin())
  let isSpinning = true

  it.each([
    ["throws as it starts", raise, /replica-1 has stopped with RangeError: boom/],
    ["throws in a timer", () => setTimeout(raise, 5000), /RangeError: boom/],
    ["throws in a callback", after(() => setImmediate(raise)), /RangeError: boom/],
    ["leaves a rejection unhandled", after(async () => raise()), /RangeError: boom/],
    ["exits", after(() => process.exit(1)), /process.exit\(1\) was called/],
    ["never sends a request", () => never, /hangs: .* its first request/],
    ["waits for ever", after(({ waitFor }) => waitFor(never)), /hangs: .* given to waitFor/],
    ["sleeps on a real timer", after(() => savedSleep(60_000)), /hangs: .* a real timer/],
    ["spins", after(spin), /hangs: .* Immediate/],
    ["never writes", after(() => never), /changes nothing for any spec/],
    [
      "polls with no pause",
      async ({ send }) => {
        for (;;) await send("/absent")
      },
      /get ConfigMap default\/absent over 200 times with no pause/,
    ],
  ])("when the controller %s", async (_, run, message) => {
    isSpinning = true
    const check = checkAnyController(script(run), { ...brief, hangsAfter: 300 })
    const error = await violation(check.finally(() => (isSpinning = false)))
    expect(error.law).toBe("responds")
    expect(error.message).toMatch(message)
  })

  it("when it is given no controller, or the test has fake timers on", async () => {
    await expect(checkAnyController(() => {})).rejects.toThrow("it must be { for, start }")
    const notCrd = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } }
    await expect(checkAnyController({ for: notCrd, start() {} })).rejects.toThrow(
      "a is not a Custom",
    )
    vi.useFakeTimers()
    const refused = checkAnyController(withClientNode())
    vi.useRealTimers()
    await expect(refused).rejects.toThrow("the test has fake timers on")
  })
})
