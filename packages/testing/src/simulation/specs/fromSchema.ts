import type { KubeObject } from "kubeplan"
import { arrayAt, isRecord, jsonEquals, recordAt, stringAt, valueAt, without } from "#core"
import { seededRandom } from "#fake"
import type { Spec } from "./Specs.ts"
import { AWKWARD_TEXT, hasFields, objectFor, valuesFor } from "./values.ts"

const FIRST_SPEC_ATTEMPTS = 200
/** How many specs differ in just one field from the smallest or the full spec. */
const MOST_VARIATIONS = 4

/** Says why the server would refuse an owner with this spec, or an edit to it from `before`, if it would. */
export type Validator = (spec: unknown, before?: unknown) => string | undefined

/** A field of the spec that holds a scalar, a list or a map. */
export interface Field {
  readonly path: ReadonlyArray<string>
  readonly schema: unknown
  readonly values: ReadonlyArray<unknown>
  /** The spec with this value in the field, and with whatever the field's parents require. */
  readonly set: (spec: unknown, value: unknown) => unknown
}

export function specSchemaOf(crd: KubeObject, version: string): unknown {
  const served = arrayAt(crd, "spec", "versions").find((it) => stringAt(it, "name") === version)
  return valueAt(served, "schema", "openAPIV3Schema", "properties", "spec")
}

export function fieldsOf(schema: unknown, seed: number): Field[] {
  return Object.entries(recordAt(schema, "properties")).flatMap(([name, child]): Field[] => {
    const put = (spec: unknown, value: unknown): unknown => ({
      ...(isRecord(spec) ? spec : objectFor(schema, seed, ([first]) => first)),
      [name]: value,
    })
    if (!hasFields(child))
      return [{ path: [name], schema: child, values: valuesFor(child, name, seed), set: put }]
    return fieldsOf(child, seed).map((field) => ({
      ...field,
      path: [name, ...field.path],
      set: (spec, value) => put(spec, field.set(valueAt(spec, name), value)),
    }))
  })
}

/** The valid specs that differ from this one in that field. */
export function* variationsOf(spec: unknown, field: Field, validate: Validator): Iterable<unknown> {
  for (const value of field.values) {
    const varied = field.set(spec, value)
    if (!jsonEquals(varied, spec) && validate(varied) === undefined) yield varied
  }
}

/** A valid spec with few fields, or else why the simplest one is refused. */
function smallestSpec(schema: unknown, seed: number, validate: Validator): object | string {
  const simplest = objectFor(schema, seed, ([first]) => (first === true ? false : first))
  const refusal = validate(simplest)
  if (refusal === undefined) return simplest
  const random = seededRandom(String(seed), "specs")
  const pick = (values: ReadonlyArray<unknown>): unknown =>
    values[Math.floor(random() * values.length)]
  const fields = fieldsOf(schema, seed)
  for (let attempt = 0; attempt < FIRST_SPEC_ATTEMPTS; attempt++) {
    // A rule may ask for one of several optional fields.
    const some = fields.filter(() => random() < attempt / FIRST_SPEC_ATTEMPTS)
    const spec = some.reduce<unknown>(
      (it, field) => field.set(it, pick(field.values)),
      objectFor(schema, seed, pick),
    )
    if (validate(spec) === undefined) return spec as object
  }
  return refusal
}

/** Specs that the server accepts, the simplest first, or else why none could be found. */
export function specsFromSchema(
  schema: unknown,
  seed: number,
  validate: Validator,
): Spec[] | string {
  const smallest = smallestSpec(schema, seed, validate)
  if (typeof smallest === "string") return smallest
  const fields = fieldsOf(schema, seed)
  const varied = (spec: unknown, field: Field): unknown => {
    const [first = spec] = variationsOf(spec, field, validate)
    return first
  }
  // One field that cannot change would make the server refuse the whole edit.
  const edited = (spec: unknown, field: Field, values: ReadonlyArray<unknown>): unknown =>
    values
      .filter((value) => !jsonEquals(value, valueAt(spec, ...field.path)))
      .map((value) => field.set(spec, value))
      .find((it) => validate(it, spec) === undefined) ?? spec
  const isSwitch = ({ schema }: Field): boolean => stringAt(schema, "type") === "boolean"
  const [switches, settings] = [fields.filter(isSwitch), fields.filter((it) => !isSwitch(it))]
  const filled = (spec: unknown, field: Field): unknown => {
    if (isSwitch(field)) return edited(spec, field, [true])
    return valueAt(spec, ...field.path) === undefined ? edited(spec, field, field.values) : spec
  }
  // A rule may let a field be set only once a later one is.
  const full = [...fields, ...fields].reduce(filled, smallest)
  // Booleans stay true, since false might hide other fields. A number changes by two, to catch a
  // controller that handles only a change by one.
  const other = settings.reduce((spec, field) => {
    const { values } = field
    return edited(spec, field, typeof values[2] === "number" ? [values[2], ...values] : values)
  }, full)
  const off = switches.reduce((spec, field) => edited(spec, field, [false]), other)

  const random = seededRandom(String(seed), "variations")
  const some = fields
    .map((field) => ({ field, rank: random() }))
    .sort((left, right) => left.rank - right.rank)
    .slice(0, MOST_VARIATIONS)
  // Half of them vary the smallest spec, since the full one is bad if any of its fields names a
  // missing object.
  const singly = some.map(({ field }, index) => varied(index % 2 === 0 ? smallest : full, field))
  const values = [smallest, full, other, off, ...singly]

  const specOf = (value: unknown, isBad = false): Spec => ({
    value,
    isBad,
    *simpler() {
      for (const { path } of fields) {
        const smaller = without(value, path)
        if (smaller !== value && validate(smaller) === undefined) yield specOf(smaller, isBad)
      }
    },
  })
  // Texts often end up as labels or names, where the server refuses this one.
  const withText = (value: unknown, typePath: ReadonlyArray<string>): unknown =>
    fields
      .filter(({ schema }) => stringAt(schema, ...typePath) === "string")
      .reduce((spec, field) => {
        const changed = field.set(spec, value)
        return validate(changed) === undefined ? changed : spec
      }, full)
  const awkward = [
    withText({ a: AWKWARD_TEXT }, ["additionalProperties", "type"]),
    withText(AWKWARD_TEXT, ["type"]),
  ]
  return [
    ...values
      .filter((value, index) => values.findIndex((it) => jsonEquals(it, value)) === index)
      .map((value) => specOf(value)),
    ...awkward.filter((value) => !jsonEquals(value, full)).map((value) => specOf(value, true)),
  ]
}
