import fc from "fast-check"
import { Plan, Task } from "kubeplan"
import type { FakeCluster } from "kubeplan/fake"
import { expect } from "vitest"
import { withMetadata } from "../../support/objects.ts"
import { keeping, liveIn, type PlanSpec, SLOT_NAMES, type SlotName, SLOTS } from "./plans.ts"
import { inNewProcess } from "./process.ts"
import { pick, record } from "./property.ts"
import type { SetModel } from "./SetModel.ts"

interface Takeover {
  readonly slot: SlotName
  readonly by: "a look-alike" | "another set"
}

export const takeovers: fc.Arbitrary<Takeover | undefined> = fc.option(
  record({ slot: pick(...SLOT_NAMES), by: pick("a look-alike", "another set") }),
  { nil: undefined, freq: 2 },
)

/** Other people's objects, under names that our plans use or have used. */
export class Bystanders {
  readonly objects = new Map<SlotName, ReturnType<typeof liveIn>>()
  /** Some look-alike has the label of our set. */
  hasCopiedMember = false
  readonly #fake: FakeCluster
  readonly #model: SetModel

  constructor(fake: FakeCluster, model: SetModel) {
    this.#fake = fake
    this.#model = model
  }

  /** A look-alike copies the labels and marks of the object that it replaces. */
  async take(takeover: Takeover | undefined): Promise<void> {
    if (!takeover || this.objects.has(takeover.slot)) return
    const { slot, by } = takeover
    const fake = this.#fake
    const manifest = SLOTS[slot].manifest(0)
    const { labels, annotations } = (liveIn(fake, slot) ?? manifest).metadata
    if (by === "another set") {
      const plan = Plan.make("main", [Task.apply("take", [manifest], { adopt: true })])
      await inNewProcess(fake, Plan.run(plan, { set: "theirs" }))
    } else {
      this.hasCopiedMember ||= labels?.["applyset.kubernetes.io/part-of"] !== undefined
      fake.delete(manifest)
      fake.create(withMetadata(manifest, { labels, annotations }))
    }
    this.objects.set(slot, liveIn(fake, slot))
    this.#model.lost(slot)
  }

  /** Apply and Delete may change what is not ours. Toggle off and prune never may, and stay in. */
  respectedBy(plan: PlanSpec): PlanSpec {
    return keeping(plan, (slot, { does }) => does === "off" || !this.objects.has(slot))
  }

  expectUntouched(): void {
    for (const [slot, object] of this.objects)
      expect(liveIn(this.#fake, slot), slot).toEqual(object)
  }
}
