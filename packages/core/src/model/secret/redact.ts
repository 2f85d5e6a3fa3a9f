import { describeRef, type KindRef, type ObjectRef } from "../object/ref.ts"

export const REDACTED = "[redacted]"

/** Shorter values, such as "admin" or "true", are also ordinary words in names and messages. */
export const MIN_REDACTED_LENGTH = 8

/** A shorter value counts only as a whole word, or a value "a" would leave nothing to read. */
const MIN_EMBEDDED_LENGTH = 4

const isWordCharacter = (character: string | undefined): boolean =>
  character !== undefined && /[\p{L}\p{N}]/u.test(character)

/** The phrases in which our messages and the server's name an object. */
export function mentionsOf(ref: KindRef | ObjectRef): ReadonlyArray<string> {
  if (!("name" in ref)) return []
  const { name, namespace } = ref
  const endings = ["not found", "already exists", "is forbidden", "is invalid"]
  const ofName = [describeRef(ref), ...endings.map((ending) => `"${name}" ${ending}`)]
  if (!namespace) return ofName
  return [
    ...ofName,
    `namespaces "${namespace}"`,
    `namespace "${namespace}"`,
    `in namespace ${namespace}`,
  ]
}

function* occurrences(text: string, part: string): Generator<readonly [number, number]> {
  if (part === "") return
  for (let start = text.indexOf(part); start >= 0; start = text.indexOf(part, start + 1))
    yield [start, start + part.length]
}

/** For each position, where the phrases that cover it end. */
function endsOfPhrases(text: string, phrases: Iterable<string>): Uint32Array {
  const ends = new Uint32Array(text.length)
  for (const phrase of phrases) {
    for (const [start, end] of occurrences(text, phrase))
      for (let at = start; at < end; at++) ends[at] = Math.max(ends[at] ?? 0, end)
  }
  return ends
}

/**
 * Replaces every occurrence of the values, overlapping ones too, unless it lies wholly inside a
 * public phrase. A Secret's user name often equals the name of a Namespace, and hiding that known
 * name would reveal the value.
 */
export function redact(
  text: string,
  values: Iterable<string>,
  publicPhrases: () => Iterable<string> = () => [],
): string {
  let hidden: Uint8Array | undefined
  let publicUntil: Uint32Array | undefined
  for (const value of values) {
    for (const [start, end] of occurrences(text, value)) {
      const isEmbedded = isWordCharacter(text[start - 1]) || isWordCharacter(text[end])
      if (isEmbedded && value.length < MIN_EMBEDDED_LENGTH) continue
      publicUntil ??= endsOfPhrases(text, publicPhrases())
      if (end <= (publicUntil[start] ?? 0)) continue
      hidden ??= new Uint8Array(text.length)
      hidden.fill(1, start, end)
    }
  }
  if (!hidden) return text
  let result = ""
  for (let index = 0; index < text.length; index++) {
    if (!hidden[index]) result += text[index]
    else if (!hidden[index - 1]) result += REDACTED
  }
  return result
}

/** A refused patch is quoted with the whole stored object, whose values the client never saw. */
export const redactObjectDumps = (text: string): string =>
  text.replace(/(Invalid value: )"(?:\{|map\[|&\{)[^"\\]*(?:\\.[^"\\]*)*"/g, `$1${REDACTED}`)
