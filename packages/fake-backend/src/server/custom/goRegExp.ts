import { RE2JS } from "re2js"

/** The cache is bounded, because a CEL rule can take its pattern from any object. */
const MOST_KEPT = 10_000

const compiled = new Map<string, RE2JS | undefined>()

function compile(pattern: string): RE2JS | undefined {
  try {
    return RE2JS.compile(pattern)
  } catch {
    return undefined
  }
}

/**
 * Compiles a pattern with Go's syntax and linear running time, unlike RegExp. A malformed pattern
 * gives `undefined`.
 */
export function goRegExp(pattern: string): RE2JS | undefined {
  if (!compiled.has(pattern)) {
    if (compiled.size === MOST_KEPT) compiled.clear()
    compiled.set(pattern, compile(pattern))
  }
  return compiled.get(pattern)
}
