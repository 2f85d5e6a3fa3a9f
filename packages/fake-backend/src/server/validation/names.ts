/** Returns the error messages for a value, or none if it is valid. */
export type NameRule = (value: string) => ReadonlyArray<string>

const FINE: ReadonlyArray<string> = []

function rule(limit: number, pattern: RegExp, complaint: string): NameRule {
  return (value) => {
    const matches = pattern.test(value)
    if (matches && value.length <= limit) return FINE
    const tooLong = value.length > limit ? [`must be no more than ${limit} characters`] : []
    return matches ? tooLong : [...tooLong, complaint]
  }
}

const ENDS = "must start and end with an alphanumeric character"

export const dnsLabel = rule(
  63,
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/,
  `a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and ${ENDS}`,
)

export const dnsSubdomain = rule(
  253,
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/,
  `a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and ${ENDS}`,
)

export const dns1035Label = rule(
  63,
  /^[a-z]([-a-z0-9]*[a-z0-9])?$/,
  "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character",
)

const LABEL_CHARACTERS = `consist of alphanumeric characters, '-', '_' or '.', and ${ENDS}`

export const labelValue = rule(
  63,
  /^([A-Za-z0-9]([-\w.]*[A-Za-z0-9])?)?$/,
  `a valid label must be an empty string or ${LABEL_CHARACTERS}`,
)

const namePart = rule(63, /^[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/, `must ${LABEL_CHARACTERS}`)

const SOUND_KEY = /^([a-z0-9]+([.-][a-z0-9]+)*\/)?[A-Za-z0-9]([-\w.]*[A-Za-z0-9])?$/

/** A label key: a name, with an optional DNS prefix. */
export const qualifiedName: NameRule = (value) => {
  if (value.length <= 63 && SOUND_KEY.test(value)) return FINE
  const [first = "", second, third] = value.split("/")
  if (third !== undefined) {
    return [`a qualified name must ${LABEL_CHARACTERS}, with an optional DNS prefix and '/'`]
  }
  const name = second ?? first
  const prefix = second === undefined ? FINE : first ? dnsSubdomain(first) : ["must be non-empty"]
  return [
    ...prefix.map((complaint) => `prefix part ${complaint}`),
    ...(name ? FINE : ["name part must be non-empty"]),
    ...namePart(name).map((complaint) => `name part ${complaint}`),
  ]
}

export const pathSegment: NameRule = (value) => {
  if (value === "." || value === "..") return [`may not be '${value}'`]
  if (!/[/%]/.test(value)) return FINE
  return ["/", "%"].filter((c) => value.includes(c)).map((c) => `may not contain '${c}'`)
}

const keyCharacters = rule(
  253,
  /^[-.\w]+$/,
  "a valid config key must consist of alphanumeric characters, '-', '_' or '.'",
)

export const configKey: NameRule = (value) => {
  if (value === "." || value === "..") return [`must not be '${value}'`]
  const complaints = keyCharacters(value)
  return value.startsWith("..") ? [...complaints, "must not start with '..'"] : complaints
}

export const portName: NameRule = (value) => [
  ...rule(
    15,
    /^[-a-z0-9]+$/,
    "must contain only alpha-numeric characters (a-z, 0-9), and hyphens (-)",
  )(value),
  ...(/[a-z]/.test(value) ? FINE : ["must contain at least one letter (a-z)"]),
  ...(value.includes("--") ? ["must not contain consecutive hyphens"] : FINE),
  ...(/^-|-$/.test(value) ? ["must not begin or end with a hyphen"] : FINE),
]

/** For a reference that may be the start of a generated name. */
export const asPrefix =
  (rule: NameRule): NameRule =>
  (value) =>
    rule(value.replace(/.-$/, "a"))

export const domainPrefixedPath: NameRule = (value) => {
  const [, host, path] = /^([^/]+)\/(.+)$/s.exec(value) ?? []
  if (!host || !path) return ['must be a domain-prefixed path (such as "acme.io/foo")']
  const isPlain = /^[\w/\-.~%!$&'()*+,;=:]+$/.test(path)
  return [...dnsSubdomain(host), ...(isPlain ? FINE : ["must be a valid URL path"])]
}

export const relativePath: NameRule = (value) => [
  ...(value.startsWith("/") ? ["must be a relative path"] : FINE),
  ...withoutBacksteps(value),
]

export const withoutBacksteps: NameRule = (value) =>
  value.split("/").includes("..") ? ["must not contain '..'"] : FINE

export const isIpv4 = (value: string): boolean =>
  /^\d{1,3}(\.\d{1,3}){3}$/.test(value) && value.split(".").every((part) => Number(part) < 256)

export const isIpv6 = (value: string): boolean =>
  /^[\da-f:.]+$/i.test(value) && URL.canParse(`http://[${value}]`)

export const isIp = (value: string): boolean => isIpv4(value) || isIpv6(value)

export function isCidr(value: string): boolean {
  const [, address = "", bits] = /^(.+)\/(\d{1,3})$/.exec(value) ?? []
  return Number(bits) <= (isIpv4(address) ? 32 : isIpv6(address) ? 128 : -1)
}
