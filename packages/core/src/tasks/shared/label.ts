export const withCount = (verb: string, { length }: ReadonlyArray<unknown>): string =>
  `${verb}, ${length} ${length === 1 ? "object" : "objects"}`
