// What the random schemas do not reach. The library and the server must both give the listed verdicts.
import { type } from "arktype"
import { Effect, Schema as S } from "effect"
import { Status } from "kubeplan/promise"
import * as v from "valibot"
import { expect, it } from "vitest"
import { z } from "zod"
import * as Crd from "../../packages/controller/src/schema/Crd.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { effect, valibot, verdictOf } from "./libraries.ts"
import { connect } from "./server.ts"

const ofZod = (x) => z.object({ x })
const ofValibot = (x) => valibot(v.object({ x }))
const ofArk = (x) => type({ x })
const ofEffect = (x) => effect(S.Struct({ x }))

const port = z.int().min(1).meta({ id: "port" })
const label = z
  .string()
  .regex(/^[a-z]([-a-z0-9]*[a-z0-9])?$/)
  .max(5)
const [a, b] = [z.object({ a: z.int() }), z.object({ b: z.int() })]

/** A spec with the field `x`, values that pass, and values that do not. */
const CASES = {
  "nullable enum": [ofZod(z.enum(["a", "b"]).nullable()), [null, "a"], ["c"]],
  "whole and broken literals": [ofZod(z.literal([1, 2.5])), [1, 2.5], [1.5, 2]],
  "letter or number": [ofZod(z.literal(["a", 1])), ["a", 1], [97, "1"]],
  "true only": [ofZod(z.literal(true)), [true], [false]],
  "broken bounds": [ofZod(z.number().gte(0.5).lt(2.5)), [0.5, 1, 2], [0, 2.5, 3]],
  "negative bounds": [ofZod(z.number().gt(-2.5).lte(-0.5)), [-2, -0.5], [0, -2.5, -3]],
  "huge bounds": [ofZod(z.float32()), [1, -1, 1e30], [1e39]],
  "widest bounds": [ofZod(z.float64()), [1, 1e300], ["1"]],
  "two factors": [ofZod(z.int().multipleOf(2).multipleOf(3)), [6], [2, 3]],
  email: [ofZod(z.email()), ["a@example.com"], ["a", [], ["a"]]],
  url: [ofZod(z.url()), ["https://example.com"], ["/path", "example"]],
  "url with a pattern": [
    ofZod(z.url().regex(/^h/)),
    ["https://example.com"],
    ["h", "ftp://example.com"],
  ],
  hostname: [ofZod(z.hostname()), ["a.example.com"], ["-a", `${"a.".repeat(130)}com`]],
  cidr: [ofZod(z.cidrv4()), ["192.0.2.0/24"], ["192.0.2.0"]],
  base64: [ofZod(z.base64()), ["YQ==", ""], ["YQ"]],
  time: [ofZod(z.iso.time()), ["12:00"], ["25:00"]],
  "several patterns": [ofZod(z.string().regex(/^a/i).endsWith("z")), ["Az"], ["a", "z"]],
  template: [ofZod(z.templateLiteral([z.int(), "Gi"])), ["1Gi"], ["Gi"]],
  reference: [
    ofZod(z.object({ p: port, q: port.max(9) })),
    [{ p: 10, q: 9 }],
    [
      { p: 0, q: 1 },
      { p: 1, q: 10 },
    ],
  ],
  intersection: [ofZod(a.describe("A.").and(b)), [{ a: 1, b: 1 }], [{ a: 1 }, { b: 1 }]],
  "union within an intersection": [
    ofZod(
      z
        .xor([a, b])
        .describe("One.")
        .and(z.object({ c: z.int() })),
    ),
    [{ a: 1, c: 1 }],
    [{ a: 1 }, { a: 1, b: 1, c: 1 }],
  ],
  "plain union": [ofZod(z.union([a, b])), [{ a: 1 }, { b: 1 }], [{}, { a: "1" }]],
  "exclusive union": [ofZod(z.xor([a, b])), [{ a: 1 }, { b: 1 }], [{}, { a: 1, b: 1 }]],
  "exclusive ranges": [ofZod(z.xor([z.int().min(1), z.int().max(2)])), [0, 3], [1, 2]],
  "never field": [
    ofZod(z.union([a.extend({ b: z.never().optional() }), b.extend({ a: z.never().optional() })])),
    [{ a: 1 }, { b: 1 }],
    [{ a: 1, b: 1 }],
  ],
  "null in one variant": [
    ofZod(
      z.union([
        z.object({ ok: z.literal(true), why: z.null() }),
        z.object({ ok: z.literal(false), why: z.string() }),
      ]),
    ),
    [
      { ok: true, why: null },
      { ok: false, why: "w" },
    ],
    [
      { ok: true, why: "w" },
      { ok: false, why: null },
    ],
  ],
  "union of lists": [
    ofZod(z.union([z.array(z.int()), z.array(z.string())])),
    [[1], ["a"]],
    [[1, "a"]],
  ],
  "tuple with a rest": [ofZod(z.tuple([z.int()], z.int())), [[1], [1, 2]], [[], [1, "a"]]],
  "listed keys": [ofZod(z.record(z.enum(["a", "b"]), z.int())), [{ a: 1, b: 2 }], [{ a: 1 }]],
  "checked keys": [ofZod(z.record(label, z.int())), [{ a: 1 }], [{ A: 1 }, { abcdef: 1 }]],
  "checked keys in a list": [
    ofZod(z.array(z.record(label, z.int()).meta({ maxProperties: 500 })).max(500)),
    [[{ a: 1 }]],
    [[{ A: 1 }]],
  ],
  "longest key pattern of an unbounded map": [
    ofZod(z.record(z.string().regex(new RegExp("a?".repeat(27) + "b")), z.int())),
    [{ b: 1 }],
    [{ a: 1 }],
  ],
  "any map": [ofZod(z.record(z.string(), z.any())), [{ a: { b: [null] } }], [1]],
  "excluded values": [ofValibot(v.pipe(v.number(), v.notValues([0, 1.5]))), [0.5, 1], [0, 1.5]],
  "excluded text": [ofValibot(v.nullable(v.pipe(v.string(), v.notValue("a")))), ["b", null], ["a"]],
  "local time": [
    ofValibot(v.pipe(v.string(), v.isoDateTime())),
    ["2024-01-01T10:00"],
    ["2024-01-01T10:00:00Z"],
  ],
  "two actions": [
    ofValibot(v.pipe(v.string(), v.startsWith("a"), v.regex(/z$/i), v.brand("B"))),
    ["aZ"],
    ["a", "z"],
  ],
  "picked keys": [
    ofValibot(v.record(v.picklist(["a", "b"]), v.number())),
    [{ a: 1 }],
    [{ a: "1" }],
  ],
  "any object": [ofArk("object"), [{ a: { b: 1 } }], [1]],
  "any list": [ofArk("unknown[]"), [[1, null, { a: 1 }]], [1]],
  "two expressions": [ofArk(type(/a/).and(/b/i)), ["aB"], ["a", "b"]],
  "any address": [ofArk("string.ip"), ["192.0.2.1", "2001:db8::1"], ["a"]],
  "list with an item": [ofEffect(S.NonEmptyArray(S.Int)), [[1]], [[]]],
  "unique items": [ofEffect(S.Array(S.String).check(S.isUnique())), [["a", "b"]], [["a", "a"]]],
  "group of checks": [ofEffect(S.Number.check(S.isInt32())), [1], [1.5, 2 ** 31]],
  "plain number": [ofEffect(S.Number), [1.5], ["NaN"]],
  "any JSON": [ofEffect(S.Json), [{ a: [1] }, null], []],
  "named values": [ofEffect(S.Enum({ A: "a", B: "b" })), ["a"], ["A"]],
}

