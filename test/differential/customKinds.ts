// Random CRDs, each with a template for objects that mostly fit it.
import fc from "fast-check"
import type { Kind } from "./builtInKinds.ts"
import { count, flag, from, mostly, pick, rarely, some, type Template, word } from "./templates.ts"

interface Field {
  readonly schema: Record<string, unknown>
  readonly value: Template
}

const X = "x-kubernetes-"
const rule = (source: string, more = {}) => ({ [`${X}validations`]: [{ rule: source, ...more }] })
const field = (schema: Field["schema"], value: Template): Field => ({ schema, value })
const text = (more: object, value: Template) => field({ type: "string", ...more }, value)
const number = (type: string, more: object, value: Template) => field({ type, ...more }, value)
const loose = pick(
  0,
  "",
  false,
  null,
  "a",
  1.5,
  [],
  [1, { a: null }],
  {},
  { "a?": word, "b?": { "c?": count } },
)
const openObject = field(
  { type: "object", [`${X}preserve-unknown-fields`]: true },
  { "a?": loose, "b?": loose },
)

const scalar = fc.constantFrom(
  text({}, pick("a", "b", "")),
  text({ default: "d" }, word),
  text({ nullable: true }, pick("a", null)),
  text({ nullable: true, default: "d" }, pick("a", null)),
  text({ enum: ["a", "b"] }, rarely(pick("a", "b"), "c")),
  text({ enum: ["a", null], nullable: true }, rarely("a", null)),
  number("number", { minimum: 0.5, maximum: 2.5 }, rarely(pick(0, 1.5, 2), 0.2, 3)),
  text(
    { pattern: "^(?i)[[:alpha:]]+$", maxLength: 3, minLength: 1 },
    rarely(pick("a", "AB"), "1", "long", ""),
  ),
  text(
    { format: "date-time" },
    rarely(pick("2020-01-01T00:00:00Z", "2021-01-01T00:00:00+01:00"), "today"),
  ),
  text({ maxLength: 9, ...rule("self == oldSelf", { message: "is immutable" }) }, mostly("a", "b")),
  text(
    { maxLength: 9, ...rule("self.matches('^[ab]$')", { reason: "FieldValueForbidden" }) },
    rarely(pick("a", "b"), "c"),
  ),
  number("integer", {}, count),
  number("integer", { default: 0 }, count),
  number(
    "integer",
    { minimum: 0, maximum: 3, exclusiveMaximum: true },
    rarely(pick(0, 1, 2), 3, -1, 0.5),
  ),
  number("integer", rule("self >= oldSelf"), mostly(2, count)),
  number("number", { multipleOf: 0.5 }, rarely(pick(0, 1, 2.5), 0.3)),
  field({ type: "boolean" }, flag),
  field({ type: "boolean", default: true }, flag),
  field({ [`${X}int-or-string`]: true }, rarely(pick(1, "a"), true)),
)

const list = (items: Field["schema"], more: object, value: Template) =>
  field({ type: "array", items, maxItems: 5, ...more }, value)

function struct(
  fields: Record<string, Field>,
  more: object = {},
  required: Array<string> = [],
): Field {
  const entries = Object.entries(fields)
  const properties = Object.fromEntries(entries.map(([name, { schema }]) => [name, schema]))
  const value = Object.fromEntries(
    entries.map(([name, one]) => [required.includes(name) ? name : `${name}?`, one.value]),
  )
  return field(
    { type: "object", properties, ...(required.length > 0 && { required }), ...more },
    value,
  )
}

function keyedList(extra: Field, twoKeys: boolean): Field {
  const item = (name: string) =>
    struct(
      { name: text({}, rarely(name, "a")), zone: text({ default: "z" }, pick("z", "y")), extra },
      {},
      ["name"],
    )
  const markers = {
    [`${X}list-type`]: "map",
    [`${X}list-map-keys`]: twoKeys ? ["zone", "name"] : ["name"],
  }
  return list(item("a").schema, markers, some(...["a", "b", "c"].map((name) => item(name).value)))
}

