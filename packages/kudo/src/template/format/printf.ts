import { checkTextLength } from "../runtime/Budget.ts"
import { bytesOf } from "../runtime/bytes.ts"
import { asInteger, Complex, isNil, sortedEntries, typeOf, type Value } from "../runtime/value.ts"
import { Refusal } from "../TemplateError.ts"
import { formatFloat, formatPlainFloat } from "./float.ts"
import { goQuote, hex, isPrintable } from "./quote.ts"

interface Directive {
  readonly verb: string
  readonly flags: string
  readonly width?: number | undefined
  readonly precision?: number | undefined
}

const WIDEST = 1_000_000
const RADIXES = new Map(Object.entries({ v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 }))

function pad(text: string, { flags, width }: Directive, zeros = flags.includes("0")): string {
  if (width === undefined) return text
  const missing = Math.max(width - Array.from(text).length, 0)
  if (flags.includes("-")) return text + " ".repeat(missing)
  return (zeros ? "0" : " ").repeat(missing) + text
}

function signOf(negative: boolean, { flags }: Directive): string {
  if (negative) return "-"
  return flags.includes("+") ? "+" : flags.includes(" ") ? " " : ""
}

/** Zeros go between the sign and the digits. */
function zeroFilled(digits: string, sign: string, { flags, width = 0 }: Directive): string {
  const fills = flags.includes("0") && !flags.includes("-")
  return fills ? digits.padStart(width - sign.length, "0") : digits
}

function integer(value: bigint, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive
  if (verb === "c" || verb === "q" || verb === "U") {
    const valid = value >= 0 && value <= 0x10ffff && (value < 0xd800 || value > 0xdfff)
    const character = String.fromCodePoint(valid ? Number(value) : 0xfffd)
    if (verb === "c") return pad(character, directive)
    const quoted = goQuote(character, { mark: "'", ascii: flags.includes("+") })
    if (verb === "q") return pad(quoted, directive)
    const code = BigInt.asUintN(64, value).toString(16).toUpperCase()
    const shown = flags.includes("#") && valid && isPrintable(character) ? ` '${character}'` : ""
    return pad(`U+${code.padStart(Math.max(precision ?? 0, 4), "0")}${shown}`, directive, false)
  }
  const radix = RADIXES.get(verb)
  if (radix === undefined) return undefined
  if (precision === 0 && value === 0n) return pad("", directive, false)
  const sign = signOf(value < 0, directive)
  const bare = (value < 0 ? -value : value).toString(radix)
  let digits =
    precision === undefined ? zeroFilled(bare, sign, directive) : bare.padStart(precision, "0")
  if (flags.includes("#") && radix === 8) digits = digits.replace(/^0?/, "0")
  else if (flags.includes("#") && radix !== 10) digits = `0${verb}${digits}`
  if (verb === "O") digits = `0o${digits}`
  return pad(sign + (verb === "X" ? digits.toUpperCase() : digits), directive, false)
}

function float(value: number, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive
  const style = verb === "v" ? "g" : verb.toLowerCase()
  if (style !== "e" && style !== "f" && style !== "g") {
    const whole = asInteger(value)
    return whole === undefined ? undefined : integer(whole, directive)
  }
  const sign = signOf(value < 0 || Object.is(value, -0), directive)
  if (Number.isNaN(value)) return pad(`${sign}NaN`, directive, false)
  if (!Number.isFinite(value)) return pad(`${sign || "+"}Inf`, directive, false)
  let digits =
    verb === "v" && precision === undefined
      ? formatPlainFloat(Math.abs(value))
      : formatFloat(Math.abs(value), style, precision)
  if (flags.includes("#") && verb !== "v") {
    const [mantissa = "", exponent] = digits.split("e")
    const significant = mantissa.replace(".", "").replace(/^0+(?=.)/, "").length
    const zeros = style === "g" ? Math.max((precision ?? 6) - significant, 0) : 0
    digits = `${mantissa}${mantissa.includes(".") ? "" : "."}${"0".repeat(zeros)}`
    if (exponent !== undefined) digits += `e${exponent}`
  }
  if (verb === "E" || verb === "G") digits = digits.toUpperCase()
  return pad(sign + zeroFilled(digits, sign, directive), directive, false)
}

function string(value: string, directive: Directive): string | undefined {
  const { verb, flags, precision } = directive
  const alternate = flags.includes("#")
  if (verb === "x" || verb === "X") {
    const bytes = bytesOf(value).subarray(0, precision)
    checkTextLength(bytes.length * 2)
    const prefix = alternate && bytes.length > 0 ? "0x" : ""
    const text = flags.includes(" ")
      ? Array.from(bytes, (byte) => prefix + hex(byte, 2)).join(" ")
      : prefix + bytes.toString("hex")
    return pad(verb === "X" ? text.toUpperCase() : text, directive)
  }
  const text = precision === undefined ? value : Array.from(value).slice(0, precision).join("")
  if (verb === "s" || (verb === "v" && !alternate)) return pad(text, directive)
  if (verb === "v") return pad(goQuote(text), directive)
  if (verb !== "q") return undefined
  const raw = alternate && !/[`\ufeff\p{Cs}]|(?![\t\x80-\x9f])\p{Cc}/u.test(text)
  return pad(raw ? `\`${text}\`` : goQuote(text, { ascii: flags.includes("+") }), directive)
}

