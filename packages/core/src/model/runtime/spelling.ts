import { distance } from "fastest-levenshtein"

const LONGEST_NAME = 200

const simplified = (name: string): string => name.slice(0, LONGEST_NAME).toLowerCase()

export function nearestName(name: string, known: Iterable<string>): string | undefined {
  const scored = Array.from(known, (to) => ({
    to,
    edits: distance(simplified(name), simplified(to)),
  }))
  return scored.sort((left, right) => left.edits - right.edits)[0]?.to
}

/** A suffix for a message: empty unless a known name is close. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const nearest = nearestName(name, known)
  if (nearest === undefined) return ""
  const close = distance(simplified(name), simplified(nearest)) <= Math.max(name.length / 3, 1)
  return close ? `; did you mean "${nearest}"?` : ""
}
