// CEL with the commonly used part of the functions that Kubernetes adds to it.
import { Environment } from "@marcbachmann/cel-js"
import { parseQuantity } from "../shape/quantity.ts"
import { isCidr, isIp } from "../validation/names.ts"
import { goRegExp } from "./goRegExp.ts"

export type Program = (variables: { self: unknown; oldSelf?: unknown }) => unknown

type Ordered = ReadonlyArray<bigint | number | string>

class Quantity {
  readonly nanos: bigint

  constructor(text: string) {
    this.nanos = (parseQuantity(text) ?? fail("not a quantity")).nanos
  }
}

function fail(why: string): never {
  throw new Error(why)
}

const sign = (value: bigint): bigint => (value > 0n ? 1n : value < 0n ? -1n : 0n)

function makeEnvironment(): Environment {
  const environment = new Environment({
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
  })
    .registerVariable("self", "dyn")
    .registerVariable("oldSelf", "dyn")
    .registerType("Quantity", Quantity)
  const functions = {
    "string.matchesRe2(string): bool": (text: string, pattern: string) =>
      (goRegExp(pattern) ?? fail("malformed regular expression"))(text),
    "string.replace(string, string): string": (text: string, from: string, to: string) =>
      text.split(from).join(to),
    "string.charAt(int): string": (text: string, index: bigint) =>
      Array.from(text)[Number(index)] ?? "",
    "list.isSorted(): bool": (list: Ordered) =>
      list.every((item, index) => (list[index - 1] ?? item) <= item),
    "list.min(): dyn": (list: Ordered) =>
      list.reduce((least, item) => (item < least ? item : least)),
    "list.max(): dyn": (list: Ordered) => list.reduce((most, item) => (item > most ? item : most)),
    "list.sum(): dyn": (list: ReadonlyArray<bigint>) =>
      list.length > 0 ? list.reduce((sum, item) => sum + item) : 0n,
    "isURL(string): bool": (text: string) => text.startsWith("/") || URL.canParse(text),
    "isIP(string): bool": isIp,
    "isCIDR(string): bool": isCidr,
    "isQuantity(string): bool": (text: string) => parseQuantity(text) !== undefined,
    "quantity(string): Quantity": (text: string) => new Quantity(text),
    "Quantity.sign(): int": ({ nanos }: Quantity) => sign(nanos),
    "Quantity.compareTo(Quantity): int": (left: Quantity, right: Quantity) =>
      sign(left.nanos - right.nanos),
    "Quantity.isLessThan(Quantity): bool": (left: Quantity, right: Quantity) =>
      left.nanos < right.nanos,
    "Quantity.isGreaterThan(Quantity): bool": (left: Quantity, right: Quantity) =>
      left.nanos > right.nanos,
  }
  for (const [signature, handler] of Object.entries(functions))
    environment.registerFunction(signature, handler)
  return environment.registerOperator(
    "Quantity == Quantity",
    (left: Quantity, right: Quantity) => left.nanos === right.nanos,
  )
}

let shared: Environment | undefined
const programs = new Map<string, Program | undefined>()

/** Quoted texts come first, so that they are passed over. */
const MATCHES = /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\.matches\(/g

function compile(source: string): Program | undefined {
  shared ??= makeEnvironment()
  try {
    // The library's own `matches` uses RegExp, and cannot be replaced.
    const program = shared.parse(
      source.replace(MATCHES, (_, quoted?: string) => quoted ?? ".matchesRe2("),
    )
    return program.check().valid ? program : undefined
  } catch {
    return undefined
  }
}

/** `undefined` when the expression is malformed or uses something that is not available here. */
export function celProgram(source: string): Program | undefined {
  if (!programs.has(source)) programs.set(source, compile(source))
  return programs.get(source)
}

export const celOptional = (value: unknown): unknown =>
  celProgram(value === undefined ? "optional.none()" : "optional.of(self)")?.({ self: value })

export const celDuration = (text: string): unknown => celProgram("duration(self)")?.({ self: text })
