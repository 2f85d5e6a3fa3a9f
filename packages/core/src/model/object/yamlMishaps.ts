export interface Explanation {
  readonly detail: string
  /** Counted from 0. */
  readonly line: number
}

export const UNRENDERED_TEMPLATE =
  "this looks like a template that has not been rendered ({{ ... }})"

/** Common reasons for a syntax error, which the parser's own words do not point to. */
const MISHAPS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^[^"'#]*\{[{%]/, UNRENDERED_TEMPLATE],
  [/^```/, "a Markdown code fence (```) is not YAML; remove it"],
  [/^\s*\/[/*]/, "neither JSON nor YAML has // or /* comments"],
  [/^[^"'#]*\u00a0/, "a no-break space (U+00A0) stands where a space should be"],
]

/** The parser notices a mishap on its line, or a little later. */
const LINES_TO_LOOK_BACK = 2

/** The likely cause of a syntax error on this line, in words that quote no value. */
export function mishapNear(text: string, line: number): Explanation | undefined {
  const lines = text.split(/\r\n?|\n/, line + 1)
  for (let at = line; at >= line - LINES_TO_LOOK_BACK; at--) {
    const detail = MISHAPS.find(([pattern]) => pattern.test(lines[at] ?? ""))?.[1]
    if (detail !== undefined) return { detail, line: at }
  }
  return undefined
}
