import { canonicalIp } from "../../validation/addresses.ts"
import { isIpv4, isIpv6 } from "../../validation/names.ts"
import { Boxed, fail } from "../values.ts"
import { define, type Overload, readsFirst, traversal } from "./Overload.ts"

/** A CIDR range. A single address is a range whose prefix has the full width. */
interface Range {
  readonly width: 32 | 128
  readonly bits: bigint
  readonly prefix: number
}

type Net = Boxed<Range>

const bitsOf = (groups: ReadonlyArray<string>, each: bigint, radix: string): bigint =>
  groups.reduce((bits, group) => (bits << each) | BigInt(radix + group), 0n)

/** Leading zeros, zones and IPv4 addresses in IPv6 form are refused. */
function parseAddress(text: string): Range | undefined {
  if (isIpv4(text)) {
    return /\b0\d/.test(text)
      ? undefined
      : { width: 32, prefix: 32, bits: bitsOf(text.split("."), 8n, "") }
  }
  if (!isIpv6(text)) return undefined
  const [head = [], tail = []] = canonicalIp(text)
    .split("::")
    .map((half) => half.split(":").filter(Boolean))
  const zeros = Array.from({ length: 8 - head.length - tail.length }, () => "0")
  const bits = bitsOf([...head, ...zeros, ...tail], 16n, "0x")
  return bits >> 32n === 0xffffn ? undefined : { width: 128, prefix: 128, bits }
}

function parseRange(text: string): Range | undefined {
  const [, address = "", prefix] = /^(.*)\/(0|[1-9]\d*)$/.exec(text) ?? []
  const range = parseAddress(address)
  return range && Number(prefix) <= range.width ? { ...range, prefix: Number(prefix) } : undefined
}

function addressText({ width, bits }: Range): string {
  const groups =
    bits
      .toString(16)
      .padStart(width / 4, "0")
      .match(width === 32 ? /../g : /..../g) ?? []
  return width === 32
    ? groups.map((group) => Number(`0x${group}`)).join(".")
    : canonicalIp(groups.join(":"))
}

const ipOf = (range: Range): Net =>
  new Boxed("net.IP", { ...range, prefix: range.width }, addressText(range))
const cidrOf = (range: Range): Net =>
  new Boxed("net.CIDR", range, `${addressText(range)}/${range.prefix}`)

const ip = (text: string): Net =>
  ipOf(
    parseAddress(text) ??
      fail(`IP Address ${JSON.stringify(text)} parse error during conversion from string`),
  )
const cidr = (text: string): Net =>
  cidrOf(parseRange(text) ?? fail("network address parse error during conversion from string"))

function masked({ width, bits }: Range, prefix: number): bigint {
  const rest = BigInt(width - prefix)
  return (bits >> rest) << rest
}

const contains = ({ value: outer }: Net, { value: inner }: Net): boolean =>
  outer.width === inner.width &&
  outer.prefix <= inner.prefix &&
  masked(outer, outer.prefix) === masked(inner, outer.prefix)

const isIn =
  (...ranges: ReadonlyArray<string>) =>
  (address: Net): boolean =>
    ranges.some((range) => contains(cidr(range), address))

const UNSPECIFIED = ["0.0.0.0/32", "::/128"]
const LOOPBACK = ["127.0.0.0/8", "::1/128"]
const LINK_LOCAL = ["169.254.0.0/16", "fe80::/10"]
const MULTICAST = ["224.0.0.0/4", "ff00::/8", "255.255.255.255/32"]

const text = ({ identity }: Net): string => identity as string

/**
 * Defines `containsIP` or `containsCIDR`. `base` is the fixed cost, and a string argument adds the
 * cost of parsing it.
 */
const containing = (base: number, receiver: string, parse: typeof ip): ReadonlyArray<Overload> => [
  ...define({ [`(net.CIDR).contains${receiver}(net.${receiver}): bool`]: contains }, () => ({
    cost: base,
  })),
  ...define(
    {
      [`(net.CIDR).contains${receiver}(string): bool`]: (range: Net, other: string) =>
        contains(range, parse(other)),
    },
    (_, other) => ({ cost: base + traversal(other.size) }),
  ),
]

export const networkFunctions = (): ReadonlyArray<Overload> => [
  ...define(
    {
      "ip(string): net.IP": ip,
      "cidr(string): net.CIDR": cidr,
      "isIP(string): bool": (given: string) => parseAddress(given) !== undefined,
      "isCIDR(string): bool": (given: string) => parseRange(given) !== undefined,
    },
    readsFirst,
  ),
  ...define(
    { "ip.isCanonical(string): bool": (given: string) => text(ip(given)) === given },
    ({ size }) => ({
      cost: Math.ceil(size * 0.2),
    }),
  ),
  ...containing(4, "IP", ip),
  ...containing(7, "CIDR", cidr),
  ...define({
    "string(net.IP): string": text,
    "string(net.CIDR): string": text,
    "(net.IP).family(): int": ({ value }: Net) => (value.width === 32 ? 4n : 6n),
    "(net.IP).isUnspecified(): bool": isIn(...UNSPECIFIED),
    "(net.IP).isLoopback(): bool": isIn(...LOOPBACK),
    "(net.IP).isLinkLocalUnicast(): bool": isIn(...LINK_LOCAL),
    "(net.IP).isLinkLocalMulticast(): bool": (address: Net) =>
      /^(224\.0\.0\.|ff[\da-f]2:)/.test(text(address)),
    "(net.IP).isGlobalUnicast(): bool": (address: Net) =>
      !isIn(...UNSPECIFIED, ...LOOPBACK, ...LINK_LOCAL, ...MULTICAST)(address),
    "(net.CIDR).ip(): net.IP": ({ value }: Net) => ipOf(value),
    "(net.CIDR).prefixLength(): int": ({ value }: Net) => BigInt(value.prefix),
    "(net.CIDR).masked(): net.CIDR": ({ value }: Net) =>
      cidrOf({ ...value, bits: masked(value, value.prefix) }),
  }),
]
