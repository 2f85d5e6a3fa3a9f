/** The library's remedies speak of its options. These are the flags that set them. */
const FLAGS: ReadonlyArray<readonly [remedy: string, flag: string]> = [
  ["; pruneData", "--prune-data"],
  ["pass allowEmpty", "--allow-empty"],
  ["or adopt it", "--adopt"],
  ["or use force", "--force"],
  ["needs a folder of packages", "--packages"],
]

/** Adds the flag to each remedy in a message from the library. */
export const withFlags = (message: string): string =>
  FLAGS.reduce((text, [remedy, flag]) => text.replace(remedy, `${remedy} (${flag})`), message)

export const withFlagsInReason = <C extends { readonly reason?: string }>(change: C): C =>
  change.reason ? { ...change, reason: withFlags(change.reason) } : change
