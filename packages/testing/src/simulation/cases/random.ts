import type { At, Caches, CatchUp, Disturbance, DisturbanceName } from "./Case.ts"
import type { StepOutline } from "./outline.ts"

const MOST_DISTURBANCES = 5
const CATCH_UPS: ReadonlyArray<CatchUp> = ["slowly", "atOnce", "byList"]
const DELAYS = ["before", 0, 0, 300, 1000, 2500] as const

/** A few disturbances of any sort, at any moments of a history whose calm run had this outline. */
export function randomDisturbances(
  outline: ReadonlyArray<StepOutline>,
  names: ReadonlyArray<DisturbanceName>,
  random: () => number,
): Disturbance[] {
  const below = (bound: number): number => Math.floor(random() * bound)
  const pick = <A>(items: ReadonlyArray<A>): A => items[below(items.length)] as A
  const kinds = outline.flatMap(({ writes }) => writes.map(({ kind }) => `kind ${kind}` as const))

  function draw(): Disturbance {
    const step = below(outline.length)
    const { writes, reads } = outline[step] as StepOutline
    const isRead = writes.length === 0 || (reads > 0 && random() < 0.25)
    const request: At = isRead ? `read ${1 + below(reads)}` : pick(writes).at
    const at = random() < 0.25 ? "start" : request
    const steps = pick([0, 0, 1, 1, 2])
    const caches: Caches = pick([
      "all",
      "owners",
      "others",
      ...(kinds.length > 0 ? [pick(kinds)] : []),
    ] as const)
    const is = pick(names)
    switch (is) {
      case "crash":
        return random() < 0.6 ? { step, at, is } : { step, at, is, steps }
      case "lostReply":
      case "error":
        return { step, at: request, is }
      case "hurry":
        return { step, at, is, delay: pick(DELAYS) }
      case "slow":
        return { step, at: request, is, steps, rival: names.includes("replicas") && random() < 0.5 }
      case "replicas":
        return { step, at, is, steps }
      case "lag":
        return { step, at, is, steps, caches, catchUp: pick(CATCH_UPS) }
      case "rewind": {
        const toStep = below(step + 1)
        const to = { toStep, toChange: below((outline[toStep]?.changes ?? 0) + 1) }
        return { step, at: pick([request, "rest"]), is, ...to, caches, catchUp: pick(CATCH_UPS) }
      }
    }
  }
  return Array.from({ length: 2 + below(MOST_DISTURBANCES - 1) }, draw)
}
