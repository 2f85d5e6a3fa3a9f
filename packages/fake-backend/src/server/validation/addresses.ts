import type { Field } from "./Field.ts"
import { isCidr, isIp, isIpv4, isIpv6, type NameRule } from "./names.ts"

export const ipAddress: NameRule = (value) =>
  isIp(value) ? [] : ["must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)"]

export const cidr: NameRule = (value) =>
  isCidr(value) ? [] : ["must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)"]

export const notAnAddress: NameRule = (value) =>
  isIp(value) ? ["must be a DNS name, not an IP address"] : []

/** The canonical form of a valid address. */
export const canonicalIp = (address: string): string =>
  isIpv4(address)
    ? address.split(".").map(Number).join(".")
    : new URL(`http://[${address}]`).hostname.slice(1, -1)

export const canonicalAddress: NameRule = (value) => {
  if (!isIp(value)) return ipAddress(value)
  return canonicalIp(value) === value ? [] : [`must be in canonical form ("${canonicalIp(value)}")`]
}

/** A valid address as a text of 32 or 128 binary digits. */
function bitsOf(address: string): string {
  const binary = (parts: ReadonlyArray<string>, radix: number, width: number): string =>
    parts.map((part) => Number.parseInt(part, radix).toString(2).padStart(width, "0")).join("")
  if (isIpv4(address)) return binary(address.split("."), 10, 8)
  const [head = "", tail = ""] = canonicalIp(address)
    .split("::")
    .map((half) => binary(half.split(":").filter(Boolean), 16, 16))
  return head.padEnd(128 - tail.length, "0") + tail
}

const addressOf = (range: string): string => range.split("/")[0] ?? ""

export const prefixLengthOf = (range: string): number => Number(range.split("/")[1])

/** Whether a valid range holds a valid address, or the first address of another range. */
export function rangeContains(range: string, address: string): boolean {
  const [outer, inner] = [bitsOf(addressOf(range)), bitsOf(addressOf(address))]
  return outer.length === inner.length && inner.startsWith(outer.slice(0, prefixLengthOf(range)))
}

export const hasHostBits = (range: string): boolean =>
  bitsOf(addressOf(range)).includes("1", prefixLengthOf(range))

/** Whether these addresses or ranges are one of each family. */
export const isDualStack = (values: ReadonlyArray<string>): boolean =>
  values.length === 2 && values.map(addressOf).some(isIpv4) && values.map(addressOf).some(isIpv6)

/** Checks a list of addresses or ranges that may hold one of each family. */
export function validateOnePerFamily(
  list: Field,
  values: ReadonlyArray<Field>,
  rule: NameRule,
): void {
  const isSound = values.filter((value) => !value.check(rule)).length === 0
  if (values.length < 2 || (isSound && isDualStack(values.map(({ text }) => text)))) return
  if (!isSound)
    list.problems.add(
      "InternalError",
      list.path,
      "Internal error",
      "failed to check for dual stack",
    )
  list.invalid("may specify no more than one value for each IP family")
}

const SPECIAL_RANGES = {
  "be unspecified": ["0.0.0.0/32", "::/128"],
  "be in the loopback range": ["127.0.0.0/8", "::1/128"],
  "be in the link-local range": ["169.254.0.0/16", "fe80::/10"],
  "be in the link-local multicast range": ["224.0.0.0/24", "ff02::/16"],
}

/** An address that traffic can be sent to from another node. */
export const endpointAddress: NameRule = (value) => {
  if (!isIp(value)) return ipAddress(value)
  return Object.entries(SPECIAL_RANGES)
    .filter(([, ranges]) => ranges.some((range) => rangeContains(range, value)))
    .map(([what, ranges]) => `may not ${what} (${ranges.join(", ")})`)
}
