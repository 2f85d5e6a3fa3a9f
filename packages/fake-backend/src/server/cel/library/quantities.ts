import { ONE, parseQuantity } from "../../shape/quantity.ts"
import { Boxed, fail } from "../values.ts"
import { define, type Overload, readsFirst } from "./Overload.ts"

const TYPE = "kubernetes.Quantity"

/**
 * The real server decides from a quantity's spelling whether it is an integer, so `1000m` is not
 * one.
 */
type Quantity = Boxed<{ readonly nanos: bigint; readonly isWhole: boolean }>

const quantityOf = (nanos: bigint, isWhole: boolean): Quantity =>
  new Boxed(
    TYPE,
    { nanos, isWhole: isWhole && BigInt.asIntN(64, nanos / ONE) === nanos / ONE },
    nanos,
  )

function quantity(text: string): Quantity {
  const { nanos, notation } =
    parseQuantity(text) ??
    fail(
      "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'",
    )
  const [, whole = "", fraction = "", suffix = ""] =
    /(\d*)\.?(\d*)(\D.*)?$/.exec(text.replace(/^[+-]?0*/, "")) ?? []
  if (notation === "binary") {
    const steps = "KMGTPE".indexOf(suffix.charAt(0)) + 1
    return quantityOf(nanos, !fraction && Math.max(1, whole.length) + steps * 3 <= 14)
  }
  const step = parseQuantity(`0.${"1".padStart(fraction.length + 1, "0")}${suffix}`)?.nanos ?? 0n
  return quantityOf(nanos, step * 10n >= ONE && whole.length + fraction.length <= 18)
}

const adding = (sign: bigint) => (left: Quantity, other: Quantity | bigint) => {
  const right = typeof other === "bigint" ? { nanos: other * ONE, isWhole: true } : other.value
  return quantityOf(left.value.nanos + sign * right.nanos, left.value.isWhole && right.isWhole)
}

const signOf = (value: bigint): bigint => (value > 0n ? 1n : value < 0n ? -1n : 0n)

/** The three comparisons that quantities and versions share. */
export const ordering = <A>(
  type: string,
  order: (left: A, right: A) => bigint,
): ReadonlyArray<Overload> =>
  define({
    [`(${type}).compareTo(${type}): int`]: (left: A, right: A) => signOf(order(left, right)),
    [`(${type}).isLessThan(${type}): bool`]: (left: A, right: A) => order(left, right) < 0n,
    [`(${type}).isGreaterThan(${type}): bool`]: (left: A, right: A) => order(left, right) > 0n,
  })

export const quantityFunctions = (): ReadonlyArray<Overload> => [
  ...define(
    {
      [`quantity(string): ${TYPE}`]: quantity,
      "isQuantity(string): bool": (text: string) => parseQuantity(text) !== undefined,
    },
    readsFirst,
  ),
  ...ordering<Quantity>(TYPE, (left, right) => left.value.nanos - right.value.nanos),
  ...define({
    // Kubernetes documents it as a member, and declares it as a function.
    [`sign(${TYPE}): int`]: ({ value }: Quantity) => signOf(value.nanos),
    [`(${TYPE}).isInteger(): bool`]: ({ value }: Quantity) => value.isWhole,
    [`(${TYPE}).asInteger(): int`]: ({ value }: Quantity) =>
      value.isWhole ? value.nanos / ONE : fail("cannot convert value to integer"),
    [`(${TYPE}).asApproximateFloat(): double`]: ({ value }: Quantity) =>
      Number(`${value.nanos}e-9`),
    [`(${TYPE}).add(${TYPE}): ${TYPE}`]: adding(1n),
    [`(${TYPE}).add(int): ${TYPE}`]: adding(1n),
    [`(${TYPE}).sub(${TYPE}): ${TYPE}`]: adding(-1n),
    [`(${TYPE}).sub(int): ${TYPE}`]: adding(-1n),
  }),
]
