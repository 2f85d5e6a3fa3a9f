import fc from "fast-check"

const literal = (text: string) => JSON.stringify(text)

/** Fills each `_` of the pattern from the next arbitrary. */
const form = (pattern: string, ...parts: Array<fc.Arbitrary<unknown>>) =>
  fc.tuple(...parts).map((values) => {
    let next = 0
    return pattern.replaceAll("_", () => String(values[next++]))
  })

const text = fc.string({
  unit: fc.constantFrom(...Array.from("ab Z01,-:#'\"\\\n\t<é😀")),
  maxLength: 8,
})
const small = fc.integer({ min: 0, max: 6 })
const float = fc.oneof(
  fc.integer({ min: -99999, max: 99999 }).map((eighths) => (eighths / 8).toFixed(3)),
  fc.double({ min: -999, max: 999, noNaN: true }).map((value) => (value + 0).toExponential()),
)
const directive = (verbs: string) =>
  form(
    '"%____"',
    fc.subarray(Array.from("+-# 0")).map((flags) => flags.join("")),
    fc.constantFrom("", "1", "7", "12"),
    fc.constantFrom("", ".0", ".2", ".9"),
    fc.constantFrom(...Array.from(verbs)),
  )

/** Well-typed, so that Go accepts each one and a whole batch needs one run of helm. */
const { body } = fc.letrec<Record<string, string>>((tie) => {
  const [int, string, bool, list, map, any, body] = "int string bool list map any body"
    .split(" ")
    .map((name) => tie(name))
  const pick = (leaf: fc.Arbitrary<string>, ...others: Array<fc.Arbitrary<string>>) =>
    fc.oneof(
      { maxDepth: 3, depthIdentifier: "expression" },
      { arbitrary: leaf, weight: 4 },
      ...others,
    )
  const action = (inside: string, ...parts: Array<fc.Arbitrary<unknown>>) =>
    form(
      "_ _ _",
      fc.constantFrom("{{", "{{-"),
      form(inside, ...parts),
      fc.constantFrom("}}", "-}}"),
    )
  const call = (names: string) => fc.constantFrom(...names.split(" "))
  return {
    int: pick(
      fc.oneof(fc.integer({ min: -300, max: 300 }).map(String), fc.constant("$n")),
      form("(int (_ _ _))", call("add sub mul max min"), int, int),
      form("(int (_ _ 7))", call("div mod"), int),
      form("(len _)", fc.oneof(string, list, map)),
    ),
    string: pick(
      fc.oneof(text.map(literal), fc.constantFrom("$.s", "$.map.a.b", "$s")),
      form("(_ _)", call("upper lower trim title quote b64enc sha1sum html js urlquery"), string),
      form("(_ _ _)", call("trimPrefix trimSuffix trimAll cat print"), string, string),
      form("(_ | _ _)", string, call("repeat indent nindent"), small),
      form("(trunc _ _ | b64enc)", small, string),
      form("(replace _ _ _)", string, string, string),
      form("(join _ _)", string, list),
      form("(_ _)", call("toString toJson toPrettyJson quote squote"), any),
      form("(printf _ _)", directive("dxXobvcqUs"), int),
      form("(printf _ _)", directive("sqxXvd"), string),
      form("(printf _ _)", directive("feEgG"), float),
      form(
        "(regexReplaceAll _ _ _)",
        call('"a*" "(.)b" "\\\\s+" "^|$" "[^a-z]"'),
        string,
        call('"<$1>" "$0$0" ""'),
      ),
    ),
    bool: pick(
      fc.constantFrom("true", "false", "$.yes"),
      form("(_ _ _)", call("eq ne lt le gt ge"), int, int),
      form("(_ _ _)", call("eq ne lt ge contains hasPrefix hasSuffix"), string, string),
      form("(_ _)", call("not empty"), any),
      form("(has _ _)", string, list),
    ),
    list: pick(
      fc.constantFrom("$.list", "$.none", "(until 3)"),
      form("(list _ _)", any, any),
      form("(_ _ _)", call("append prepend without"), list, any),
      form("(_ _)", call("reverse uniq compact toStrings"), list),
      form("(splitList _ _)", string, string),
    ),
    map: pick(
      fc.constant("$.map"),
      form("(dict _ _ _ _)", string, any, string, any),
      form("(_ _ _)", call("pick omit"), map, string),
    ),
    any: fc.oneof(
      { maxDepth: 3, depthIdentifier: "expression" },
      int,
      string,
      bool,
      list,
      map,
      form("(_ _ _)", call("and or default"), any, any),
    ),
    body: fc
      .array(
        fc.oneof(
          { maxDepth: 3 },
          action("_", any),
          text,
          action("$n _ _", call(":= ="), int),
          action("$s _ _ | trunc 20 | b64enc", call(":= ="), string),
          form(
            "_____",
            action("_ _", call("if with"), any),
            body,
            action("else"),
            body,
            action("end"),
          ),
          form(
            "_{{ $k }}{{ $v }}__",
            action("range $k, $v := _", fc.oneof(list, map)),
            body,
            action("end"),
          ),
          form(
            "{{ range 3 }}_{{ if _ }}__{{ end }}{{ . }}{{ end }}",
            body,
            bool,
            body,
            action("_", call("break continue")),
          ),
        ),
        { minLength: 1, maxLength: 3 },
      )
      .map((parts) => parts.join("")),
  }
})

export const templates = body.map((generated) => `{{ $n := 1 }}{{ $s := "s" }}${generated}`)

const yamlText = fc.oneof(
  text,
  fc.string({ unit: fc.constantFrom(...Array.from("0123456789._-+exo:")), maxLength: 5 }),
  fc
    .array(fc.constantFrom("word ", "longer-word", " ", ": ", "'", "\t"), {
      maxLength: 50,
      size: "max",
    })
    .map((words) => words.join("")),
)

/** Data for `toYaml`, rich in strings that need quoting or folding. */
export const { yamlData } = fc.letrec((tie) => ({
  yamlData: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(yamlText, yamlText, fc.integer({ min: -999, max: 999 }), fc.boolean()),
    fc.array(tie("yamlData"), { maxLength: 3 }),
    fc.dictionary(
      fc.string({ unit: fc.constantFrom(...Array.from("abyZ12 _:")), maxLength: 3 }),
      tie("yamlData"),
      { maxKeys: 3 },
    ),
  ),
}))
