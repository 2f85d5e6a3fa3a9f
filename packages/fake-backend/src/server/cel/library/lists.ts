import { paramOf } from "../types.ts"
import { type Boxed, compare, equals, fail, int, type List, uint, type Value } from "../values.ts"
import { type Cost, define, type Overload, traversal } from "./Overload.ts"
import { duration } from "./time.ts"

const ORDERED = ["int", "uint", "double", "bool", "duration", "timestamp", "string", "bytes"]

const traverses: Cost = (list) => {
  if (list.type.params.length === 0) return { cost: traversal(list.size) }
  const holdsText = /^(string|bytes)$/.test(paramOf(list.type).name)
  return { cost: list.size * (1 + (holdsText ? traversal(list.itemSize) : 0)) }
}

const extreme = (name: string, sign: number) => (list: List) =>
  list.length === 0
    ? fail(`${name} called on empty list`)
    : list.reduce((best, item) => (sign * compare(item, best) > 0 ? item : best))

function summands<A>(list: ReadonlyArray<A>): ReadonlyArray<A> {
  return list.every((item) => typeof item === typeof list[0]) ? list : fail("no such overload")
}

const sumOfBoxes = (list: ReadonlyArray<Boxed<bigint>>): bigint =>
  summands(list).reduce((sum, { value }) => sum + value, 0n)

const has = (list: List) => (item: Value) => list.some((one) => equals(one, item))

const comparesAll =
  (times: number): Cost =>
  (left, right) => ({ cost: 1 + times * left.size * right.size })

export const listFunctions = (): ReadonlyArray<Overload> => [
  ...ORDERED.flatMap((type) =>
    define(
      {
        [`(list<${type}>).isSorted(): bool`]: (list: List) =>
          list.every((item, index) => compare(list[index - 1] ?? item, item) <= 0),
        [`(list<${type}>).min(): ${type}`]: extreme("min", -1),
        [`(list<${type}>).max(): ${type}`]: extreme("max", 1),
      },
      traverses,
    ),
  ),
  ...define(
    {
      "(list<int>).sum(): int": (list: ReadonlyArray<bigint>) =>
        summands(list).reduce((sum, item) => int(sum + item), 0n),
      "(list<double>).sum(): double": (list: ReadonlyArray<number>) =>
        summands(list).reduce((sum, item) => sum + item, 0),
      "(list<uint>).sum(): uint": (list: ReadonlyArray<Boxed<bigint>>) => uint(sumOfBoxes(list)),
      "(list<duration>).sum(): duration": (list: ReadonlyArray<Boxed<bigint>>) =>
        duration(sumOfBoxes(list)),
      "(list<A>).indexOf(A): int": (list: List, item: Value) =>
        BigInt(list.findIndex((one) => equals(one, item))),
      "(list<A>).lastIndexOf(A): int": (list: List, item: Value) =>
        BigInt(list.findLastIndex((one) => equals(one, item))),
    },
    traverses,
  ),
  ...define(
    {
      "sets.contains(list<A>, list<A>): bool": (all: List, some: List) => some.every(has(all)),
      "sets.intersects(list<A>, list<A>): bool": (left: List, right: List) => left.some(has(right)),
    },
    comparesAll(1),
  ),
  ...define(
    {
      "sets.equivalent(list<A>, list<A>): bool": (left: List, right: List) =>
        left.every(has(right)) && right.every(has(left)),
    },
    comparesAll(2),
  ),
]
