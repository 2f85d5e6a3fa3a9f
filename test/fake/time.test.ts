import { setTimeout as realPause } from "node:timers/promises"
import { Effect, Random } from "effect"
import { Plan, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import { Entropy, Watchdog } from "#core"
import { runCommand } from "../support/command.ts"
import { configMap, deployment, job, service } from "../support/objects.ts"
import { CONFIG_MAPS, connect } from "./connect.ts"

const run = (cluster, tasks, options?) =>
  Effect.runPromise(
    Plan.run(Plan.make("deploy", tasks), options).pipe(Effect.provide(cluster.layer)),
  )
const deadline = (milliseconds) => Effect.withFiber((fiber) => fiber.getRef(Watchdog)(milliseconds))

describe("virtual time", () => {
  it("wakes sleepers in order, and only when all else is idle", async () => {
    const cluster = fakeCluster()
    const start = cluster.now()
    const woke = []
    const note = (name) => Effect.sync(() => woke.push([name, cluster.now() - start]))
    const busy = Effect.forEach(Array.from({ length: 500 }), () => Effect.yieldNow)
    const sleepers = [3_600_000, 5, 1000].map((time) => Effect.delay(note(time), time))
    await connect(cluster).runtime.runPromise(
      Effect.all([...sleepers, Effect.andThen(busy, note("busy"))], { concurrency: "unbounded" }),
    )
    expect(woke).toEqual([
      ["busy", 0],
      [5, 5],
      [1000, 1000],
      [3_600_000, 3_600_000],
    ])
  })

  it("does not jump to a deadline during real work, but fires one that it passes", async () => {
    const { runtime } = connect(fakeCluster())
    const within = (work) =>
      runtime.runPromise(
        Effect.raceFirst(Effect.as(work, "done"), Effect.as(deadline(1000), "late")),
      )
    expect(await within(Effect.promise(() => realPause(30)))).toBe("done")
    expect(await within(Effect.sleep("1 hour"))).toBe("late")
  })

  it("stands still under an open watch, which outlives hours of it", async () => {
    const cluster = fakeCluster()
    const client = connect(cluster)
    const seen = client.watch(CONFIG_MAPS)
    await cluster.advance(0)
    const before = [cluster.now(), cluster.requests().length]
    await realPause(50)
    expect([cluster.now(), cluster.requests().length]).toEqual(before)
    await cluster.advance("2 hours")
    cluster.apply(configMap("a"))
    await cluster.advance(0)
    expect(seen).toEqual(["Synced", "Added a"])
    await client.close()
  })

  it("slows an endless loop down to real time", async () => {
    const cluster = fakeCluster()
    const client = connect(cluster)
    let rounds = 0
    await new Promise((resolve) => {
      client.runtime.runFork(
        Effect.forever(
          Effect.delay(
            Effect.sync(() => ++rounds === 10_000 && resolve(0)),
            "1 hour",
          ),
        ),
      )
    })
    await realPause(50)
    expect(rounds).toBe(10_000)
    await client.close()
  })

  it("gives the same run for the same seed, and another for another", async () => {
    async function history(seed) {
      const cluster = fakeCluster({ seed, workloads: { readyAfter: "1 minute" } })
      cluster.fail({ as: [500, "response-lost", { latency: 300 }], probability: 0.2 })
      await run(cluster, [Task.apply("all", [configMap("a"), service("s"), deployment("d")])], {
        set: "app",
      })
      const drawn = await connect(cluster).runtime.runPromise(
        Effect.all([
          Random.next,
          Effect.withFiber((fiber) => Effect.succeed(fiber.getRef(Entropy)(8))),
        ]),
      )
      return [cluster.snapshot(), cluster.requests(), drawn]
    }
    const [first, other] = [await history(1), await history(2)]
    expect(await history(1)).toEqual(first)
    for (const [index, part] of first.entries()) expect(other[index]).not.toEqual(part)
  })

  it("keeps no process alive, on either clock", async () => {
    const script = `
      import { fakeCluster } from "kubeplan/fake"
      import { connect, CONFIG_MAPS } from "./test/fake/connect.ts"
      import { deployment } from "./test/support/objects.ts"
      for (const time of ["virtual", "real"]) {
        const cluster = fakeCluster({ time, workloads: { readyAfter: "1 hour" }, objects: [deployment("d")] })
        connect(cluster).watch(CONFIG_MAPS)
        await cluster.until(() => cluster.requests({ verb: "watch" }).length)
      }
      console.log("end")`
    const result = await runCommand(process.execPath, ["--import", "tsx", "--input-type=module"], {
      input: script,
    })
    expect(result).toMatchObject({ exitCode: 0, stdout: "end\n" })
  })
})

describe("a run", () => {
  it("sees a ten-minute rollout through with no help", async () => {
    const cluster = fakeCluster({ workloads: { readyAfter: "10 minutes" } })
    const start = cluster.now()
    await run(cluster, [Task.apply("server", [deployment("d")])], { timeout: "1 hour" })
    expect((cluster.now() - start) / 60_000).toBeCloseTo(10, 1)
  })

  it("times out on a workload that never gets ready", async () => {
    const cluster = fakeCluster({ workloads: "never" })
    const start = cluster.now()
    await expect(
      run(cluster, [Task.apply("server", [deployment("d")])], { timeout: "5 minutes" }),
    ).rejects.toThrow(/0 of 1 pods/)
    expect((cluster.now() - start) / 60_000).toBeCloseTo(5, 1)
  })

  it("waits for a test that drives its workloads by hand", async () => {
    const cluster = fakeCluster({ workloads: "manual" })
    const running = run(
      cluster,
      [Task.apply("migrate", [job("j")]), Task.apply("server", [deployment("d")])],
      { timeout: "1 hour" },
    )
    await cluster.until(() => cluster.get(job("j")))
    await realPause(100)
    await cluster.advance("1 minute")
    expect([cluster.get(job("j"))?.status, cluster.get(deployment("d"))]).toEqual([{}, undefined])
    cluster.markReady(job("j"))
    cluster.markFailed(await cluster.until(() => cluster.get(deployment("d"))), "no such image")
    await expect(running).rejects.toThrow(/no such image/)
  })
})

describe("real time", () => {
  it("follows the wall clock, and can still be advanced", async () => {
    const cluster = fakeCluster({
      time: "real",
      workloads: ({ metadata }) => ({ readyAfter: metadata.name === "quick" ? 20 : "1 hour" }),
    })
    const readyOf = (name) => cluster.get(deployment(name))?.status.readyReplicas
    const start = Date.now()
    cluster.apply(deployment("quick"))
    cluster.apply(deployment("slow"))
    await cluster.until(() => readyOf("quick"))
    expect(cluster.now()).toBeGreaterThanOrEqual(start + 20)
    expect(cluster.now()).toBeLessThanOrEqual(Date.now())
    expect(readyOf("slow")).toBeUndefined()
    await cluster.advance("1 hour")
    expect(readyOf("slow")).toBe(1)
  })
})
