import fc from "fast-check"
import { describe, expect, it } from "vitest"
import { standardFunctions } from "./functions/standard.ts"
import { TemplateError } from "./TemplateError.ts"
import { parseTemplate, renderTemplate, runTemplate } from "./text.ts"

const seed = Number(process.env.FUZZ_SEED ?? 1)
const numRuns = Number(process.env.FUZZ_RUNS ?? 5000)

describe("errors", () => {
  it.each([
    ["a\n  {{ .Params.SIZ }}", 'f.yaml:2:6: there is no key "SIZ"; did you mean "SIZE"?'],
    ["\n\n{{ if 1 }}", "f.yaml:3:4: this {{if}} has no {{end}}"],
    ["{{ 1 |\n uper }}", 'f.yaml:2:2: the function "uper" is not supported; did you mean "upper"?'],
    ["{{ if 0 }}{{ semver 1 }}{{ end }}", 'f.yaml:1:14: the function "semver" is not supported'],
    ["{{ randAlpha 3 }}", '"randAlpha" is not supported: its result would differ on every run'],
    ["{{ add 1 (div 1 0) }}", "f.yaml:1:11: div: division by zero"],
    ["{{ upper 1 2 }}", "upper: takes 1 argument, not 2"],
    ["{{ eq .Params.SIZE 3 }}", "eq: cannot compare a string with an integer; convert the string"],
    ['{{ fail "too big" }}', "f.yaml:1:4: fail: too big"],
  ])("%j says where and why", (text, message) => {
    const render = () => renderTemplate(text, { Params: { SIZE: "3" } }, { file: "f.yaml" })
    expect(render).toThrow(TemplateError)
    expect(render).toThrow(message)
  })

  it("never quote the data", () => {
    const data = { password: "hunter2(" }
    for (const name of standardFunctions.keys()) {
      for (const count of name === "fail" ? [] : [1, 2, 3]) {
        try {
          renderTemplate(`{{ ${name}${" .password".repeat(count)} }}`, data)
        } catch (error) {
          expect(error).toBeInstanceOf(TemplateError)
          expect(error.message).not.toContain("hunter2")
        }
      }
    }
  })
})

describe("where Helm is not the model", () => {
  it.each([
    [
      '{{ int "010" }} {{ int "08" }} {{ int "0x10" }} {{ int "3.0" }} {{ int "1_000" }}',
      "10 8 0 0 0",
    ],
    ["{{ .big }} {{ int (toString .big) }} {{ toYaml .big }}", "1048576 1048576 1048576\n"],
    ['{{ eq .two 2 }} {{ printf "%d" .two }} {{ until .two }}', "true 2 [0 1]"],
    ["{{ until (add 1 1) }}", "[0 1]"],
    ['{{ slice "hello" 1 3 }}', "el"],
    ['{{ keys (dict "b" 1 "a" 2) }} {{ values (dict "b" 1 "a" 2) }}', "[a b] [2 1]"],
  ])("%s", (text, output) => {
    expect(renderTemplate(text, { big: 1048576, two: 2 })).toBe(output)
  })

  it("evaluates every argument of and and or for packages", () => {
    const tree = parseTemplate({ file: "t", text: "{{ or true .absent }}" })
    expect(runTemplate(tree, {})).toBe("true")
    expect(() => runTemplate(tree, {}, { eagerLogic: true })).toThrow('no key "absent"')
  })
})

describe("a template's reach", () => {
  it.each(["env", "expandenv", "getHostByName", "lookup", "constructor", "valueOf", "__proto__"])(
    "has no function %s",
    (name) => expect(() => renderTemplate(`{{ ${name} "HOME" }}`)).toThrow("is not supported"),
  )

  it.each([".constructor", ".__proto__", ".map.toString", ".list.length", ".text.constructor"])(
    "has no field %s",
    (path) => {
      const render = () => renderTemplate(`{{ ${path} }}`, { map: {}, list: [], text: "" })
      expect(render).toThrow(/there is no key|cannot read/)
    },
  )

  it("treats __proto__ as an ordinary key, and leaves the caller's data alone", () => {
    const data = { map: {} }
    const text = `{{ $_ := merge .map (dict "__proto__" (dict "polluted" 1)) }}{{ toJson .map }}`
    expect(renderTemplate(text, data)).toBe('{"__proto__":{"polluted":1}}')
    expect(data).toEqual({ map: {} })
    expect({}).not.toHaveProperty("polluted")
  })

  it("takes only plain data", () => {
    const cyclic = { self: {} }
    cyclic.self = cyclic
    expect(() => renderTemplate("", { run: () => 1 })).toThrow("plain JSON, but holds a Function")
    expect(() => renderTemplate("", cyclic)).toThrow("nested deeper than the limit of 100")
  })
})

