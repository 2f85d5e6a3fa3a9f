/** The number 0.`digits` × 10^`point`. Zero has no digits. */
interface Decimal {
  readonly digits: string
  readonly point: number
}

const trimZeros = (digits: string): string => digits.replace(/(?<!0)0+$/, "")

function shortest(size: number): Decimal {
  const [mantissa = "", exponent] = size.toExponential().split("e")
  return { digits: trimZeros(mantissa.replace(".", "")), point: Number(exponent) + 1 }
}

/** Every digit of a float. `toFixed` would round ties up, where Go rounds them to even. */
function exact(size: number): Decimal {
  if (size === 0) return { digits: "", point: 1 }
  let halvings = 0
  let whole = size
  for (; !Number.isInteger(whole); halvings++) whole *= 2
  const digits = String(BigInt(whole) * 5n ** BigInt(halvings))
  return { digits: trimZeros(digits), point: digits.length - halvings }
}

function rounded({ digits, point }: Decimal, keep: number): Decimal {
  if (keep >= digits.length) return { digits, point }
  if (keep < 0) return { digits: "", point: 1 }
  const kept = digits.slice(0, keep)
  const rest = digits.slice(keep)
  const up = rest === "5" ? /[13579]$/.test(kept) : rest > "5"
  const result = up ? String(BigInt(`0${kept}`) + 1n) : kept
  return { digits: trimZeros(result), point: point + result.length - keep }
}

function scientific({ digits, point }: Decimal, places: number): string {
  const padded = digits.padEnd(places + 1, "0")
  const exponent = digits === "" ? 0 : point - 1
  const suffix = `e${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`
  return `${padded[0]}${places > 0 ? "." : ""}${padded.slice(1)}${suffix}`
}

function plain({ digits, point }: Decimal, places: number): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0") : "0"
  const fraction = point > 0 ? digits.slice(point) : "0".repeat(-point) + digits
  return places > 0 ? `${whole}.${fraction.padEnd(places, "0").slice(0, places)}` : whole
}

/** Go's `%e`, `%f` and `%g`, for a finite number without its sign. */
export function formatFloat(size: number, verb: "e" | "f" | "g", precision?: number): string {
  if (verb === "g") {
    const significant = precision === undefined ? 6 : Math.max(precision, 1)
    const decimal = precision === undefined ? shortest(size) : rounded(exact(size), significant)
    const exponent = decimal.point - 1
    return exponent < -4 || exponent >= significant
      ? scientific(decimal, decimal.digits.length - 1)
      : plain(decimal, decimal.digits.length - decimal.point)
  }
  const places = precision ?? 6
  const decimal = exact(size)
  return verb === "e"
    ? scientific(rounded(decimal, places + 1), places)
    : plain(rounded(decimal, decimal.point + places), places)
}

/** Go's `%v`, except that large numbers keep their digits: Go's `1e+06` is 0 to `int`. */
export const formatPlainFloat = (size: number): string =>
  size >= 1 && size < 1e21 ? String(size) : formatFloat(size, "g")