const leafCollection = fc.constantFrom(
  list({ type: "string" }, { [`${X}list-type`]: "set" }, some("a", "b", rarely("<c>", "a"))),
  list({ type: "integer" }, { [`${X}list-type`]: "set", default: [1] }, some(1, 2, 3)),
  list(
    { type: "integer" },
    { minItems: 1, ...rule("self.all(n, n < 3)") },
    mostly([1, 2], some(1, 2, 3)),
  ),
  openObject,
  field({ [`${X}preserve-unknown-fields`]: true }, loose),
  field(
    { ...openObject.schema, [`${X}embedded-resource`]: true },
    {
      apiVersion: "v1",
      kind: rarely("Pod", ""),
      "metadata?": { "name?": word, "labels?": { "a?": word } },
      "spec?": loose,
    },
  ),
  struct(
    {
      least: number("integer", {}, pick(0, 1, 2)),
      "at-most": number("integer", { default: 2 }, mostly(3, 0)),
    },
    rule("!has(self.least) || self.least <= self.at__dash__most", { fieldPath: ".least" }),
  ),
  struct(
    { a: text({}, word), b: text({}, word) },
    { anyOf: [{ required: ["a"] }, { required: ["b"] }] },
  ),
)

function anyField(depth: number): fc.Arbitrary<Field> {
  if (depth === 0)
    return fc.oneof({ arbitrary: scalar, weight: 2 }, { arbitrary: leafCollection, weight: 1 })
  const below = anyField(depth - 1)
  const traits = fc.constantFrom(
    {},
    {},
    { [`${X}map-type`]: "atomic" },
    { default: {} },
    { nullable: true },
    { [`${X}preserve-unknown-fields`]: true },
  )
  return fc.oneof(
    anyField(0),
    fc.tuple(below, below, traits).map(([a, b, more]) => struct({ a, b }, more)),
    fc.tuple(below, below).map(([a, b]) => struct({ a, b }, {}, ["a"])),
    fc.tuple(below, flag).map(([extra, twoKeys]) => keyedList(extra, twoKeys)),
    below.map(({ schema, value }) => list(schema, {}, some(value, value))),
    fc
      .tuple(below, fc.constantFrom({}, { [`${X}map-type`]: "atomic" }))
      .map(([{ schema, value }, more]) =>
        field(
          { type: "object", additionalProperties: schema, maxProperties: 4, ...more },
          { "k?": value, "l?": value },
        ),
      ),
  )
}

const replicas = number("integer", {}, count)
const spec = fc
  .tuple(anyField(2), anyField(2), anyField(1))
  .map(([x, y, z]) => ({ x, y, z, replicas }))

export const customKind = (group: string): fc.Arbitrary<Kind> =>
  fc
    .record({
      fields: spec,
      other: anyField(0),
      statusField: anyField(1),
      open: fc.nat(7).map((draw) => draw === 0),
      hasStatus: from(mostly(true, false)),
      scales: flag,
      clusterScoped: from(mostly(false, true)),
      versions: fc.constantFrom(["v1"], ["v1"], ["v1", "v2"], ["v1-4-0", "v1beta1"]),
    })
    .map(({ fields, other, statusField, open, hasStatus, scales, clusterScoped, versions }) => {
      const status = struct({ w: statusField, replicas })
      const schemaWith = (specFields: Record<string, Field>) =>
        open ? openObject.schema : struct({ spec: struct(specFields), status }).schema
      const subresources = {
        ...(hasStatus === true && { status: {} }),
        ...(scales && {
          scale: { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" },
        }),
      }
      const edition = (
        specFields: Record<string, Field>,
        storage: number,
        deprecated: boolean,
      ) => ({
        apiVersion: "apiextensions.k8s.io/v1",
        kind: "CustomResourceDefinition",
        metadata: { name: `things.${group}` },
        spec: {
          group,
          scope: clusterScoped ? "Cluster" : "Namespaced",
          names: { plural: "things", kind: "Thing" },
          versions: versions.map((name, index) => ({
            name,
            served: true,
            deprecated,
            storage: index === storage,
            subresources,
            schema: { openAPIV3Schema: schemaWith(specFields) },
          })),
        },
      })
      return {
        apiVersions: versions.map((version) => `${group}/${version}`),
        kind: "Thing",
        plural: "things",
        clusterScoped: clusterScoped === true,
        body: { spec: struct(fields).value },
        status: status.value,
        scales,
        definitions: [
          edition(fields, 0, false),
          edition({ ...fields, z: other }, versions.length - 1, true),
        ],
      }
    })
