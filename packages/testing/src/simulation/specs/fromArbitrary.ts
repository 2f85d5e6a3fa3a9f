import fc, { type Arbitrary, type Value } from "fast-check"
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus"
import { canonicalJson } from "#core"
import type { Validator } from "./fromSchema.ts"
import type { Spec } from "./Specs.ts"

const MOST_SPECS = 6
const MOST_DRAWS = 200

/**
 * Draws different specs that the server accepts, the shortest first. If there are none, it returns
 * the last refusal.
 */
export function specsFromArbitrary(
  arbitrary: Arbitrary<unknown>,
  seed: number,
  validate: Validator,
): Spec[] | string {
  const specOf = ({ value_: value, context }: Value<unknown>): Spec => ({
    value,
    *simpler() {
      for (const smaller of arbitrary.shrink(value, context).take(MOST_DRAWS))
        if (validate(smaller.value_) === undefined) yield specOf(smaller)
    },
  })
  const random = new fc.Random(xoroshiro128plus(seed))
  const found = new Map<string, Spec>()
  let refusal = ""
  for (let draw = 0; draw < MOST_DRAWS && found.size < MOST_SPECS; draw++) {
    const drawn = arbitrary.generate(random, undefined)
    const problem = validate(drawn.value_)
    if (problem === undefined) found.set(canonicalJson(drawn.value_), specOf(drawn))
    else refusal = problem
  }
  if (found.size === 0) return refusal
  return [...found].sort(([left], [right]) => left.length - right.length).map(([, spec]) => spec)
}
