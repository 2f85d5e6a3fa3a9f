export type Interval = readonly [first: number, last: number]

function parseInterval(text: string, completions: number): Interval | undefined {
  const [found, from, to] = /^\+?(\d+)(?:-\+?(\d+))?$/.exec(text) ?? []
  const [first, last] = [Number(from), Number(to ?? from)]
  return found && last < completions && (to === undefined || first < last)
    ? [first, last]
    : undefined
}

/** The well-formed intervals of a text such as "1,3-5". */
export const intervalsIn = (text: string, completions: number): ReadonlyArray<Interval> =>
  text
    .split(",")
    .map((part) => parseInterval(part, completions))
    .filter((interval) => interval !== undefined)

/**
 * Counts the indexes in the text. Returns `undefined` unless they are increasing and below
 * `completions`.
 */
export function countIndexes(text: string, completions: number): number | undefined {
  const intervals = intervalsIn(text, completions)
  const isRising = intervals.every(([first], place) => first > (intervals[place - 1]?.[1] ?? -1))
  if (text && (!isRising || intervals.length < text.split(",").length)) return undefined
  return intervals.reduce((sum, [first, last]) => sum + last - first + 1, 0)
}

export const INDEX_FORMAT =
  "must be rising indexes or intervals of them, below the number of completions"
