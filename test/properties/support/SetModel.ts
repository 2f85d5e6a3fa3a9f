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
  type TaskSpec,
  type Variant,
} from "./plans.ts"

interface Expectation {
  /** The plans that have applied it for certain. While there is one, it must exist. */
  readonly surely: Set<string>
  /** The plans that may have, counting runs that crashed. When there is none, it must be gone. */
  readonly possibly: Set<string>
  /** The custom tasks that have ever applied it, by plan and position. */
  readonly customAppliers: Set<string>
  variants: Set<Variant>
}

/** What a set must hold after a series of runs. Only crashes and custom tasks leave any freedom. */
export class SetModel {
  readonly #slots = new Map<SlotName, Expectation>(
    SLOT_NAMES.map((slot) => [
      slot,
      { surely: new Set(), possibly: new Set(), customAppliers: new Set(), variants: new Set() },
    ]),
  )

  ran(plan: PlanSpec, { finished }: { readonly finished: boolean }): void {
    for (const [slot, expected] of this.#slots) {
      const { surely, possibly, customAppliers } = expected
      const variantIn = (task: TaskSpec) => task.objects.find(([name]) => name === slot)?.[1]
      const letGo = ({ forCertain }: { readonly forCertain: boolean }) => {
        const hasOther = (plans: Set<string>) => [...plans].some((name) => name !== plan.name)
        const mayGo = !isSpared(slot, plan)
        if (forCertain && (mayGo || hasOther(surely))) possibly.delete(plan.name)
        if (mayGo || hasOther(possibly)) surely.delete(plan.name)
      }
      const idOf = (index: number) => `${plan.name} ${index}`
      // What a custom task applies is known only once it has run.
      let isWanted = plan.tasks.some(
        (it) => !it.custom && applies(it) && variantIn(it) !== undefined,
      )
      let isLeftToToggle = false
      for (const [index, task] of plan.tasks.entries()) {
        const variant = variantIn(task)
        if (variant === undefined) continue
        if (applies(task)) {
          isWanted = true
          possibly.add(plan.name)
          if (task.custom) customAppliers.add(idOf(index))
          if (finished) surely.add(plan.name)
          // A crash may come between the two halves of a replacement.
          else if (slot === "immutable") surely.clear()
          expected.variants = new Set(finished ? [variant] : [...expected.variants, variant])
        } else if (task.does === "delete") {
          surely.clear()
          if (finished) possibly.clear()
        } else if (!isWanted) {
          // A custom task that has yet to run may still want what it applied last time.
          const mayBeHeld = plan.tasks.some(
            (it, other) =>
              it.custom &&
              customAppliers.has(idOf(other)) &&
              (plan.strategy === "serial" ? other > index : other !== index),
          )
          letGo({ forCertain: finished && !mayBeHeld })
          isLeftToToggle ||= slot === "claim" && !task.custom
        }
      }
      if (plan.prune && !isWanted) letGo({ forCertain: finished && !isLeftToToggle })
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
