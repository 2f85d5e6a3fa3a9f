import { utf8Bytes } from "#core"
import { Boxed, type CelMap, fail, type List, typeNameOf, uint, type Value } from "../values.ts"
import { define, type Overload, traversal } from "./Overload.ts"

const TRUTHS = /^(1|t|T|true|TRUE|True)$/
const FALSEHOODS = /^(0|f|F|false|FALSE|False)$/
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i

export const cannotConvert = (to: string): never =>
  fail(`type conversion error from 'string' to '${to}'`)

function wholeOf(text: string, type: "int" | "uint"): bigint {
  const value = (type === "int" ? /^[+-]?\d+$/ : /^\d+$/).test(text)
    ? BigInt(text)
    : cannotConvert(type)
  const cut = type === "int" ? BigInt.asIntN(64, value) : BigInt.asUintN(64, value)
  return cut === value ? value : cannotConvert(type)
}

function doubleOf(text: string): number {
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity
  if (/^nan$/i.test(text)) return Number.NaN
  return DECIMAL.test(text) && Number.isFinite(Number(text))
    ? Number(text)
    : cannotConvert("double")
}

/** Formats a double as Go's `%g` does. */
export function doubleText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "NaN" : value > 0 ? "+Inf" : "-Inf"
  if (Object.is(value, -0)) return "-0"
  const exponent = Number(value.toExponential().split("e")[1])
  return exponent >= -4 && exponent < 6
    ? String(value)
    : value.toExponential().replace(/e(.)(\d)$/, "e$10$2")
}

export function textOfBytes(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes)
  } catch {
    return fail("invalid UTF-8 in bytes, cannot convert to string")
  }
}

const same = (value: Value): Value => value

const SIZES = {
  string: (text: string) => BigInt(Array.from(text).length),
  bytes: (bytes: Uint8Array) => BigInt(bytes.length),
  "list<A>": (list: List) => BigInt(list.length),
  "map<K, V>": (map: CelMap) => BigInt(map.size),
}

export const conversionFunctions = (): ReadonlyArray<Overload> => [
  ...Object.entries(SIZES).flatMap(([type, size]) =>
    define({ [`size(${type}): int`]: size, [`(${type}).size(): int`]: size }),
  ),
  ...["bool", "bytes", "double", "int", "uint", "string", "duration", "timestamp"].flatMap((type) =>
    define({ [`${type}(${type}): ${type}`]: same }),
  ),
  ...define({
    "dyn(A): dyn": same,
    "type(A): type<A>": (value: Value) => new Boxed("type", typeNameOf(value)),
    "bool(string): bool": (text: string) =>
      TRUTHS.test(text) || (FALSEHOODS.test(text) ? false : cannotConvert("bool")),
    "double(int): double": (value: bigint) => Number(value),
    "double(uint): double": ({ value }: Boxed<bigint>) => Number(value),
    "double(string): double": doubleOf,
    "int(uint): int": ({ value }: Boxed<bigint>) =>
      value < 2n ** 63n ? value : fail("integer overflow"),
    "int(double): int": (value: number) =>
      Math.abs(value) < 2 ** 63 ? BigInt(Math.trunc(value)) : fail("integer overflow"),
    "int(string): int": (text: string) => wholeOf(text, "int"),
    "uint(int): uint": uint,
    "uint(double): uint": (value: number) =>
      uint(value >= 0 && value < 2 ** 64 ? BigInt(Math.trunc(value)) : -1n),
    "uint(string): uint": (text: string) => uint(wholeOf(text, "uint")),
    "string(bool): string": String,
    "string(int): string": String,
    "string(uint): string": ({ value }: Boxed<bigint>) => String(value),
    "string(double): string": doubleText,
  }),
  ...define({ "bytes(string): bytes": utf8Bytes }, ({ size }) => ({
    cost: traversal(size),
    size: size * 4,
  })),
  ...define({ "string(bytes): string": textOfBytes }, ({ size }) => ({
    cost: traversal(size),
    size,
  })),
]
