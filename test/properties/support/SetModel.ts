import type { FakeCluster } from "kubeplan/fake"
import { expect } from "vitest"
import {
  applies,
  isSpared,
  liveIn,
  type PlanSpec,
  SLOT_NAMES,
  type SlotName,
  SLOTS,
  type Variant,
} from "./plans.ts"

interface Expectation {
  /** The plans that have applied it for certain. While there is one, it must exist. */
  readonly surely: Set<string>
  /** The plans that may have, counting runs that crashed. When there is none, it must be gone. */
  readonly possibly: Set<string>
  variants: Set<Variant>
}

/** What a set must hold after a series of runs. Without crashes it leaves no freedom at all. */
export class SetModel {
  readonly #slots = new Map<SlotName, Expectation>(
    SLOT_NAMES.map((slot) => [
      slot,
      { surely: new Set(), possibly: new Set(), variants: new Set() },
    ]),
  )

  ran(plan: PlanSpec, { finished }: { readonly finished: boolean }): void {
    for (const [slot, expected] of this.#slots) {
      const { surely, possibly } = expected
      let isWanted = false
      for (const task of plan.tasks) {
        const variant = task.objects.find(([name]) => name === slot)?.[1]
        if (variant === undefined) continue
        if (applies(task)) {
          isWanted = true
          possibly.add(plan.name)
          if (finished) surely.add(plan.name)
          // A crash may come between the two halves of a replacement.
          else if (slot === "immutable") surely.clear()
          expected.variants = new Set(finished ? [variant] : [...expected.variants, variant])
        } else if (task.does === "delete" || !isSpared(slot, plan)) {
          surely.clear()
          if (finished) possibly.clear()
        }
      }
      if (!plan.prune || isWanted) continue
      const hasOther = (plans: Set<string>) => [...plans].some((name) => name !== plan.name)
      const letsGo = !isSpared(slot, plan)
      if (finished && (letsGo || hasOther(surely))) possibly.delete(plan.name)
      if (letsGo || hasOther(possibly)) surely.delete(plan.name)
    }
  }

  /** Someone else has it now, so the model says nothing more about it. */
  lost(slot: SlotName): void {
    this.#slots.delete(slot)
  }

  /** With `onlyLosses`, leftovers and old contents pass. */
  check(fake: FakeCluster, { onlyLosses = false } = {}): void {
    for (const [slot, { surely, possibly, variants }] of this.#slots) {
      const live = liveIn(fake, slot)
      if (surely.size > 0) expect(live, `${slot} is wanted`).toBeDefined()
      if (onlyLosses) continue
      if (possibly.size === 0) expect(live, `${slot} is not wanted`).toBeUndefined()
      const { manifest, content } = SLOTS[slot]
      const allowed = [...variants].map((variant) => content(manifest(variant)))
      if (live) expect(allowed, `the content of ${slot}`).toContainEqual(content(live))
    }
  }
}
