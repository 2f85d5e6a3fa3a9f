import type { ControllerLawName } from "../../report/lawNames.ts"

export interface BrokenLaw {
  readonly law: ControllerLawName
  readonly findings: ReadonlyArray<string>
}

/** Ends a run at once. */
export class LawBroken extends Error {
  readonly brokenLaw: BrokenLaw

  constructor(brokenLaw: BrokenLaw) {
    super("a law was broken")
    this.brokenLaw = brokenLaw
  }
}
