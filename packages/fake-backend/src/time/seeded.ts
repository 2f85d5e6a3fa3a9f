import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64"
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus"
import type { RandomGenerator } from "pure-rand/types/RandomGenerator"
import { digest } from "#core"

const WORD_LENGTH = 10

function generatorFor(seed: string): RandomGenerator {
  const text = digest(seed)
  const word = (index: number): number => {
    let value = 0
    for (let at = index * WORD_LENGTH; at < (index + 1) * WORD_LENGTH; at++) {
      value = (Math.imul(value, 131) + text.charCodeAt(at)) | 0
    }
    return value
  }
  return xoroshiro128plusFromState([word(0), word(1), word(2), word(3)])
}

/** Uniform in [0, 1). Each use has a stream of its own, so that adding a fault changes no UID. */
export function seededRandom(seed: string, use: string): () => number {
  let generator: RandomGenerator | undefined
  return () => uniformFloat64((generator ??= generatorFor(`${seed}/${use}`)))
}
