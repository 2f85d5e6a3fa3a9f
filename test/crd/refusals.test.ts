import { scope, type } from "arktype"
import { Effect, Schema as S } from "effect"
import * as v from "valibot"
import { describe, expect, it } from "vitest"
import { z } from "zod"
import * as Crd from "../../packages/controller/src/schema/Crd.ts"
import { effect, valibot } from "./libraries.ts"

function problemsOf(options) {
  try {
    Crd.fromSchema({ group: "example.com", kind: "App", spec: z.object({}), ...options })
    return []
  } catch (error) {
    if (!(error instanceof Crd.InvalidSchema)) throw error
    return error.problems.map(({ path, detail }) => `${path}: ${detail}`)
  }
}

const only = (path, cause) => [
  expect.toSatisfy((it) => it?.startsWith(`${path}: `) && it.includes(cause)),
]

const RULE = { "x-kubernetes-validations": [{ rule: "true" }] }
const tagged = (one, other) =>
  z.discriminatedUnion("tag", [
    z.object({ tag: z.literal("a"), ...one }),
    z.object({ tag: z.literal("b"), ...other }),
  ])
let calls = 0
const zodTree = z.object({ below: z.lazy(() => zodTree).optional() })
const valibotTree = v.object({ below: v.optional(v.lazy(() => valibotTree)) })
const effectTree = S.Struct({ below: S.optionalKey(S.suspend(() => effectTree)) })
class Person extends S.Class("Person")({ name: S.String }) {}

/** The schema of `spec.x`, words of the refusal, and the path below `spec.x`. */
const CASES = {
  zod: [
    [z.string().refine(Boolean), "cannot run a refinement"],
    [
      z.array(
        z.object({
          y: z
            .int()
            .superRefine(() => {})
            .nullish(),
        }),
      ),
      "a refinement",
      "[*].y",
    ],
    [z.string().optional().check(z.minLength(1)), "the check min_length"],
    [z.string().trim(), "changes the value"],
    [z.string().transform(Number), "changes the value"],
    [z.preprocess(String, z.string()), "changes the value"],
    [z.coerce.number(), "coerce changes the value"],
    [z.int().catch(1), "a catch changes the value"],
    [z.date(), "the type date"],
    [z.bigint(), "the type bigint"],
    [z.set(z.string()), "the type set"],
    [z.literal(1n), "BigInt"],
    [z.jwt(), "the format jwt"],
    [z.creditCard(), "the format credit_card"],
    [z.httpUrl(), "protocol or host"],
    [z.iso.duration(), "lookahead"],
    [z.string().regex(/(a)\1/), "a backreference"],
    [z.string().meta({ format: "colour" }), 'the format "colour"'],
    [z.number().multipleOf(0.5), "the factor 0.5"],
    [zodTree, "cannot be recursive", ".below"],
    [z.union([z.string(), z.boolean()]), "boolean or string"],
    [z.union([z.string(), z.number()]), "make the number an integer"],
    [z.union([z.string(), z.array(z.string())]), "array or string"],
    [z.null(), "null alone"],
    [z.tuple([z.string(), z.int()]), "use an object with named fields"],
    [z.object({ a: z.string() }).catchall(z.int()), "not both"],
    [z.looseRecord(z.string().regex(/^a/), z.int()), "patternProperties"],
    [z.record(z.string().max(9), z.unknown()), "values of unknown type"],
    [z.array(z.record(z.string().max(9), z.int())), "would cost more", "[*]"],
    [z.int().min(1).default(0), "does not pass"],
    [z.object({}).default({ y: 1 }), "unknown field"],
    [z.string().nullable().default(null), "default of null"],
    [z.int().default(() => calls++), "differs from call to call"],
    [tagged({ y: z.string() }, { y: z.boolean() }), "boolean or string", ".y"],
    [tagged({ y: z.int().default(1) }, {}), "whichever variant", ".y"],
    [tagged({ y: z.int().meta(RULE) }, { y: z.int() }), "different x-kubernetes", ".y"],
    [tagged({ metadata: z.string().min(1) }, { metadata: z.string() }), "rename it", ".metadata"],
    [z.union([z.looseObject({ a: z.int() }), z.object({ b: z.int() })]), "one way for all"],
    [
      z.union([z.record(z.string(), z.int()), z.record(z.string(), z.string())]),
      "different values",
    ],
    [z.union([z.array(z.int().nullable()), z.array(z.string())]), "allow null", "[*]"],
    [z.int().meta({ "x-kubernetes-validation": [] }), 'did you mean "x-kubernetes-validations"'],
    [z.int().meta({ "x-kubernetes-validations": [{ message: "m" }] }), '"rule" is missing'],
    [z.unknown().meta(RULE), "cannot see a value of unknown type"],
    [z.unknown().meta({ minLength: 1 }), "give the value a type"],
    [z.string().meta({ "x-kubernetes-list-type": "set" }), "only for an array"],
    [z.array(z.object({})).meta({ "x-kubernetes-list-type": "set" }), "scalars or atomic"],
    [z.array(z.object({})).meta({ "x-kubernetes-list-type": "map" }), "go together"],
    [
      z
        .array(z.object({ name: z.string().optional() }))
        .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] }),
      'the key "name"',
    ],
    [z.array(z.int()).meta({ contains: { const: 1 } }), 'no "contains"'],
  ],
  valibot: [
    [v.pipe(v.string(), v.check(Boolean)), "cannot run the action check"],
    [v.array(v.pipe(v.string(), v.maxBytes(3))), "the action max_bytes", "[*]"],
    [v.pipe(v.string(), v.trim()), "changes the value"],
    [v.pipe(v.string(), v.transform(Number), v.number()), "changes the value"],
    [v.pipe(v.string(), v.picklist(["a"])), "a second schema"],
    [v.fallback(v.string(), "a"), "a fallback"],
    [v.date(), "this date schema"],
    [v.optional(v.number(), () => calls++), "differs from call to call"],
    [v.looseTuple([v.string()]), "this tuple"],
    [valibotTree, "cannot be recursive", ".below.below"],
  ],
  arktype: [
    [type("string").narrow(() => true), "cannot run a narrow"],
    [type("string.trim"), "a morph"],
    [type({ y: "string.numeric.parse" }).array(), "a morph", "[*].y"],
    [type({ "[string]": "string.lower" }), "a morph", "[*]"],
    [type("string.trim | null"), "a morph"],
    [type("Date"), "this type (date)"],
    [type("string.json"), "contentMediaType"],
    [scope({ tree: { "below?": "tree" } }).export().tree, "cannot be recursive", ".below"],
  ],
  effect: [
    [S.String.check(S.makeFilter(() => true)), "cannot run the filter"],
    [S.String.check(S.isLowercased()), "cannot run the filter"],
    [S.Trim, "changes the value"],
    [S.FiniteFromString, "changes the value"],
    [S.Date, "has no form in a CRD"],
    [S.BigInt, "has no form in a CRD"],
    [Person, "such as a class"],
    [S.Option(S.String), "has no form in a CRD"],
    [S.Int.pipe(S.withDecodingDefaultKey(Effect.sync(() => calls++))), "differs from call to call"],
    [S.Array(S.Struct({ a: S.Int })).check(S.isUnique()), "unique"],
    [effectTree, "cannot be recursive", ".below"],
  ],
}

