// Each shape as a user of each library would write it.
import { toStandardJsonSchema } from "@valibot/to-json-schema"
import { type } from "arktype"
import { Effect, Schema as S } from "effect"
import * as v from "valibot"
import { z } from "zod"

export const effect = (schema) => S.toStandardJSONSchemaV1(S.toStandardSchemaV1(schema))
export const valibot = toStandardJsonSchema

const given = (...parts) => parts.filter((part) => part !== undefined && part !== false)
const ifSet = (value, make) => (value === undefined ? undefined : make(value))
const through = (start, ...steps) => given(...steps).reduce((schema, step) => step(schema), start)
const entries = (shape, make) => Object.fromEntries(shape.fields.map(make))

let names = 0

const zodOf = {
  string: ({ min, max, pattern }) =>
    z
      .string()
      .check(...given(ifSet(min, z.minLength), ifSet(max, z.maxLength), ifSet(pattern, z.regex))),
  number: ({ isInteger, min, max, isOpen, step }) =>
    (isInteger ? z.int() : z.number()).check(
      ...given(
        ifSet(min, isOpen ? z.gt : z.gte),
        ifSet(max, isOpen ? z.lt : z.lte),
        ifSet(step, z.multipleOf),
      ),
    ),
  boolean: () => z.boolean(),
  format: ({ format }) =>
    ({ email: z.email, uuid: z.uuid, url: z.url, ipv4: z.ipv4, timestamp: z.iso.datetime })[
      format
    ](),
  literals: ({ values }) => z.literal(values),
  unknown: () => z.unknown(),
  nullable: ({ of }, build) => build(of).nullable(),
  named: ({ of }, build) => build(of).meta({ id: `named/${names++}`, description: "Named." }),
  union: ({ of }, build) => z.union(of.map(build)),
  tagged: ({ of }, build) => z.discriminatedUnion("tag", of.map(build)),
  list: ({ of, min, max }, build) =>
    z.array(build(of)).check(...given(ifSet(min, z.minLength), ifSet(max, z.maxLength))),
  tuple: ({ of }, build) => z.tuple([build(of), build(of)]),
  map: ({ of }, build) => z.record(z.string(), build(of)),
  object: (shape, build, defaultOf) =>
    ({ pruned: z.object, forbidden: z.strictObject, kept: z.looseObject })[shape.others](
      entries(shape, (field) => {
        const [schema, value] = [build(field.shape), defaultOf(field)]
        if (value !== undefined) return [field.name, schema.prefault(value)]
        return [field.name, field.mode === "required" ? schema : schema.optional()]
      }),
    ),
}

const valibotOf = {
  string: ({ min, max, pattern }) =>
    v.pipe(
      v.string(),
      ...given(ifSet(min, v.minLength), ifSet(max, v.maxLength), ifSet(pattern, v.regex)),
    ),
  number: ({ isInteger, min, max, isOpen, step }) =>
    v.pipe(
      v.number(),
      ...given(
        isInteger && v.integer(),
        ifSet(min, isOpen ? v.gtValue : v.minValue),
        ifSet(max, isOpen ? v.ltValue : v.maxValue),
        ifSet(step, v.multipleOf),
      ),
    ),
  boolean: () => v.boolean(),
  format: ({ format }) =>
    v.pipe(
      v.string(),
      { email: v.email, uuid: v.uuid, url: v.url, ipv4: v.ipv4, timestamp: v.isoTimestamp }[
        format
      ](),
    ),
  literals: ({ values }) => (values.length > 1 ? v.picklist(values) : v.literal(values[0])),
  unknown: () => v.unknown(),
  nullable: ({ of }, build) => v.nullable(build(of)),
  named: ({ of }, build) => through(build(of), (schema) => v.lazy(() => schema)),
  union: ({ of }, build) => v.union(of.map(build)),
  tagged: ({ of }, build) => v.variant("tag", of.map(build)),
  list: ({ of, min, max }, build) =>
    v.pipe(v.array(build(of)), ...given(ifSet(min, v.minLength), ifSet(max, v.maxLength))),
  tuple: ({ of }, build) => v.strictTuple([build(of), build(of)]),
  map: ({ of }, build) => v.record(v.string(), build(of)),
  object: (shape, build, defaultOf) =>
    ({ pruned: v.object, forbidden: v.strictObject, kept: v.looseObject })[shape.others](
      entries(shape, (field) => {
        const schema = build(field.shape)
        return [
          field.name,
          field.mode === "required" ? schema : v.optional(schema, defaultOf(field)),
        ]
      }),
    ),
}

