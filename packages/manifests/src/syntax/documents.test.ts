import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { ManifestError } from "../ManifestError.ts"
import { parseDocuments, parseYaml } from "./documents.ts"
import { dumpYaml } from "./yaml.ts"

function refusal(input) {
  try {
    parseDocuments(input, "in.yaml")
  } catch (error) {
    expect(error).toBeInstanceOf(ManifestError)
    return error
  }
  throw new Error("The input was accepted")
}

const values = (input) => parseDocuments(input).map(({ value }) => value)
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le")

describe("scalars", () => {
  it.each([
    ["0644", 420],
    ["0888", 888],
    ["-0x1F", -31],
    ["1_000", 1000],
    ["1e3", 1000],
    ["yes", true],
    ["OFF", false],
    ["yEs", "yEs"],
    ["22:22", "22:22"],
    ["2024-01-02", "2024-01-02"],
    ["12345e678", "12345e678"],
    ["0xdeadbeefdeadbeefdeadbeef", "0xdeadbeefdeadbeefdeadbeef"],
    ["1000000000000000000", 1e18],
    ["!!binary aGk=", "hi"],
    ["!!str 1", "1"],
    ["~", null],
    ["# only a comment", null],
  ])("reads %s", (text, value) => {
    expect(parseYaml(`a: ${text}`)).toEqual({ a: value })
  })

  it("keeps __proto__ an ordinary key, through aliases too", () => {
    const value = parseYaml("a: &a {__proto__: {x: 1}}\nb: *a\nc: {<<: *a}")
    const entry = '{"__proto__":{"x":1}}'
    expect(JSON.stringify(value)).toBe(`{"a":${entry},"b":${entry},"c":${entry}}`)
  })

  it("gives each use of an alias its own copy", () => {
    const { a, b } = parseYaml(`a: &a {k: v}\nb: [${"*a,".repeat(500)}]`)
    expect(b).toHaveLength(500)
    expect(b[0]).toEqual(a)
    expect(b[0]).not.toBe(a)
  })
})

describe("streams", () => {
  it.each([
    ["empty documents", "---\n# none\n---\nnull\n--- # c\na: 1\n...\n---#c\na: 2\n---"],
    ["CRLF", "a: 1\r\n---\r\na: 2\r\n"],
    ["CR", "a: 1\r---\ra: 2\r"],
    ["a UTF-8 mark", Buffer.from('\uFEFF{"a":1}{"a":2}')],
    ["marks of joined files", "\uFEFF---\na: 1\n\uFEFF---\n\uFEFFa: 2"],
    ["UTF-16LE", utf16("a: 1\n---\na: 2")],
    ["UTF-16BE", utf16("a: 1\n---\na: 2").swap16()],
    ["JSON lines", '{"a":1}\n{"a":2}\n# end\n'],
    ["JSON among YAML", '{\n\t"a": 1,\n}\n---\na: 2'],
  ])("reads %s", (_, input) => {
    expect(values(input)).toEqual([{ a: 1 }, { a: 2 }])
  })

  it("knows the line of each document and item", () => {
    const text =
      '# c\n\na: 1\n---\nitems:\n- a: 1\n\n- a: 2\n---\n\n{"x":[{}],"items":[\n{},\n{}]}\n{}'
    expect(parseDocuments(text).map(({ line, itemLines }) => [line, ...itemLines])).toEqual([
      [3],
      [5, 6, 8],
      [11, 12, 13],
      [14],
    ])
  })

  it("expects one document for one value", () => {
    expect(parseYaml("")).toBeNull()
    expect(parseYaml("false")).toBe(false)
    expect(() => parseYaml("a\n---\nb", "p.yaml")).toThrow("p.yaml:3: only one document")
  })
})

