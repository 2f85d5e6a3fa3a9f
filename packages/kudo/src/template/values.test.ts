import fc from "fast-check"
import { expect, it } from "vitest"
import { renderValues } from "./values.ts"

const snippets = {
  "resources-small": { limits: { cpu: 1, memory: '{{ parameter "/memory" | default "1Gi" }}' } },
  ping: '{{ snippet "pong" }}',
  pong: ['{{ snippet "ping" }}'],
}
const fill = (field, parameters = {}) =>
  renderValues(
    { field },
    { parameters, snippets, registry: { id: "db-1", zero: 0 }, file: "a.yaml" },
  )

it("turns a string that is one action into a value", () => {
  const template = '{{ snippet (printf "resources-%s" (parameter "/size")) }}'
  expect(fill(template, { size: "small" }).field).toEqual({ limits: { cpu: 1, memory: "1Gi" } })
  expect(fill('{{ add (parameter "/n") 1 }}', { n: 2 }).field).toBe(3)
  expect(fill('{{ registry "zero" }}').field).toBe(0)
  expect(fill('{{ parameter "/a~1b/1/~0" }}', { "a/b": [0, { "~": true }] }).field).toBe(true)
})

it("keeps any other string a string", () => {
  expect(fill('{{ registry "id" }}-{{ parameter "/n" }}', { n: 2e6 }).field).toBe("db-1-2000000")
  expect(fill(' {{ parameter "/n" }}', { n: 2 }).field).toBe(" 2")
  expect(fill('{{ parameter "/n" | toString }}', { n: 2 }).field).toBe("2")
})

it.each([false, 0, "", [], {}])("keeps %j, even through default", (value) => {
  expect(fill(value)).toEqual({ field: value })
  expect(fill('{{ parameter "/v" }}', { v: value })).toEqual({ field: value })
  expect(fill('{{ parameter "/v" | default 7 }}', { v: value })).toEqual({ field: value })
  expect(fill('{{ coalesce (parameter "/v") 7 }}', { v: value })).toEqual({ field: value })
})

it("leaves out a field or item whose parameter was not given, and keeps null", () => {
  expect(fill('{{ parameter "/v" }}')).toStrictEqual({})
  expect(fill([1, '{{ parameter "/v/w" }}'])).toEqual({ field: [1] })
  expect(fill('{{ parameter "/v" }}', { v: null })).toEqual({ field: null })
  expect(fill('{{ registry "other" | default 1 }}')).toEqual({ field: 1 })
  expect(fill('{{ parameter "/constructor" }}')).toStrictEqual({})
})

it("changes neither apiVersion, unknown fields nor its input", () => {
  const manifest = { apiVersion: "apps/v1beta1", kind: "X", odd: { on: false }, n: "{{ 1 }}" }
  const before = structuredClone(manifest)
  expect(renderValues(manifest)).toEqual({ ...before, n: 1 })
  expect(manifest).toEqual(before)
})

it("lets no parameter's text become structure or a template", () => {
  const hostile = fc.oneof(
    fc.string(),
    fc.constantFrom(
      "a\nb: c",
      '{"a":1}',
      "[1]",
      "true",
      "1",
      "null",
      '{{ registry "id" }}',
      '", "x": "',
    ),
  )
  const template = { whole: '{{ parameter "/memory" }}', part: '<{{ parameter "/memory" }}>' }
  fc.assert(
    fc.property(hostile, (memory) => {
      expect(fill([template, '{{ snippet "resources-small" }}'], { memory }).field).toEqual([
        { whole: memory, part: `<${memory}>` },
        { limits: { cpu: 1, memory } },
      ])
    }),
    { seed: 1 },
  )
})

it("keeps a parameter's __proto__ an ordinary key", () => {
  const { field } = fill('{{ parameter "" }}', JSON.parse('{"__proto__":{"a":1}}'))
  expect(Object.keys(field)).toEqual(["__proto__"])
})

it.each([
  ['x{{ parameter "/v" }}', 'a.yaml#/field:1:5: the parameter "/v" was not given'],
  [['{{ parameter "/v" | required }}'], 'a.yaml#/field/0:1:21: required: the parameter "/v" was'],
  ['{{ printf "%s" (parameter "/v") }}', 'printf: the parameter "/v" was not given'],
  ['{{ registry "idd" }}', 'the registry has no key "idd"'],
  ['{{ parameter "v" }}', '"v" is not a JSON pointer'],
  ['x{{ parameter "" }}', "a map cannot be part of a string"],
  ['{{ snippet "resources-smal" }}', 'did you mean "resources-small"?'],
  [
    '{{ snippet "ping" }}',
    'snippet "pong"#/0:1:4: snippet: snippets form a cycle: ping -> pong -> ping',
  ],
  ['{{ fromJson "{}" }}', '"fromJson" is not supported'],
  ["{{ 9007199254740993 }}", "JSON cannot carry"],
  [{ '{{ parameter "/v" }}': 1 }, "a key cannot be a template"],
])("refuses %j", (template, message) => {
  expect(() => fill(template)).toThrow(message)
})

it("refuses a template for apiVersion", () => {
  expect(() => renderValues({ apiVersion: "{{ 1 }}" })).toThrow("apiVersion cannot be a template")
})

it("refuses too much template text with its own error", () => {
  const huge = Array(5).fill(`{{ 1 }}${"x".repeat(900_000)}`)
  expect(() => renderValues(huge)).toThrow("template#/4:1:1: rendering takes more than the limit")
})

it("stops snippets that multiply", () => {
  const levels = Array.from({ length: 9 }, (_, n) => [
    n,
    Array(20).fill(`{{ snippet "${n + 1}" }}`),
  ])
  const snippets = { ...Object.fromEntries(levels), 9: "leaf" }
  expect(() => renderValues('{{ snippet "0" }}', { snippets })).toThrow("limit of 2000000 steps")
})
