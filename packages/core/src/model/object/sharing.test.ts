import fc from "fast-check"
import { expect, it } from "vitest"
import { sharingWith } from "./sharing.ts"

const { value: values } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, false, 0, "", "0"),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom("a", "0", "__proto__", "toString"), tie("value"), { maxKeys: 2 }),
  ),
}))

it("changes no value, whatever they have in common", () => {
  fc.assert(
    fc.property(fc.array(values, { maxLength: 3 }), values, (models, value) => {
      const before = JSON.stringify([models, value])
      expect(JSON.stringify([models, sharingWith(models, value)])).toBe(before)
      expect(JSON.stringify([models, value])).toBe(before)
    }),
    { seed: 1, numRuns: 3000 },
  )
})

it("uses the model's parts where they are equal", () => {
  const model = { name: "a", ports: [{ port: 80 }, { port: 81 }] }
  const shared = sharingWith([model], { name: "b", ports: [{ port: 80 }, { port: 82 }] })
  expect(shared.ports[0]).toBe(model.ports[0])
  expect(sharingWith([{}, model], structuredClone(model))).toBe(model)
})

it("makes no copy of a map that has no key in common with its models", () => {
  const value = { references: { 'k:{"uid":"b"}': {} } }
  const shared = sharingWith([{ references: { 'k:{"uid":"a"}': {} } }], value)
  expect(shared.references).toBe(value.references)
})