describe("limits", () => {
  const doubling = (step) => `{{ $v := "ab" }}{{ range 60 }}{{ $v = ${step} }}{{ end }}{{ $v }}`
  const big = '(repeat 90000 "a")'
  it.each(
    [
      ['{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}', "limit of 100 levels"],
      [
        '{{ define "a" }}{{ if . }}{{ template "a" sub . 1 }}{{ template "a" sub . 1 }}{{ end }}{{ end }}{{ template "a" 60 }}',
        "limit of 2000000 steps",
      ],
      [
        `{{ define "a" }}${"{{ if 1 }}".repeat(90)}{{ template "a" }}${"{{ end }}".repeat(91)}{{ template "a" }}`,
        "nest too deeply",
      ],
      ["{{ until 9999999999 }}", "limit of 100000 items"],
      ["{{ seq 9999999999 }}", "limit of 100000 items"],
      ["{{ range 9999999999 }}{{ end }}", "limit of 100000 items"],
      ["{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}", "2000000 steps"],
      ['{{ repeat 9999999999 "a" }}', "limit of 8388608 characters"],
      ['{{ indent 9999999999 "a" }}', "limit of 8388608 characters"],
      ['{{ indent 99999 (repeat 9999 "\\n") }}', "limit of 8388608 characters"],
      [`{{ replace "a" ${big} ${big} }}`, "limit of 8388608 characters"],
      [`{{ join ${big} (until 99999) }}`, "limit of 8388608 characters"],
      [`{{ wrapWith 1 ${big} ${big} }}`, "limit of 8388608 characters"],
      [`{{ regexReplaceAll ".+" ${big} (repeat 9999 "$0") }}`, "limit of 8388608 characters"],
      [`{{ regexFindAll "a*b|a" ${big} -1 }}`, "2000000 steps"],
      ['{{ regexMatch (repeat 1001 "a") "" }}', "limit of 1000 characters"],
      ['{{ printf "%999999999d" 1 }}', "limit of 1000000"],
      ['{{ printf "%999999d" (until 9999) }}', "limit of 8388608 characters"],
      [`{{ range 99999 }}${"x".repeat(100)}{{ end }}`, "limit of 8388608 characters"],
      [doubling("print $v $v"), /limit of (8388608 characters|2000000 steps)/],
      [
        '{{ $v := list }}{{ range 200 }}{{ $v = append $v (repeat 20000 "a\\n") }}{{ end }}{{ range 90 }}{{ $v = list $v }}{{ end }}{{ toYaml $v }}',
        "limit of 8388608 characters",
      ],
      ['{{ $v := repeat 8000000 "\\x01" }}{{ quote $v $v $v $v }}', "2000000 steps"],
      ['{{ wrapWith 30 "-" (repeat 3500000 "a") }}', "limit of 100000 items"],
      [doubling("list $v $v"), "2000000 steps"],
      ['{{ $d := dict }}{{ toYaml (set $d "d" $d) }}', "contains itself"],
      [`{{ ${"(".repeat(9999)} }}`, "limit of 100 levels"],
      ["{{ if 1 }}".repeat(9999), "limit of 100 levels"],
      [`{{ if 1 }}${"{{ else if 1 }}".repeat(9999)}`, "limit of 100 levels"],
      ["x".repeat(5_000_000), "limit of 4194304 characters"],
    ].map(([text, message]) => ({ title: text.slice(0, 70), text, message })),
  )("stop $title", ({ text, message }) => {
    expect(() => renderTemplate(text)).toThrow(message)
  })

  it("let no pattern backtrack", () => {
    expect(renderTemplate('{{ regexMatch "^(a+)+$" (print (repeat 999 "a") "!") }}')).toBe("false")
  })
})

describe("fuzzing", () => {
  const pieces = `{{ }} {{- -}} /* */ ( ) | := = , . .a $ $x " ' \` \\ \\u12 if else end range with
    define template block break nil true 0x 1 1e - + _ i print "a" é \ud800`.split(/\s+/)
  const soup = fc
    .array(fc.constantFrom(...pieces, " ", " ", "\n", "}}{{"), { maxLength: 14 })
    .chain((parts) => fc.constantFrom("", " ").map((gap) => `{{${parts.join(gap)}}}`))
  const valid =
    '{{ define "d" }}{{ range $i, $v := . }}{{ (index $v 0x1).a | printf "%q" }}{{ else }}x{{ end }}{{ end }}{{- /* c */ -}}{{ with \'a\' }}{{ template "d" 1.5e3 }}{{ end }}'
  const damaged = fc
    .tuple(fc.nat(valid.length), fc.nat(9), fc.constantFrom("", ...pieces))
    .map(([at, length, insert]) => valid.slice(0, at) + insert + valid.slice(at + length))

  it("the parser only ever returns a tree or its own error", () => {
    const outcomes = new Set()
    fc.assert(
      fc.property(fc.oneof(soup, damaged, fc.string({ unit: "binary" })), (text) => {
        try {
          expect(parseTemplate({ file: "t", text }).body).toBeInstanceOf(Array)
          outcomes.add("tree")
        } catch (error) {
          if (!(error instanceof TemplateError)) throw error
          expect(error.column).toBeLessThanOrEqual(text.split("\n")[error.line - 1].length + 1)
          outcomes.add("error")
        }
      }),
      { seed, numRuns },
    )
    expect(outcomes.size).toBe(2)
  })

  it("a function only ever returns a value or a template error", () => {
    const argument = fc.constantFrom(
      ...`nil true 0 1 -1 7 2.5 1e308 -9223372036854775808 9223372036854775807 2i "" "a" "%*.*[2]x" "("
      "\\xff😀" list (list|list) dict .`.split(/\s+/),
      "(round 1 999)",
      '(dict "a" nil)',
    )
    const call = fc.tuple(
      fc.constantFrom(...standardFunctions.keys()),
      fc.array(argument, { maxLength: 4 }),
    )
    fc.assert(
      fc.property(call, ([name, args]) => {
        try {
          expect(renderTemplate(`{{ ${name} ${args.join(" ")} }}`, { a: [1] })).toBeTypeOf("string")
        } catch (error) {
          if (!(error instanceof TemplateError)) throw error
        }
      }),
      { seed, numRuns },
    )
  })
})
