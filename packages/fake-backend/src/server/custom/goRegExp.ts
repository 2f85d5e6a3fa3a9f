import { RE2JS } from "re2js"

type Matcher = (text: string) => boolean

const compiled = new Map<string, Matcher | undefined>()

/** Go's syntax and linear time, which RegExp has neither of. `undefined` for a malformed pattern. */
export function goRegExp(pattern: string): Matcher | undefined {
  if (!compiled.has(pattern)) compiled.set(pattern, compile(pattern))
  return compiled.get(pattern)
}

function compile(pattern: string): Matcher | undefined {
  try {
    const expression = RE2JS.compile(pattern)
    return (text) => expression.matcher(text).find()
  } catch {
    return undefined
  }
}
