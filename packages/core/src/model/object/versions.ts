const DECIMAL = /^(?:0|[1-9]\d*)$/

/**
 * Whether one resource version is later than another. Versions are decimal numbers of any length,
 * which a double cannot hold. An aggregated API may use other text, and then neither is later.
 */
export function isLaterVersion(version: string | undefined, other: string | undefined): boolean {
  if (!version || !other || !DECIMAL.test(version) || !DECIMAL.test(other)) return false
  return version.length === other.length ? version > other : version.length > other.length
}
