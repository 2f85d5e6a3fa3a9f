/** Every ordered pair of different items. Neighbours come first, so that each item is soon in one. */
export function pairsOf<A>(items: ReadonlyArray<A>): Array<readonly [A, A]> {
  const indexes = [...items.keys()]
  return indexes
    .slice(1)
    .flatMap((distance) =>
      indexes.map((from) => [items[from], items[(from + distance) % items.length]] as [A, A]),
    )
}
