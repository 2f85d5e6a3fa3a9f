// The server cuts a bound to a 64-bit integer before it compares a whole number with it. So with
// `minimum: 0.5` it takes 0, and with `maximum: 1e30` it takes no whole number at all.
import type { JsonRecord } from "#core"
import type { Variant } from "./Node.ts"

const LARGEST = 2 ** 63 - 1024

interface Side {
  readonly keyword: "minimum" | "maximum"
  readonly exclusive: "exclusiveMinimum" | "exclusiveMaximum"
  /** The direction in which the valid numbers lie. */
  readonly sign: 1 | -1
}

const SIDES: ReadonlyArray<Side> = [
  { keyword: "minimum", exclusive: "exclusiveMinimum", sign: 1 },
  { keyword: "maximum", exclusive: "exclusiveMaximum", sign: -1 },
]

const exactly = (value: number): JsonRecord => ({ minimum: value, maximum: value })

function sideLimits({ type, bounds }: Variant, side: Side): ReadonlyArray<JsonRecord> {
  const { keyword, exclusive, sign } = side
  const [closed, open] = [bounds[keyword], bounds[exclusive]]
  const isOpen = open !== undefined && (closed === undefined || sign * open >= sign * closed)
  const bound = isOpen ? open : closed
  if (bound === undefined || bound === -sign * Number.MAX_VALUE) return []
  const plain = { [keyword]: bound, ...(isOpen && { [exclusive]: true }) }
  if (Math.abs(bound) > LARGEST) {
    const whole = { [keyword]: Math.sign(bound) * LARGEST }
    if (type === "integer") return [whole]
    return sign * bound < 0 ? [{ anyOf: [plain, whole] }] : [plain, whole]
  }
  if (Number.isInteger(bound)) return [plain]
  if (type === "integer") return [{ [keyword]: sign * Math.ceil(sign * bound) || 0 }]
  const cut = Math.trunc(bound) || 0
  const isCutValid = sign * cut > sign * bound
  if (isCutValid) return isOpen ? [{ anyOf: [plain, exactly(cut)] }] : [plain]
  return isOpen ? [plain] : [plain, { not: exactly(cut) }]
}

/** The bounds of a number, written so that the server gives the right answer for whole ones too. */
export const numberLimits = (variant: Variant): ReadonlyArray<JsonRecord> => [
  ...SIDES.flatMap((side) => sideLimits(variant, side)),
  ...variant.multiples.map((multipleOf) => ({ multipleOf })),
]