const crdOf = (name, options) =>
  Crd.fromSchema({ group: `${name}.example.com`, kind: "App", ...options })

describeOnRealServer("a CRD on the server", {}, (plane) => {
  async function installed(...crds) {
    const server = connect(plane())
    for (const crd of crds) expect(await server.install(crd)).toBeUndefined()
    for (const crd of crds) await server.served(crd)
    return server
  }

  it("takes and refuses what the library does, and stores it unchanged", async () => {
    const cases = Object.entries(CASES)
    const crds = cases.map(([, [spec]], index) => crdOf(`case${index}`, { spec }))
    const server = await installed(...crds)
    for (const [index, [name, [schema, valid, invalid]]] of cases.entries()) {
      for (const x of [...valid, ...invalid]) {
        const expected = valid.includes(x) ? { x } : undefined
        const { stored } = await server.judge(crds[index], { x })
        expect
          .soft(
            { server: stored, library: verdictOf(schema, { x })?.value },
            `${name}: ${JSON.stringify(x)}`,
          )
          .toEqual({ server: expected, library: expected })
      }
    }
  })

  it("fills in defaults, also those of a spec that is left out", async () => {
    const withDefault = (schema, value) =>
      schema.pipe(S.withDecodingDefaultKey(Effect.succeed(value)))
    const specs = [
      z.object({ db: z.object({ size: z.int().default(1) }).prefault({}) }),
      valibot(v.object({ db: v.optional(v.object({ size: v.optional(v.number(), 1) }), {}) })),
      type({ db: [{ size: "number = 1" }, "=", () => ({})] }),
      effect(S.Struct({ db: withDefault(S.Struct({ size: withDefault(S.Int, 1) }), {}) })),
    ]
    const crds = specs.map((spec, index) => crdOf(`defaults${index}`, { spec }))
    const server = await installed(...crds)
    for (const crd of crds)
      expect(await server.judge(crd, undefined)).toEqual({ stored: { db: { size: 1 } } })
  })

  it("runs the CEL rules in each library's metadata, and those about the whole object", async () => {
    const meta = {
      "x-kubernetes-validations": [{ rule: "self.min <= self.max", message: "swapped" }],
    }
    const specs = [
      z.object({ min: z.int(), max: z.int() }).meta(meta),
      valibot(v.pipe(v.object({ min: v.number(), max: v.number() }), v.metadata(meta))),
      type({ min: "number", max: "number" }).configure(meta),
      effect(S.Struct({ min: S.Int, max: S.Int }).annotate(meta)),
    ]
    const rules = [{ rule: "size(self.metadata.name) < int(self.spec.max)", message: "long name" }]
    const crds = specs.map((spec, index) => crdOf(`rules${index}`, { spec, rules }))
    const server = await installed(...crds)
    for (const crd of crds) {
      expect(await server.judge(crd, { min: 1, max: 9 })).toEqual({ stored: { min: 1, max: 9 } })
      expect((await server.judge(crd, { min: 10, max: 9 })).refusal).toContain("swapped")
      expect((await server.judge(crd, { min: 1, max: 2 })).refusal).toContain("long name")
    }
  })

  it("takes the other extensions", async () => {
    const spec = z.object({
      ports: z
        .array(z.object({ name: z.string() }))
        .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] })
        .optional(),
      template: z.looseObject({}).meta({ "x-kubernetes-embedded-resource": true }).optional(),
      values: z.object({}).meta({ "x-kubernetes-preserve-unknown-fields": true }).optional(),
      port: z.any().meta({ "x-kubernetes-int-or-string": true }).optional(),
      source: z
        .object({ a: z.int().optional(), b: z.int().optional() })
        .meta({ oneOf: [{ required: ["a"] }, { required: ["b"] }] })
        .optional(),
    })
    const crd = crdOf("extensions", { spec })
    const server = await installed(crd)
    const valid = { ports: [{ name: "a" }], values: { a: 1 }, port: "http", source: { a: 1 } }
    expect(await server.judge(crd, valid)).toEqual({ stored: valid })
    for (const [given, cause] of [
      [{ ports: [{ name: "a" }, { name: "a" }] }, "Duplicate value"],
      [{ template: {} }, "template.kind"],
      [{ port: true }, "integer,string"],
      [{ source: { a: 1, b: 1 } }, "spec.source"],
      [{ source: {} }, "spec.source"],
    ]) {
      expect((await server.judge(crd, given)).refusal).toContain(cause)
    }
  })

  it("keeps our status beside the user's, and prints the columns", async () => {
    const crd = crdOf("status", {
      spec: z.object({ replicas: z.int().default(2) }),
      status: z.object({ url: z.string().optional() }),
      columns: [
        { name: "Replicas", jsonPath: ".spec.replicas" },
        { name: "URL", jsonPath: ".status.url" },
      ],
    })
    await installed(crd)
    const { kubectl } = plane()
    const object = { apiVersion: "status.example.com/v1", kind: "App", metadata: { name: "one" } }
    await kubectl(["create", "-f", "-"], { input: JSON.stringify(object) })
    const since = { Running: 1, Complete: 1, Failed: 1 }
    const plan = { format: 1, plan: "p", revision: "r", state: "Complete", since, tasks: [] }
    const status = {
      plan,
      conditions: Status.toConditions(plan),
      observedGeneration: 1,
      url: "here",
    }
    const target = ["apps.status.example.com", "one"]
    const patch = ["--subresource=status", "--type=merge", "-p", JSON.stringify({ status })]
    expect(JSON.parse(await kubectl(["patch", ...target, ...patch, "-ojson"])).status).toEqual(
      status,
    )
    expect(await kubectl(["get", ...target])).toMatch(
      /^NAME +READY +REASON +REPLICAS +URL +AGE\none +True +Complete +2 +here +\d/,
    )
  })
})
