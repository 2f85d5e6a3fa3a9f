/** What a set's record remembers of its owner. */
export interface RecordedOwner {
  readonly uid: string
  readonly generation?: number | undefined
  readonly createdAt?: string | undefined
  /** Any one of its versions. An owner that is recreated under the same name has only higher ones. */
  readonly resourceVersion?: string | undefined
  readonly hasFinalizer?: boolean | undefined
}

/** `unknown` means that only the live object can tell which of two owners with one name is later. */
type OwnerAge = "current" | "olderGeneration" | "replaced" | "successor" | "unknown"

/** How a run's owner compares with the one that the record knows. */
export function ageOfOwner(ours: RecordedOwner, recorded: RecordedOwner | undefined): OwnerAge {
  if (!recorded) return "current"
  if (ours.uid === recorded.uid) {
    return (ours.generation ?? Infinity) < (recorded.generation ?? 0)
      ? "olderGeneration"
      : "current"
  }
  if (ours.createdAt && recorded.createdAt && ours.createdAt !== recorded.createdAt) {
    return ours.createdAt > recorded.createdAt ? "successor" : "replaced"
  }
  const [left = "", right = ""] = [ours.resourceVersion, recorded.resourceVersion]
  if (!/^\d+$/.test(left) || !/^\d+$/.test(right)) return "unknown"
  return BigInt(left) > BigInt(right) ? "successor" : "replaced"
}
