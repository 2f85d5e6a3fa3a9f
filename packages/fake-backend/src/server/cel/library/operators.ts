import {
  type Boxed,
  type BuiltMap,
  type CelMap,
  compare,
  equals,
  fail,
  int,
  isList,
  type List,
  numericOf,
  uint,
  unorderedLists,
  type Value,
} from "../values.ts"
import { type Cost, define, type Overload, traversal } from "./Overload.ts"

type Unsigned = Boxed<bigint>

const WHOLE: Readonly<Record<string, (a: bigint, b: bigint) => bigint>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0n ? fail("division by zero") : a / b),
  "%": (a, b) => (b === 0n ? fail("modulus by zero") : a % b),
}
const ORDERS: Readonly<Record<string, (order: number) => boolean>> = {
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
}
const NUMBERS = ["int", "uint", "double"]
/** The real server compares these at a fixed cost, though only with `==`. */
const SMALL = /^(net\.|kubernetes\.(Quantity|Semver|authorization))/

const comparesShorter: Cost = (a, b) => ({ cost: traversal(Math.min(a.size, b.size)) })

const equality: Cost = (a, b, rest) => {
  const name = a.type.name === b.type.name ? a.type.name : ""
  if (SMALL.test(name)) return { cost: 1 }
  if (name === "kubernetes.NamedFormat") return { cost: traversal(64) }
  if (name === "kubernetes.URL") return { cost: b.size < 2 ** 64 ? traversal(b.size) : 1 }
  return comparesShorter(a, b, rest)
}

function comparisons(): ReadonlyArray<Overload> {
  const pairs = [
    ...NUMBERS.flatMap((left) => NUMBERS.map((right) => `${left}, ${right}`)),
    ...["bool", "duration", "timestamp", "string", "bytes"].map((type) => `${type}, ${type}`),
  ]
  return Object.entries(ORDERS).flatMap(([operator, holds]) =>
    pairs.flatMap((pair) =>
      define(
        { [`_${operator}_(${pair}): bool`]: (a: Value, b: Value) => holds(compare(a, b)) },
        /string|bytes/.test(pair) ? comparesShorter : undefined,
      ),
    ),
  )
}

/**
 * Adding to a set skips the items that it has. In a list with keys, a new item replaces the one
 * with its key.
 */
function concatenate(left: List, right: List): List {
  const identify = unorderedLists.get(left)
  if (!identify) return [...left, ...right]
  const merged = [...new Map([...left, ...right].map((item) => [identify(item), item])).values()]
  unorderedLists.set(merged, identify)
  return merged
}

export function lookUp(holder: List | CelMap, key: Value): Value | undefined {
  if (!isList(holder)) return holder.get(key)
  const index = Number(numericOf(key))
  return Number.isInteger(index) ? holder[index] : fail("unsupported index value in list")
}

function index(holder: List | CelMap, key: Value): Value {
  const found = lookUp(holder, key)
  if (found !== undefined) return found
  const shown = typeof key === "string" ? key : (numericOf(key) ?? key === true)
  return fail(`${isList(holder) ? "index out of bounds" : "no such key"}: ${shown}`)
}

const insert = (map: BuiltMap, key: Value, value: Value): BuiltMap =>
  map.get(key) === undefined ? map.set(key, value) : fail("insert failed: key already exists")

/** The evaluator carries these out itself, since they do not evaluate all their arguments. */
export const shortCircuits = (): never => fail("no such overload")

export const operators = (): ReadonlyArray<Overload> => [
  ...define(
    { "_&&_(bool, bool): bool": shortCircuits, "_||_(bool, bool): bool": shortCircuits },
    () => ({
      cost: 0,
    }),
  ),
  ...define({ "_==_(A, A): bool": equals }, equality),
  ...define({ "_!=_(A, A): bool": (a: Value, b: Value) => !equals(a, b) }, comparesShorter),
  ...comparisons(),
  ...Object.entries(WHOLE).flatMap(([operator, apply]) =>
    define({
      [`_${operator}_(int, int): int`]: (a: bigint, b: bigint) => int(apply(a, b)),
      [`_${operator}_(uint, uint): uint`]: (a: Unsigned, b: Unsigned) =>
        uint(apply(a.value, b.value)),
    }),
  ),
  ...define({
    "_?_:_(bool, A, A): A": shortCircuits,
    "@not_strictly_false(bool): bool": shortCircuits,
    "!_(bool): bool": (value: boolean) => !value,
    "-_(int): int": (value: bigint) => int(-value),
    "-_(double): double": (value: number) => -value,
    "_+_(double, double): double": (a: number, b: number) => a + b,
    "_-_(double, double): double": (a: number, b: number) => a - b,
    "_*_(double, double): double": (a: number, b: number) => a * b,
    "_/_(double, double): double": (a: number, b: number) => a / b,
    "_[_](list<A>, int): A": index,
    "_[_](map<K, V>, K): V": index,
    "@in(K, map<K, V>): bool": (key: Value, map: CelMap) => map.get(key) !== undefined,
    "cel.@mapInsert(map<K, V>, K, V): map<K, V>": insert,
    "cel.@mapInsert(map<K, V>, map<K, V>): map<K, V>": (map: BuiltMap, more: CelMap) =>
      more.keys().reduce<BuiltMap>((all, key) => insert(all, key, more.get(key) ?? null), map),
  }),
  ...define(
    { "@in(A, list<A>): bool": (item: Value, list: List) => list.some((one) => equals(one, item)) },
    (_, list) => ({ cost: list.size }),
  ),
  ...define(
    {
      "_+_(string, string): string": (a: string, b: string) => a + b,
      "_+_(bytes, bytes): bytes": (a: Uint8Array, b: Uint8Array) => Uint8Array.from([...a, ...b]),
    },
    (a, b) => ({ cost: traversal(a.size + b.size), size: a.size + b.size }),
  ),
  ...define(
    {
      "_+_(list<A>, list<A>): list<A>": concatenate,
      // No other expression can see a macro's accumulator, so the list can grow in place.
      "@append(list<A>, list<A>): list<A>": (list: Array<Value>, more: List) => {
        list.push(...more)
        return list
      },
    },
    (a, b) => ({ cost: 1, size: a.size + b.size }),
  ),
]
