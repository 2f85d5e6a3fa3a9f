import { Clock, Effect, Exit, Fiber } from "effect"
import { TestClock } from "effect/testing"
import { Plan, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { expect, it } from "vitest"

const HOUR = 3_600_000
const nap = Plan.run(Plan.make("nap", [Task.custom("sleep", Effect.sleep(HOUR))]), {
  timeout: 2 * HOUR,
})
const withTestClock = (effect) => Effect.provide(effect, TestClock.layer())

it("runs on the fake's time inside a TestClock, which stands still", async () => {
  const cluster = fakeCluster()
  const start = cluster.now()
  const program = Effect.andThen(Effect.provide(nap, cluster.layer), Clock.currentTimeMillis)
  expect(await Effect.runPromise(withTestClock(program))).toBe(0)
  expect(cluster.now() - start).toBe(HOUR)
})

it("has no TestClock to adjust inside the fake's layer", async () => {
  const adjusted = Effect.provide(TestClock.adjust(HOUR), fakeCluster().layer)
  expect(Exit.hasDies(await Effect.runPromiseExit(withTestClock(adjusted)))).toBe(true)
})

it("leaves the fake's time standing under a TestClock inside its layer", async () => {
  const cluster = fakeCluster()
  const start = cluster.now()
  const program = Effect.gen(function* () {
    const sleeper = yield* Effect.forkChild(Effect.sleep(HOUR))
    yield* TestClock.adjust(HOUR)
    yield* Fiber.join(sleeper)
  })
  await Effect.runPromise(Effect.provide(withTestClock(program), cluster.layer))
  expect(cluster.now()).toBe(start)
})