const SPEC_WITH = {
  zod: (x) => z.object({ x }),
  valibot: (x) => valibot(v.object({ x })),
  arktype: (x) => type({ x }),
  effect: (x) => effect(S.Struct({ x })),
}

describe.for(Object.keys(CASES))("a schema of %s is refused with its path", (library) => {
  for (const [index, [schema, cause, below = ""]] of CASES[library].entries()) {
    it(`${index}: ${cause}`, () => {
      expect(problemsOf({ spec: SPEC_WITH[library](schema) })).toEqual(
        only(`spec.x${below}`, cause),
      )
    })
  }
})

const foreign = (input, output = input) => ({
  "~standard": { vendor: "other", jsonSchema: { input: () => input(), output: () => output() } },
})
const withField = (x) => () => ({ type: "object", properties: { x } })

it.for([
  [{ group: "example" }, "group", "a domain of your own"],
  [{ group: "apps.k8s.io" }, "group", "a domain of your own"],
  [{ kind: "Web App" }, "kind", "letters and digits"],
  [{ plural: "Apps" }, "plural", "lower-case"],
  [{ shortName: ["a"] }, "shortName", 'did you mean "shortNames"'],
  [{ spec: undefined }, "spec", "is missing"],
  [{ spec: v.object({}) }, "spec", "toStandardJsonSchema"],
  [{ spec: z.string() }, "spec", "must be an object"],
  [{ spec: z.object({}).transform(String) }, "spec", "changes the value"],
  [{ spec: z.object({ "a.b": z.date() }) }, 'spec["a.b"]', "date"],
  [{ spec: foreign(() => JSON.parse("{")) }, "spec", "other gives no JSON Schema"],
  [{ spec: foreign(withField({ $ref: "#/$defs/gone" })) }, "spec.x", "leads to nothing"],
  [
    { spec: foreign(withField({ type: "string" }), withField({ type: "number" })) },
    "spec.x",
    "changes the value",
  ],
  [{ status: z.object({ url: z.string() }) }, "status.url", "make it optional"],
  [{ status: z.object({ plan: z.string().optional() }) }, "status.plan", "writes this field"],
  [{ status: z.record(z.string(), z.int()) }, "status", "a plain object"],
  [{ columns: [{ name: "A" }] }, "columns", '"jsonPath" is missing'],
  [{ columns: [{ name: "A", jsonPath: ".status.plans" }] }, "columns.A", 'did you mean "plan"'],
  [{ rules: ["true"] }, "rules", "must be an object"],
  [{ unenforced: ["spec.x"] }, "unenforced", 'no check is left out at "spec.x"'],
  [
    { spec: z.object({ x: z.string().trim() }), unenforced: ["spec.x"] },
    "spec.x",
    "changes the value",
  ],
])("bad option %# is named", ([options, path, cause]) => {
  expect(problemsOf(options)).toEqual(only(path, cause))
})

it("one error lists every problem, and quotes no default", () => {
  const spec = z.object({ since: z.date(), password: z.string().min(9).default("hunter2") })
  expect(() => Crd.fromSchema({ group: "example.com", kind: "App", spec })).toThrow(
    /^no CRD can be made for App:\n {2}spec\.since: .*\n {2}spec\.password: (?!.*hunter2).*$/,
  )
})

it("`unenforced` excuses only the path that it names", () => {
  const checked = z.string().refine(Boolean)
  const spec = z.object({ a: z.array(checked), b: checked })
  expect(problemsOf({ spec, unenforced: ["spec.a[*]"] })).toEqual(only("spec.b", "a refinement"))
  expect(problemsOf({ spec, unenforced: ["spec.a[*]", "spec.b"] })).toEqual([])
})
