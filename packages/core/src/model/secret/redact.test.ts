import fc from "fast-check"
import { expect, it } from "vitest"
import { toBase64 } from "../object/encoding.ts"
import { redact, redactObjectDumps } from "./redact.ts"
import { secretValues, secretValuesInBody } from "./values.ts"

const secretWith = (fields: object) => ({ apiVersion: "v1", kind: "Secret", ...fields })
const scrub = (text: string, fields: object) => redact(text, secretValues(secretWith(fields)))

it("hides any value, plain, quoted or in base64, from either field", () => {
  const values = fc.string({ unit: "grapheme", minLength: 1 }).map((text) => `Z${text}`)
  const property = fc.property(values, fc.boolean(), (value, isEncoded) => {
    const fields = isEncoded ? { data: { k: toBase64(value) } } : { stringData: { k: value } }
    const text = `(${value}) (${JSON.stringify(value)}) (${toBase64(value)})`
    expect(scrub(text, fields)).toBe('([redacted]) ("[redacted]") ([redacted])')
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

it("hides values of the wrong type, as Go prints them", () => {
  const stringData = { pin: 90817263, nested: { list: ["inner-value"] } }
  expect(scrub("90817263 9.0817263e+07 map[list:[inner-value]]", { stringData })).toBe(
    "[redacted] [redacted] map[[redacted]:[[redacted]]]",
  )
})

it("hides the lines of a value that is escaped in another way", () => {
  const stringData = { key: "first-line\u0001second-line" }
  expect(scrub("first-line\\x01second-line", { stringData })).toBe("[redacted]\\x01[redacted]")
})

it("leaves no part of values that overlap", () => {
  expect(redact("abcdefgh", ["abcde", "cdefgh"])).toBe("[redacted]")
})

it("keeps a message readable when a value is short or empty", () => {
  expect(scrub("data.a1: bad 1", { stringData: { a1: "1", b: "" } })).toBe(
    "data.a1: bad [redacted]",
  )
})

it("finds the values of a JSON patch, and none in other kinds", () => {
  expect(secretValuesInBody([{ op: "add", value: toBase64("hidden") }])).toContain("hidden")
  expect(secretValues({ ...secretWith({ data: { k: "v" } }), kind: "ConfigMap" })).toEqual([])
})

it("hides a stored object that the server quotes", () => {
  const text = `patch: Invalid value: ${JSON.stringify('{"data":{"k":"c3RvcmVk"}}')}: why`
  expect(redactObjectDumps(text)).toBe("patch: Invalid value: [redacted]: why")
})
