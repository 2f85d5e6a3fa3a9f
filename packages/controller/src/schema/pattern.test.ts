import fc from "fast-check"
import { expect, it } from "vitest"
import { matches, translatePattern, withFlags } from "./pattern.ts"

function onServer({ source, flags }: RegExp) {
  const { wanted, unwanted, lacks } = translatePattern(withFlags(source, flags))
  expect(lacks).toBeUndefined()
  return (text) =>
    wanted.every((one) => matches(one, text)) && !unwanted.some((one) => matches(one, text))
}

const ATOMS =
  String.raw`a B 1 . \. \/ \s \S \d \W \u00e9 \x41 \cJ \0 \A \z \Q \a - ] } [^] [] [\s\S] [^\s] [\Sa] [^\S\n] [\w-.] [\s-a] [a\-z] [[:a] [\b] [.] [\u00e0-\u00ff] (a|B) (?:1) (?<n>.)`.split(
    " ",
  )
const CHARACTERS = Array.from("aAbBzQ1./-[]:}é \t\n\r\v\0\b\x07\x85\u00a0\u2028\u3000\ufeff")

it("a translated pattern matches the texts that the original does", () => {
  const piece = fc.tuple(fc.constantFrom(...ATOMS), fc.constantFrom("", "", "*", "+?", "{1,2}"))
  const run = fc.array(piece, { minLength: 1, maxLength: 2 }).map((all) => all.flat().join(""))
  const lookahead = fc.tuple(fc.constantFrom("(?=", "(?!"), run, fc.constantFrom(")", "|B)"))
  const start = fc.array(lookahead, { maxLength: 2 }).map((all) => `^${all.flat().join("")}`)
  const parts = fc.tuple(fc.oneof(fc.constant(""), start), run, fc.constantFrom("", "$", "\\b"))
  const text = fc.string({ unit: fc.constantFrom(...CHARACTERS), maxLength: 3 })
  fc.assert(
    fc.property(parts, fc.constantFrom("", "i", "s"), fc.array(text), (all, flags, texts) => {
      let groups = 0
      const pattern = new RegExp(
        all.join("").replaceAll("<n>", () => `<n${groups++}>`),
        flags,
      )
      const matching = (test) => [...CHARACTERS, ...texts].filter(test)
      expect(matching(onServer(pattern))).toEqual(matching((one) => pattern.test(one)))
    }),
    { seed: 1, numRuns: 300 },
  )
})

it.for([
  [/^\p{Script=Greek}\p{Lu}$/u, "αA", "aA"],
  [/^\u{1F600}$/u, "😀", "u"],
  [/^\uD83D\uDE00$/, "😀", "u"],
])("%s keeps its meaning", ([pattern, matching, other]) => {
  expect([matching, other].map(onServer(pattern))).toEqual([true, false])
})

it.for([
  [/(a)\1/, "a backreference"],
  [/(?<n>a)\k<n>/, "a backreference"],
  [/a(?=b)/, "lookahead"],
  [/(?<!a)b/, "lookbehind"],
  [/^(?=a)a|b/, "lookahead"],
  [/^(?=a)?b/, "lookahead"],
  [/^a$/m, 'the flag "m"'],
  [/a{1001}/, "repeat count"],
  [/[\uD800-\uDBFF]/, "surrogate"],
])("%s has no translation", ([{ source, flags }, cause]) => {
  expect(translatePattern(withFlags(source, flags)).lacks).toContain(cause)
})
