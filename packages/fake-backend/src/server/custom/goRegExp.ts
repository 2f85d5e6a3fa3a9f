const compiled = new Map<string, RegExp | undefined>()

export function goRegExp(pattern: string): RegExp | undefined {
  if (!compiled.has(pattern)) {
    try {
      const source = pattern.replace("(?i)", "")
      compiled.set(pattern, new RegExp(source, source === pattern ? "" : "i"))
    } catch {
      compiled.set(pattern, undefined)
    }
  }
  return compiled.get(pattern)
}
