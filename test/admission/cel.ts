import { describe, expect, it } from "vitest"
import type { Json } from "../differential/operations.ts"
import { CRDS } from "../differential/Pair.ts"
import { mergePatch, post } from "../differential/scenarios/scenario.ts"
import { type Comparison, dryRun, type Wording } from "./Comparison.ts"
import { crdOf, MISTAKES, RULES, SOUND } from "./definitions.ts"
import { DEAR, FAILING, REFUSED, SCHEMA, SELF, TRUE } from "./expressions.ts"

const causesOf = (body: Json): Array<string> =>
  body.details?.causes?.map(({ message }: Json) => message) ?? []

/** The real server quotes the rule in Go's syntax, numbers its types by the clock, and has another parser. */
const compilerReport: Wording = ({ body }) =>
  causesOf(body).map((message) =>
    message
      .replace(/^Invalid value: \{.*?\}: (?=[cp])/s, "")
      .replace(/:\d+: (error during formatting.*)\n.*/s, "$1")
      .replace(/selfType\d*(\.a)?/g, "self")
      .replace(/ERROR.*(Syntax error|literal).*/s, "$1")
      .replace(
        /(compilation|program instantiation) failed.*(regexp|find argument|conversion).*/s,
        "constant",
      ),
  )

const withRule = (rule: string, more: object = {}) => ({ ...SCHEMA, [RULES]: [{ rule }], ...more })

export function celCases(compare: () => Comparison): void {
  // A default must pass the rules, so a dry run of the CRD evaluates them.
  const evaluating = (rule: string) => dryRun(CRDS, crdOf({ a: withRule(rule, { default: SELF }) }))

  it.for(TRUE)("holds: %s", (rule) => compare().same(201, evaluating(rule)))

  it.for(FAILING)("fails: %s", (rule) => compare().same(422, evaluating(rule)))

  it.for(REFUSED)("is refused: %s", (rule) =>
    compare().same(422, dryRun(CRDS, crdOf({ a: withRule(rule) })), compilerReport),
  )

  it.for([...TRUE, ...DEAR])("is estimated to cost the same: %s", async (rule) => {
    // A refusal says by what factor the rule is over the budget, if that is below 100.
    const factors = []
    for (const maxItems of [1e7, 1e5, 1e3, 10, 1]) {
      const items = withRule(rule.replaceAll("oldSelf", "self"))
      const { real, fake } = await compare().pair.send(
        dryRun(CRDS, crdOf({ a: { type: "array", maxItems, items } })),
      )
      const [expected, found] = [real, fake].map(
        ({ body }) => causesOf(body)[0]?.match(/factor of [^x]*/)?.[0],
      )
      expect(found).toBe(expected)
      factors.push(expected)
      if (!expected?.includes("more than")) break
    }
    expect(factors.some(Boolean) || !/self/.test(rule)).toBe(true)
  })

  describe("a CRD", () => {
    const edited = (edit: (crd: Json) => unknown) => {
      const crd = crdOf({ a: { type: "string" } })
      edit(crd)
      return dryRun(CRDS, crd)
    }
    it.for(Object.keys(MISTAKES))("is refused with %s", (name) =>
      compare().same(422, edited(MISTAKES[name]!), () => undefined),
    )
    it.for(Object.keys(SOUND))("is taken with %s", (name) =>
      compare().same(201, edited(SOUND[name]!)),
    )
  })

  it("reports failed rules, and lets stored values stay with a warning", async () => {
    const both = compare()
    const count = { type: "integer" }
    const schema = (rules: Array<object>) => ({
      spec: {
        type: "object",
        properties: { n: count, m: { type: "object", additionalProperties: count } },
        [RULES]: rules,
      },
      other: count,
    })
    const path = "/apis/example.com/v1/reports"
    const report = (name: string, spec: object) => ({
      apiVersion: "example.com/v1",
      kind: "Ofreports",
      metadata: { name },
      spec,
    })
    await both.pair.define(crdOf(schema([]), "reports"))
    await both.soon(201, post(path, report("old", { n: 20 })))
    const stricter = crdOf(
      schema([
        {
          rule: "self.n < 10",
          messageExpression: "'%d is too many'.format([self.n])",
          fieldPath: ".n",
        },
        {
          rule: "self.n != 11",
          message: "not eleven",
          messageExpression: "self.m['a'] > 0 ? 'a' : 'b'",
        },
        { rule: "self.n != 12", reason: "FieldValueForbidden", fieldPath: ".m['a.b']" },
        { rule: "self.n >= oldSelf.n", reason: "FieldValueDuplicate" },
        {
          rule: "oldSelf.hasValue() || self.n != 5",
          optionalOldSelf: true,
          reason: "FieldValueRequired",
        },
      ]),
      "reports",
    )
    await both.pair.define(stricter)
    for (const n of [10, 11, 12, 5]) await both.soon(422, post(path, report("new", { n })))
    await both.same(200, mergePatch(`${path}/old`, { other: 1 }))
    await both.same(422, mergePatch(`${path}/old`, { spec: { n: 5 } }))
  })

  it("stops a rule that costs too much as it runs", async () => {
    const numbers = { type: "array", maxItems: 1000, items: { type: "integer" } }
    const rules = [{ rule: "self.all(a, self.all(b, a + b >= 0))" }]
    const crd = (length: number) =>
      crdOf({ a: { ...numbers, [RULES]: rules, default: Array.from({ length }, (_, n) => n) } })
    await compare().same(201, dryRun(CRDS, crd(340)))
    await compare().same(422, dryRun(CRDS, crd(400)))
  })

  it.for([
    ["isbn", "978-0321751041", "978-0321751042"],
    ["isbn10", "0321751043", "0321751044"],
    ["creditcard", "4111 1111 1111 1111", "4111 1111 1111 1112"],
    ["ssn", "111-11-1111", "111111111"],
    ["rgbcolor", "rgb(0, 100,255)", "rgb(0,0,256)"],
    ["bsonobjectid", "507f1f77bcf86cd799439011", "507f"],
    ["uri", "mailto:a", "https://a b"],
  ])("checks the format %s", async ([format, good, bad]) => {
    const using = (value: unknown) =>
      dryRun(CRDS, crdOf({ a: { type: "string", format, default: value } }))
    await compare().same(201, using(good))
    await compare().same(422, using(bad), () => undefined)
  })
}
