export const LAW_NAMES = [
  "converges",
  "idempotent",
  "transitions",
  "recovers",
  "tearsDown",
  "sparesBystanders",
  "isolatesOwners",
] as const

export type LawName = (typeof LAW_NAMES)[number]

/** These always hold, since the other laws can only judge a run that comes to an end. */
export const BASIC_LAWS = ["responds", "rests"] as const

export const CONTROLLER_LAWS = [
  ...BASIC_LAWS,
  "transitions",
  "acceptsCorrections",
  "converges",
  "recovers",
  "createsNoMore",
  "keepsData",
  "isolatesOwners",
  "tearsDown",
  "sparesBystanders",
  "invariants",
] as const

/** A correct controller can break these, so they are checked only when asked for. */
export const OPTIONAL_LAWS = ["usesEveryField", "createsStrictly"] as const

export type ControllerLawName = (typeof CONTROLLER_LAWS | typeof OPTIONAL_LAWS)[number]

export const STATEMENTS: Readonly<Record<LawName | ControllerLawName, string>> = {
  converges: "a run ends, and always in the same state, with or without passing faults",
  idempotent: "a second run writes nothing, and neither does a diff",
  transitions: "going from one input to another ends as installing the other does",
  recovers: "after a crash at any request, the next run ends as if there had been none",
  tearsDown: "a teardown leaves nothing but what it spares on purpose",
  sparesBystanders: "other people's objects are left alone",
  responds: "some spec works, and a pass ends and does not keep throwing",
  rests: "once nothing else happens, no write changes anything",
  acceptsCorrections: "correcting a bad spec ends as if it had been right from the start",
  createsNoMore: "no object is created more often than in a calm run",
  keepsData: "no fault and no bad spec costs a claim, a generated value or a working object",
  isolatesOwners: "one owner does not get in the way of another",
  invariants: "your invariants hold after every write",
  usesEveryField: "every field of the spec has an effect",
  createsStrictly: "no outdated view and no late write leads to one more creation",
}
