/** In characters, for each of the two generations that one function keeps. */
const MAX_REMEMBERED = 2 * 1024 * 1024
const COST_OF_ENTRY = 128

/**
 * Gives a table of recent results by text. An idle pass digests the same texts as the last one did,
 * and a lookup costs less than SHA-256 in JavaScript.
 */
export function remembering(): (text: string, compute: () => string) => string {
  let [recent, older] = [new Map<string, string>(), new Map<string, string>()]
  let size = 0
  return (text, compute) => {
    const known = recent.get(text)
    if (known !== undefined) return known
    const result = older.get(text) ?? compute()
    size += text.length + COST_OF_ENTRY
    if (size > MAX_REMEMBERED) [recent, older, size] = [new Map(), recent, 0]
    else recent.set(text, result)
    return result
  }
}
