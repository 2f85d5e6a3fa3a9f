import {
  Boxed,
  CelMap,
  fail,
  isOptional,
  type List,
  type Optional,
  optional,
  type Value,
} from "../values.ts"
import { lookUp, shortCircuits } from "./operators.ts"
import { define, type Overload } from "./Overload.ts"

function isZero(value: Value): boolean {
  if (value instanceof Boxed) return value.value === 0n
  if (value instanceof CelMap) return value.size === 0
  return typeof value === "object" && value !== null
    ? value.length === 0
    : value === 0 || (!value && !Number.isNaN(value))
}

function index(given: Optional | List | CelMap, key: Value): Optional {
  const holder = given instanceof Boxed ? (given.value as List | CelMap | undefined) : given
  return optional(holder && lookUp(holder, key))
}

const unwrap = (list: List): List =>
  list.flatMap((item) => {
    if (!isOptional(item)) fail("value is not optional")
    return item.value === undefined ? [] : [item.value]
  })

export const optionalFunctions = (): ReadonlyArray<Overload> =>
  define({
    "optional.of(V): optional<V>": optional,
    "optional.ofNonZeroValue(V): optional<V>": (value: Value) =>
      optional(isZero(value) ? undefined : value),
    "optional.none(): optional<V>": () => optional(undefined),
    "(optional<V>).hasValue(): bool": ({ value }: Optional) => value !== undefined,
    "(optional<V>).value(): V": ({ value }: Optional) =>
      value === undefined ? fail("optional.none() dereference") : value,
    "(optional<V>).or(optional<V>): optional<V>": shortCircuits,
    "(optional<V>).orValue(V): V": shortCircuits,
    "_[?_](list<V>, int): optional<V>": index,
    "_[?_](optional<list<V>>, int): optional<V>": index,
    "_[?_](map<K, V>, K): optional<V>": index,
    "_[?_](optional<map<K, V>>, K): optional<V>": index,
    "_[_](optional<list<V>>, int): optional<V>": index,
    "_[_](optional<map<K, V>>, K): optional<V>": index,
    "(list<V>).first(): optional<V>": (list: List) => optional(list[0]),
    "(list<V>).last(): optional<V>": (list: List) => optional(list.at(-1)),
    "optional.unwrap(list<optional<V>>): list<V>": unwrap,
    "(list<optional<V>>).unwrapOpt(): list<V>": unwrap,
  })
