import fc from "fast-check"
import { expect, it } from "vitest"
import { TimerHeap } from "./TimerHeap.ts"

it("gives what was not removed by time, and then in the order added", () => {
  const property = fc.property(
    fc.array(fc.tuple(fc.nat(9), fc.boolean()), { maxLength: 60, size: "max" }),
    (timers) => {
      const heap = new TimerHeap()
      const entries = timers.map(([due, cancelled], sequence) => ({
        due,
        cancelled,
        sequence,
        position: -1,
      }))
      for (const entry of entries) heap.add(entry)
      for (const entry of entries)
        if (entry.cancelled) expect([heap.remove(entry), heap.remove(entry)]).toEqual([true, false])
      const fired = []
      for (let next = heap.first; next; next = heap.first) if (heap.remove(next)) fired.push(next)
      expect(fired).toEqual(
        entries.filter(({ cancelled }) => !cancelled).sort((left, right) => left.due - right.due),
      )
    },
  )
  fc.assert(property, { seed: 1 })
})
