import { Effect, Fiber } from "effect"
import { expect, it } from "vitest"
import { Round } from "./Round.ts"

it("asks once for those who wait at the same time, and for those who come later", async () => {
  const round = new Round()
  let asked = 0
  const share = round.share(
    "key",
    Effect.map(Effect.yieldNow, () => ++asked),
  )
  const answers = await Effect.runPromise(Effect.all([share, share], { concurrency: 2 }))
  expect([...answers, await Effect.runPromise(share)]).toEqual([1, 1, 1])
})

it("passes no failure on to the next", async () => {
  const round = new Round()
  expect(await Effect.runPromise(Effect.flip(round.share("key", Effect.fail("down"))))).toBe("down")
  expect(await Effect.runPromise(round.share("key", Effect.succeed("up")))).toBe("up")
})

it("passes no interruption on to one who waits", async () => {
  const round = new Round()
  const first = Effect.runFork(round.share("key", Effect.never))
  const second = Effect.runPromise(round.share("key", Effect.succeed("up")))
  await Effect.runPromise(Fiber.interrupt(first))
  expect(await second).toBe("up")
})
