import { isRecord, valueAt } from "#core"

/** Standard Schema's `validate`. Its result, or a promise of that, lists the `issues` of a value. */
export type Validator = (value: unknown) => unknown

/** By a CRD's `spec`, which a copy with other metadata shares. The CRD itself stays plain JSON. */
const validators = new WeakMap<object, Validator>()

export function rememberValidator(crd: { readonly spec: object }, schema: object): void {
  const standard: unknown = Reflect.get(schema, "~standard")
  const validate = isRecord(standard) ? standard["validate"] : undefined
  if (typeof validate === "function")
    validators.set(crd.spec, (value) => Reflect.apply(validate, standard, [value]))
}

/** The validator of the schema from which this CRD's spec was made. */
export function validatorOf(crd: unknown): Validator | undefined {
  const spec = valueAt(crd, "spec")
  return isRecord(spec) ? validators.get(spec) : undefined
}
