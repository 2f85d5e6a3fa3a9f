import { type } from "arktype"
import { Schema as S } from "effect"
import { Status } from "kubeplan"
import * as v from "valibot"
import { expect, it } from "vitest"
import { z } from "zod"
import * as Crd from "../../packages/controller/src/schema/Crd.ts"
import { effect, valibot } from "./libraries.ts"

const crdOf = (options) =>
  Crd.fromSchema({ group: "example.com", kind: "WebApp", spec: z.object({}), ...options })
const versionOf = (options) => crdOf(options).spec.versions[0]
const specOf = (spec) => versionOf({ spec }).schema.openAPIV3Schema.properties.spec

it("gives the CRD that one would write by hand, as plain JSON", () => {
  const crd = crdOf({
    version: "v1beta1",
    scope: "Cluster",
    shortNames: ["wa"],
    description: "A site.",
    spec: z.object({ image: z.string(), metrics: z.boolean().default(false) }),
    status: z.object({ url: z.string().optional() }),
  })
  const spec = {
    type: "object",
    required: ["image"],
    properties: { image: { type: "string" }, metrics: { type: "boolean", default: false } },
  }
  const properties = {
    url: { type: "string" },
    plan: Status.schema,
    conditions: {
      ...Status.conditionsSchema,
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["type"],
    },
    observedGeneration: { type: "integer", format: "int64" },
  }
  const ready = '.status.conditions[?(@.type=="Ready")]'
  expect(crd).toStrictEqual({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "webapps.example.com" },
    spec: {
      group: "example.com",
      scope: "Cluster",
      names: { kind: "WebApp", plural: "webapps", shortNames: ["wa"] },
      versions: [
        {
          name: "v1beta1",
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [
            { name: "Ready", type: "string", jsonPath: `${ready}.status` },
            { name: "Reason", type: "string", jsonPath: `${ready}.reason` },
            { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" },
          ],
          schema: {
            openAPIV3Schema: {
              type: "object",
              description: "A site.",
              required: ["spec"],
              properties: { spec, status: { type: "object", properties } },
            },
          },
        },
      ],
    },
  })
})

it("shares no object with the library's own status schema", () => {
  const { status } = versionOf({}).schema.openAPIV3Schema.properties
  expect(status.properties.plan.properties).not.toBe(Status.schema.properties)
})

it("says the same for each library, with its descriptions", () => {
  const specs = [
    z.object({ tier: z.enum(["a", "b"]).describe("The tier.").optional() }),
    valibot(
      v.object({ tier: v.optional(v.pipe(v.picklist(["a", "b"]), v.description("The tier."))) }),
    ),
    type({ "tier?": type("'a' | 'b'").describe("The tier.") }),
    effect(
      S.Struct({ tier: S.optional(S.Literals(["a", "b"]).annotate({ description: "The tier." })) }),
    ),
  ]
  const tier = { type: "string", enum: ["a", "b"], description: "The tier." }
  for (const spec of specs)
    expect(specOf(spec)).toEqual({ type: "object", default: {}, properties: { tier } })
})

it("declares the fields of all variants once, and limits them in anyOf", () => {
  const spec = z.discriminatedUnion("type", [
    z.object({ type: z.literal("s3"), bucket: z.string() }).describe("A bucket."),
    z.object({ type: z.literal("disk") }).describe("A disk."),
  ])
  expect(specOf(spec)).toEqual({
    type: "object",
    description: "A bucket.\nA disk.",
    properties: { type: { type: "string", enum: ["s3", "disk"] }, bucket: { type: "string" } },
    anyOf: [
      { required: ["type", "bucket"], properties: { type: { enum: ["s3"] } } },
      { required: ["type"], properties: { type: { enum: ["disk"] } } },
    ],
  })
})

it("keeps the checks beside one that is unenforced", () => {
  const spec = z.object({ x: z.string().min(2).refine(Boolean) })
  const { schema } = versionOf({ spec, unenforced: ["spec.x"] })
  expect(schema.openAPIV3Schema.properties.spec.properties.x).toEqual({
    type: "string",
    minLength: 2,
  })
})

it("requires a spec that a rule may not allow to be empty", () => {
  const spec = z
    .object({ x: z.int().optional() })
    .meta({ "x-kubernetes-validations": [{ rule: "has(self.x)" }] })
  expect(versionOf({ spec }).schema.openAPIV3Schema.required).toEqual(["spec"])
})

it("takes a column's type from its field, and lets a column replace one of ours", () => {
  const spec = z.object({ ports: z.array(z.int()), at: z.iso.datetime() })
  const columns = [
    { name: "Port", jsonPath: ".spec.ports[0]" },
    { name: "At", jsonPath: ".spec.at" },
    { name: "reason", jsonPath: ".status.plan.state" },
    { name: "Team", jsonPath: ".metadata.labels.team" },
  ]
  const all = versionOf({ spec, columns }).additionalPrinterColumns
  expect(all.map((one) => `${one.name} ${one.type}`).join()).toBe(
    "Ready string,Port integer,At date,reason string,Team string,Age date",
  )
})

it.for([
  ["Policy", "policies"],
  ["Gateway", "gateways"],
  ["Ingress", "ingresses"],
  ["Mesh", "meshes"],
])("the plural of %s is %s", ([kind, plural]) => {
  expect(crdOf({ kind }).metadata.name).toBe(`${plural}.example.com`)
})

it("keeps the rules of a schema and those of its wrapper", () => {
  const [inner, outer] = [{ rule: "self > 0" }, { rule: "self < 9" }]
  const x = z
    .int()
    .meta({ "x-kubernetes-validations": [inner] })
    .optional()
    .meta({ "x-kubernetes-validations": [outer] })
  expect(specOf(z.object({ x })).properties.x["x-kubernetes-validations"]).toEqual([inner, outer])
})

it("stores no null where Valibot would put the default for it", () => {
  const spec = valibot(v.object({ x: v.nullish(v.string(), "a"), y: v.nullish(v.string()) }))
  expect(specOf(spec).properties).toEqual({
    x: { type: "string", default: "a" },
    y: { type: "string", nullable: true },
  })
})

it("reads a library that it does not know through the standard alone", () => {
  const document = {
    type: "object",
    properties: { x: { $ref: "#/$defs/a%20b", default: 1 } },
    $defs: { "a b": { type: ["integer", "null"], exclusiveMinimum: 0 } },
  }
  const jsonSchema = { input: () => document, output: () => document }
  expect(specOf({ "~standard": { vendor: "other", jsonSchema } }).properties).toEqual({
    x: { type: "integer", nullable: true, minimum: 0, exclusiveMinimum: true, default: 1 },
  })
})
