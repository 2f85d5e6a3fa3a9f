import fc from "fast-check"
import { expect, it } from "vitest"

/** KUBEPLAN_PROPERTY_SCALE=50 runs fifty times the cases; KUBEPLAN_PROPERTY_SEED picks others. */
const SCALE = Number(process.env.KUBEPLAN_PROPERTY_SCALE ?? 1)
const SEED = Number(process.env.KUBEPLAN_PROPERTY_SEED ?? 1)
/** The `path` from a failure's report runs that case alone. */
const PATH = process.env.KUBEPLAN_PROPERTY_PATH
const SHRINKS = process.env.KUBEPLAN_PROPERTY_SHRINK !== "false"

/** Half of all cases treat every plan as a large one, whose tasks share reads and record writes. */
export const currentCase = { isLarge: false }

export type Reach = (situation: string) => void

export interface PropertyOptions {
  readonly cases: number
  /** Situations that some case must have met, or the property proved less than it says. */
  readonly reaches?: ReadonlyArray<string>
}

export function property<A>(
  name: string,
  { cases, reaches = [] }: PropertyOptions,
  arbitrary: fc.Arbitrary<A>,
  holds: (input: A, reach: Reach) => Promise<void>,
): void {
  it(name, { timeout: 300_000 * Math.max(SCALE, 1) }, async () => {
    const reached = new Set<string>()
    await fc.assert(
      fc.asyncProperty(arbitrary, fc.noBias(fc.boolean()), (input, isLarge) => {
        currentCase.isLarge = isLarge
        return holds(input, (situation) => reached.add(situation))
      }),
      {
        seed: SEED,
        endOnFailure: !SHRINKS,
        ...(PATH ? { path: PATH, numRuns: 1 } : { numRuns: Math.ceil(cases * SCALE) }),
      },
    )
    if (PATH) return
    expect(
      reaches.filter((situation) => !reached.has(situation)),
      "situations that no case reached",
    ).toEqual([])
  })
}

/** Like `fc.record`, with a prototype, so that a counterexample prints as it would be typed. */
export const record = <A>(model: { [K in keyof A]: fc.Arbitrary<A[K]> }): fc.Arbitrary<A> =>
  fc.record(model, { noNullPrototype: true }) as fc.Arbitrary<A>

/** One of these, each as likely as the others. It shrinks towards the first. */
export const pick = <const A>(...values: ReadonlyArray<A>): fc.Arbitrary<A> =>
  fc.noBias(fc.constantFrom(...values))
