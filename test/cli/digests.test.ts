import fc from "fast-check"
import { describe, expect, it } from "vitest"
import * as native from "../../packages/cli/src/nativeDigests.ts"
import * as portable from "../../packages/core/src/model/object/digests.ts"

// A set that the CLI has applied must look unchanged to the library, and the other way round.

const settings = { seed: 1, numRuns: 500 }
/** Any UTF-16 units, and so also halves of a surrogate pair. */
const texts = fc.string({
  unit: fc.oneof(fc.nat(0xffff), fc.constantFrom(0, 0x22, 0xd83d, 0xde00)).map(String.fromCharCode),
  size: "medium",
})

it("has the same functions in the CLI as in the library", () => {
  expect(Object.keys(native).sort()).toEqual(Object.keys(portable).sort())
})

it("digests any text alike, with and without a key", () => {
  fc.assert(
    fc.property(texts, fc.uint8Array({ maxLength: 100, size: "max" }), (text, key) => {
      expect(native.digest(text)).toBe(portable.digest(text))
      expect(native.keyedDigest(key)(text)).toBe(portable.keyedDigest(key)(text))
    }),
    settings,
  )
})

it("digests any JSON alike", () => {
  fc.assert(
    fc.property(fc.dictionary(texts, fc.jsonValue({ maxDepth: 3 }), { maxKeys: 4 }), (value) => {
      expect(native.plainDigest(value)).toBe(portable.plainDigest(value))
    }),
    settings,
  )
})

describe.each([
  ["the CLI", native],
  ["the library", portable],
])("%s", (_, { digest, keyedDigest, plainDigest }) => {
  it("digests JSON as text with its keys in order, since stored marks depend on that", () => {
    const value = { b: [undefined, {}, []], a: undefined, 9: { "": null }, 10: 'é"' }
    expect(plainDigest(value)).toBe(digest('{"10":"é\\"","9":{"":null},"b":[null,{},[]]}'))
  })

  it("never answers for one key with the digest under another", () => {
    const [first, second] = [1, 2].map((byte) => keyedDigest(Uint8Array.of(byte))("text"))
    expect(first).not.toBe(second)
  })
})
