import fc from "fast-check"
import { expect, it } from "vitest"
import { Packed } from "./Packed.ts"

const texts = fc
  .array(fc.constantFrom('"', "\\", "", "1", ",", "é", "\ud800", "\n", "__proto__"), {
    maxLength: 3,
  })
  .map((parts) => parts.join(""))

const { value: values } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, false, 0, 1.5),
    texts,
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(texts, tie("value"), { maxKeys: 2 }),
  ),
}))

it("gives back the same JSON, whichever text with as many pieces is its model", () => {
  const models = new Map()
  const modelFor = (text, pieces) => {
    const model = models.get(pieces) ?? text
    models.set(pieces, text)
    return model
  }
  fc.assert(
    fc.property(values, (value) => {
      expect(JSON.stringify(new Packed(value, modelFor).unpack())).toBe(JSON.stringify(value))
    }),
    { seed: 1, numRuns: 3000 },
  )
})
