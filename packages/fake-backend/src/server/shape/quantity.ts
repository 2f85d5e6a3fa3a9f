const SYNTAX = /^([+-]?)(\d*)(?:\.(\d*))?([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?$/
const DECIMAL = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]
const BINARY = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]
/** The quantity 1, in the billionths that amounts are held in. */
export const ONE = 10n ** 9n
const LARGEST_BINARY = (2n ** 63n - 1n) * ONE

export interface Quantity {
  readonly nanos: bigint
  readonly notation: "decimal" | "binary" | "exponent"
}

const divideUp = (value: bigint, by: bigint): bigint => (value + by - 1n) / by

const powerOf = (suffix: string): number =>
  DECIMAL.includes(suffix) ? DECIMAL.indexOf(suffix) * 3 - 9 : Number(suffix.slice(1))

export function parseQuantity(text: string): Quantity | undefined {
  const match = text === "" ? null : SYNTAX.exec(text)
  if (!match) return undefined
  const [, sign, whole = "", fraction = "", suffix = ""] = match
  const binary = suffix.endsWith("i")
  const shift = (binary ? 0 : powerOf(suffix)) + 9 - fraction.length
  let nanos = BigInt(`0${whole}${fraction}`) * 1024n ** BigInt(binary ? BINARY.indexOf(suffix) : 0)
  nanos = shift >= 0 ? nanos * 10n ** BigInt(shift) : divideUp(nanos, 10n ** BigInt(-shift))
  if (binary && nanos > LARGEST_BINARY) nanos = LARGEST_BINARY
  const notation = binary ? "binary" : DECIMAL.includes(suffix) ? "decimal" : "exponent"
  return { nanos: sign === "-" ? -nanos : nanos, notation }
}

export function formatQuantity({ nanos, notation }: Quantity): string {
  if (nanos === 0n) return "0"
  if (nanos < 0n) return `-${formatQuantity({ nanos: -nanos, notation })}`
  const binary = notation === "binary" && nanos >= 1024n * ONE && nanos % ONE === 0n
  const base = binary ? 1024n : 1000n
  let amount = binary ? nanos / ONE : nanos
  let steps = 0
  for (; amount % base === 0n; steps++) amount /= base
  if (notation === "exponent") return steps === 3 ? `${amount}` : `${amount}e${steps * 3 - 9}`
  return `${amount}${(binary ? BINARY : DECIMAL)[steps] ?? ""}`
}

const SHORT_WHOLE = /^(?:[1-9]\d?\d?(?:[mkMGT]|[KMGT]i)?|0)$/

/** The form that the server writes, or `undefined` when the text is no quantity. */
export function canonicalQuantity(text: string): string | undefined {
  if (SHORT_WHOLE.test(text)) return text
  const quantity = parseQuantity(text.trim())
  return quantity && (passesForCanonical(text.trim()) ? text.trim() : formatQuantity(quantity))
}

/** The server keeps a text that looks canonical at a glance, such as "+3" or "1.500". */
function passesForCanonical(text: string): boolean {
  const [, , whole = "", fraction = "", suffix = ""] = SYNTAX.exec(text) ?? []
  const digits = (whole.replace(/^0+/, "") || "0") + fraction
  if (suffix.endsWith("i")) {
    return !fraction && digits.length + BINARY.indexOf(suffix) * 3 <= 14 && Number(digits) % 8 !== 0
  }
  const scale = powerOf(suffix) - fraction.length
  return digits.length <= 18 && scale >= -9 && scale % 3 === 0 && !/^0|000$/.test(digits)
}

/** Resource lists hold nothing finer than thousandths. */
export function roundUpToMilli(text: string): string {
  const quantity = SHORT_WHOLE.test(text) ? undefined : parseQuantity(text)
  if (!quantity || quantity.nanos % 1_000_000n === 0n) return text
  const sign = quantity.nanos < 0n ? -1n : 1n
  const nanos = sign * divideUp(sign * quantity.nanos, 1_000_000n) * 1_000_000n
  return formatQuantity({ ...quantity, nanos })
}

const SIMPLE = /^(\d{1,9})(m|Mi|Gi)?$/
const NANOS_IN: Readonly<Record<string, bigint>> = {
  "": ONE,
  m: ONE / 1000n,
  Mi: ONE << 20n,
  Gi: ONE << 30n,
}

/**
 * Returns a quantity in billionths, or 0 for any other value. Common spellings skip the full
 * parser.
 */
export function nanosOf(value: unknown): bigint {
  if (typeof value !== "string") return 0n
  const [, digits, suffix = ""] = SIMPLE.exec(value) ?? []
  return digits ? BigInt(digits) * (NANOS_IN[suffix] ?? 0n) : (parseQuantity(value)?.nanos ?? 0n)
}