describe("refusals", () => {
  const levels = Array.from(
    { length: 9 },
    (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
  )

  it.each([
    ["a duplicate key", "x: 1\n---\na: CANARY\na: CANARY", 4, 'the key "a" is written twice'],
    ["a forgotten separator", "kind: A\nkind: B", 2, "is a --- line missing?"],
    ["a duplicate JSON key", '{}\n{"a": "CANARY",\n"\\u0061": 2}', 3, "written twice"],
    ["a template as a value", "a: 1\nb: {{ .CANARY }}\nc: 1", 2, "template"],
    ["a template in a value", "a: 1\nb: {{ .CANARY }}-x\nc: 1", 2, "template"],
    ["a template line", "a: 1\n{{- if .CANARY }}\nb: 1\n{{- end }}", 2, "template"],
    ["a template first", "{{ if .CANARY }}\nb: 1\n{{ end }}", 1, "template"],
    ["an inexact integer", "a: 1\nb: 9007199254740993\nc: 1", 2, "kept exact"],
    ["an inexact JSON integer", '{"a": 1,\n"b": -9007199254740993}', 2, "kept exact"],
    ["a JSON overflow", '{"a": 1e999}', 1, "too large"],
    ["infinity", "a: -.inf", 1, "infinity"],
    ["an alias bomb", `a0: &a0 [x]\n${levels.join("\n")}`, 1, "aliases expand"],
    ["a bomb of text", `a: &a ${"x".repeat(1e5)}\nb: [${"*a,".repeat(1e3)}]`, 1, "aliases expand"],
    ["a cycle", "a: &a [*a]", 1, "contains it"],
    ["deep YAML", "[".repeat(1e5), 1, "nested"],
    ["deep JSON", `${'{"a":'.repeat(1e4)}1${"}".repeat(1e4)}`, 1, "nested"],
    ["a password like an alias", "a: *CANARY", 1, "starts with *"],
    ["a password like a tag", "a: !CANARY x", 1, "starts with !"],
    ["a list as a key", "[CANARY]: 1", 1, "cannot be a key"],
    ["a code fence", "```yaml\na: CANARY\n```", 1, "Markdown"],
    ["a no-break space", "a:\u00a0CANARY\nb: 1", 1, "no-break space"],
    ["a JSON comment", '// CANARY\n{\n  "a": 1\n}', 1, "// or /* comments"],
    ["a tab", "a:\n\tb: CANARY", 2, "tab"],
    ["broken JSON", '{}\n{"a": "CANARY" "b"}', 2, "invalid YAML"],
    ["Latin-1", Buffer.from("a: 1\nb: caf\xe9 CANARY", "latin1"), 2, "not valid UTF-8"],
    ["Latin-1 after U+FFFD", Buffer.of(...Buffer.from("a: \uFFFD\r\n\nb: "), 0xe9), 3, "UTF-8"],
    ["unmarked UTF-16", Buffer.from("a: 1", "utf16le"), 1, "byte order mark"],
  ])("refuses %s, with its place and no value", (_, input, line, words) => {
    const error = refusal(input)
    expect(error.message).toContain(words)
    expect(error).toMatchObject({ file: "in.yaml", line })
    expect(`${JSON.stringify(error)}${error.stack}`).not.toMatch(/CANARY|740993/)
  })
})

it("refuses half a UTF-16 character", () => {
  expect(refusal(utf16("a: 1\nb: \ud800")).message).toMatch(
    /^in.yaml: .* not valid UTF-8 or UTF-16/,
  )
})

describe("properties", () => {
  const options = { seed: 1, numRuns: 500 }
  const tricky = fc.constantFrom(
    "yes",
    "n",
    "0644",
    "1_000",
    "1e3",
    "~",
    "",
    "<<",
    ".inf",
    "a\n---\nb\n",
  )
  const text = fc.oneof(tricky, fc.string(), fc.string({ unit: "binary" }))
  const objects = fc
    .dictionary(text, fc.oneof(text, fc.jsonValue()))
    .map((value) => JSON.parse(JSON.stringify(value)))

  it("reads back what it writes, and any JSON", () => {
    const property = fc.property(objects, (value) => {
      expect(parseYaml(dumpYaml(value))).toEqual(value)
      expect(parseYaml(JSON.stringify(value, null, 1))).toEqual(value)
    })
    fc.assert(property, options)
  })

  it("answers any text with documents or its own error", () => {
    const parts = [
      ...'{}[]":,\\#&*!|>?%\t\n 1a-'.split(""),
      "---",
      "<<: ",
      "&a ",
      "*a",
      "!!int ",
      ": ",
      "- ",
    ]
    const property = fc.property(fc.string({ unit: fc.constantFrom(...parts) }), (input) => {
      try {
        parseDocuments(input)
      } catch (error) {
        expect(error).toBeInstanceOf(ManifestError)
      }
    })
    fc.assert(property, { ...options, numRuns: 5000 })
  })
})