function collection(value: Value[] | Map<string, Value>, directive: Directive): string {
  const asSource = directive.verb === "v" && directive.flags.includes("#")
  let length = 0
  const item = (inner: Value): string => {
    const nil = asSource ? "interface {}(nil)" : "<nil>"
    const text = isNil(inner) ? nil : format(inner, directive)
    checkTextLength((length += text.length))
    return text
  }
  const items = Array.isArray(value)
    ? value.map(item)
    : sortedEntries(value).map(([key, inner]) => `${item(key)}:${item(inner)}`)
  if (asSource) return `${typeOf(value)}{${items.join(", ")}}`
  return `${Array.isArray(value) ? "" : "map"}[${items.join(" ")}]`
}

function formatIfApt(value: Exclude<Value, null>, directive: Directive): string | undefined {
  const { verb, flags } = directive
  if (typeof value === "string") return string(value, directive)
  if (typeof value === "bigint") return integer(value, directive)
  if (typeof value === "number") return float(value, directive)
  if (typeof value === "boolean")
    return "tv".includes(verb) ? pad(`${value}`, directive) : undefined
  if (Array.isArray(value) || value instanceof Map) return collection(value, directive)
  if (!(value instanceof Complex) || !"veEfFgG".includes(verb)) return undefined
  const signed = { ...directive, verb: verb === "v" ? "g" : verb, flags: `${flags}+` }
  return `(${float(value.real, directive)}${float(value.imaginary, signed)}i)`
}

function format(value: Value, directive: Directive): string {
  const { verb } = directive
  if (isNil(value)) return "vT".includes(verb) ? pad("<nil>", directive) : `%!${verb}(<nil>)`
  if (verb === "T") return format(typeOf(value), { ...directive, verb: "s" })
  const text = formatIfApt(value, directive)
  if (text !== undefined) return text
  const fallback = { ...directive, verb: typeof value === "string" ? "s" : "v" }
  return `%!${verb}(${typeOf(value)}=${format(value, fallback)})`
}

/** Go's `%v`. */
export const formatValue = (value: Value): string =>
  typeof value === "string" ? value : format(value, { verb: "v", flags: "" })

const DIRECTIVE =
  /%([-+# 0]*)(?:(?:\[(\d+)\])?(\*)|(\d+))?(?:(\.)(?:(?:\[(\d+)\])?(\*)|(\d+))?)?(?:\[(\d+)\])?([^]?)/gu

/** Go's `fmt.Sprintf`, which reports a mismatch in its output: `%!d(string=a)`. */
export function sprintf(pattern: string, args: ReadonlyArray<Value>): string {
  let next = 0
  let reordered = false
  let length = pattern.length

  const expand = (groups: ReadonlyArray<string | undefined>): string => {
    const [given = "", widthIndex, widthStar, widthDigits, dot] = groups
    const [precisionIndex, precisionStar, precisionDigits, index, verb = ""] = groups.slice(5)
    let complaints = ""
    let badIndex = false
    const seek = (position: string | undefined): void => {
      if (position === undefined) return
      reordered = true
      if (Number(position) >= 1 && Number(position) <= args.length) next = Number(position) - 1
      else badIndex = true
    }
    const size = (name: string, star?: string, position?: string, digits?: string) => {
      if (star === undefined) return digits === undefined ? undefined : Number(digits)
      seek(position)
      const value = next < args.length ? asInteger(args[next++] ?? null) : undefined
      if (value !== undefined && (value >= 0 || name === "WIDTH")) return Number(value)
      complaints += `%!(BAD${name})`
      return undefined
    }
    const width = size("WIDTH", widthStar, widthIndex, widthDigits)
    const precision =
      dot === undefined
        ? undefined
        : size("PREC", precisionStar, precisionIndex, precisionDigits ?? "0")
    if (Math.max(Math.abs(width ?? 0), precision ?? 0) > WIDEST) {
      throw new Refusal(`a width or precision is above the limit of ${WIDEST}`)
    }
    seek(index)
    if (verb === "") return `${complaints}%!(NOVERB)`
    if (verb === "%") return `${complaints}%`
    if (badIndex) return `${complaints}%!${verb}(BADINDEX)`
    if (next >= args.length) return `${complaints}%!${verb}(MISSING)`
    // With `v`, a plus asks for field names, not for a sign.
    const flags = (verb === "v" ? given.replaceAll("+", "") : given) + ((width ?? 0) < 0 ? "-" : "")
    const directive = { verb, flags, precision, width: width && Math.abs(width) }
    return complaints + format(args[next++] ?? null, directive)
  }

  const text = pattern.replace(DIRECTIVE, (_, ...groups: Array<string | undefined>) => {
    const expanded = expand(groups)
    checkTextLength((length += expanded.length))
    return expanded
  })
  if (reordered || next >= args.length) return text
  const extra = args
    .slice(next)
    .map((value) => (isNil(value) ? "<nil>" : `${typeOf(value)}=${formatValue(value)}`))
  return `${text}%!(EXTRA ${extra.join(", ")})`
}

/** Go's `fmt.Sprint`: a space goes between neighbours of which neither is a string. */
export const sprint = (args: ReadonlyArray<Value>): string =>
  args
    .map((value, index) => {
      const spaced = index > 0 && typeof value !== "string" && typeof args[index - 1] !== "string"
      return (spaced ? " " : "") + formatValue(value)
    })
    .join("")
