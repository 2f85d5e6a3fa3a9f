import fc from "fast-check"
import { expect, it } from "vitest"
import { FairQueue } from "./FairQueue.ts"

it("gives every key that was added, once", () => {
  const key = fc.tuple(fc.constantFrom("", "a", "b"), fc.nat(4)).map((it) => it.join("/"))
  const step = fc.option(fc.record({ key, isUrgent: fc.boolean() }))
  const property = fc.property(fc.array(step, { maxLength: 80, size: "max" }), (steps) => {
    const [queue, held] = [new FairQueue(), new Set()]
    for (const added of [...steps, ...Array(15).fill(null)]) {
      if (added) {
        expect(queue.add(added.key, added)).toBe(!held.has(added.key))
        held.add(added.key)
      } else expect(held.size > 0).toBe(held.delete(queue.take()))
      expect(queue.size).toBe(held.size)
    }
    expect(queue.size).toBe(0)
  })
  fc.assert(property, { seed: 1 })
})

it("puts news first, without starving the rest", () => {
  const queue = new FairQueue()
  for (const key of ["a/routine", "a/0"]) queue.add(key, { isUrgent: false })
  for (let index = 0; index < 20; index++) queue.add(`a/${index}`, { isUrgent: true })
  const taken = Array.from({ length: 21 }, () => queue.take())
  expect([taken[0], taken.indexOf("a/routine")]).toEqual(["a/0", 8])
})
