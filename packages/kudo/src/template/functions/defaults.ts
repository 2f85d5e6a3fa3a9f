import { formatValue } from "../format/printf.ts"
import { fingerprint, isTruthy, kindOf, typeOf } from "../runtime/value.ts"
import { Refusal } from "../TemplateError.ts"
import { fixed, type FunctionTable, variadic } from "./signature.ts"
import { toStrings } from "./strings.ts"

const typeIs = fixed(["string", "optional"], (name, value) => typeOf(value) === name)

/** Defaults, conversion and questions about types. */
export const defaults: FunctionTable = {
  default: variadic(["any"], "optional", (fallback, [value = null]) =>
    isTruthy(value) ? value : fallback,
  ),
  empty: fixed(["optional"], (value) => !isTruthy(value)),
  coalesce: variadic([], "optional", (values) => values.find(isTruthy) ?? null),
  all: variadic([], "optional", (values) => values.every(isTruthy)),
  any: variadic([], "optional", (values) => values.some(isTruthy)),
  ternary: fixed(["optional", "optional", "bool"], (yes, no, condition) => (condition ? yes : no)),
  fail: fixed(["string"], (message) => {
    throw new Refusal(message)
  }),
  toString: fixed(["deep"], formatValue),
  toStrings: fixed(["deep"], toStrings),
  deepEqual: fixed(["deep", "deep"], (left, right) => fingerprint(left) === fingerprint(right)),
  kindOf: fixed(["optional"], kindOf),
  kindIs: fixed(["string", "optional"], (name, value) => kindOf(value) === name),
  typeOf: fixed(["optional"], typeOf),
  typeIs,
  typeIsLike: typeIs,
}