const arkLengths = (schema, { min, max }) =>
  through(
    schema,
    ifSet(min, () => (it) => it.atLeastLength(min)),
    ifSet(max, () => (it) => it.atMostLength(max)),
  )

const arkOf = {
  string: (shape) => arkLengths(type(shape.pattern ?? "string"), shape),
  number: ({ isInteger, min, max, isOpen, step }) =>
    through(
      type(isInteger ? "number.integer" : "number"),
      ifSet(min, () => (it) => (isOpen ? it.moreThan(min) : it.atLeast(min))),
      ifSet(max, () => (it) => (isOpen ? it.lessThan(max) : it.atMost(max))),
      ifSet(step, () => (it) => it.divisibleBy(step)),
    ),
  boolean: () => type("boolean"),
  format: ({ format }) =>
    type(`string.${{ ipv4: "ip.v4", timestamp: "date.iso" }[format] ?? format}`),
  literals: ({ values }) => type.enumerated(...values),
  unknown: () => type("unknown"),
  nullable: ({ of }, build) => build(of).or("null"),
  named: ({ of }, build) => build(of).describe("Named."),
  union: ({ of }, build) => type.or(...of.map(build)),
  tagged: ({ of }, build) => type.or(...of.map(build)),
  list: (shape, build) => arkLengths(build(shape.of).array(), shape),
  tuple: ({ of }, build) => type([build(of), build(of)]),
  map: ({ of }, build) => type({ "[string]": build(of) }),
  object: (shape, build, defaultOf) =>
    type({
      ...(shape.others === "forbidden" && { "+": "reject" }),
      ...(shape.others === "kept" && { "[string]": "unknown" }),
      ...entries(shape, (field) => {
        const [schema, value] = [build(field.shape), defaultOf(field)]
        if (value !== undefined) return [field.name, [schema, "=", () => structuredClone(value)]]
        return [field.mode === "required" ? field.name : `${field.name}?`, schema]
      }),
    }),
}

const checked = (schema, ...checks) =>
  given(...checks).length > 0 ? schema.check(...given(...checks)) : schema

const effectOf = {
  string: ({ min, max, pattern }) =>
    checked(
      S.String,
      ifSet(min, S.isMinLength),
      ifSet(max, S.isMaxLength),
      ifSet(pattern, S.isPattern),
    ),
  number: ({ isInteger, min, max, isOpen, step }) =>
    checked(
      isInteger ? S.Int : S.Number,
      ifSet(min, isOpen ? S.isGreaterThan : S.isGreaterThanOrEqualTo),
      ifSet(max, isOpen ? S.isLessThan : S.isLessThanOrEqualTo),
      ifSet(step, S.isMultipleOf),
    ),
  boolean: () => S.Boolean,
  format: ({ format }) => S.String.check(format === "uuid" ? S.isUUID() : S.isTrimmed()),
  literals: ({ values }) => S.Literals(values),
  unknown: () => S.Unknown,
  nullable: ({ of }, build) => S.NullOr(build(of)),
  named: ({ of }, build) => build(of).annotate({ identifier: `Named${names++}` }),
  union: ({ of }, build) => S.Union(of.map(build)),
  tagged: ({ of }, build) => S.Union(of.map(build)),
  list: ({ of, min, max }, build) =>
    checked(S.Array(build(of)), ifSet(min, S.isMinLength), ifSet(max, S.isMaxLength)),
  tuple: ({ of }, build) => S.Tuple([build(of), build(of)]),
  map: ({ of }, build) => S.Record(S.String, build(of)),
  object: (shape, build, defaultOf) =>
    S.Struct(
      entries(shape, (field) => {
        const [schema, value] = [build(field.shape), defaultOf(field)]
        if (value !== undefined)
          return [field.name, schema.pipe(S.withDecodingDefault(Effect.succeed(value)))]
        return [field.name, field.mode === "required" ? schema : S.optional(schema)]
      }),
    ),
}

export const LIBRARIES = {
  zod: { table: zodOf, standard: (schema) => schema },
  valibot: { table: valibotOf, standard: valibot },
  arktype: { table: arkOf, standard: (schema) => schema },
  effect: { table: effectOf, standard: effect },
}

/** The library's verdict: its output, or `undefined` if it refuses the value. */
export function verdictOf(schema, value) {
  const result = schema["~standard"].validate(structuredClone(value))
  return result.issues ? undefined : { value: result.value }
}
