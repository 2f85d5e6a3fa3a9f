import type { SchemaProblem } from "./InvalidSchema.ts"

/** Collects what is wrong with one CRD. */
export class Refusals {
  readonly problems: Array<SchemaProblem> = []
  /** The paths at which the user accepts that the server checks less than the library. */
  readonly unenforced: ReadonlySet<string>
  /** Those of `unenforced` at which a check was in fact left out. */
  readonly excused = new Set<string>()
  private settled: ReadonlyArray<string> = []

  constructor(unenforced: ReadonlyArray<string> = []) {
    this.unenforced = new Set(unenforced)
  }

  /**
   * Ignores further problems at the paths refused so far. Their schemas were replaced by
   * placeholders, which would cause false complaints.
   */
  settle(): void {
    this.settled = this.problems.map(({ path }) => path)
  }

  add(path: string, detail: string): void {
    if (this.settled.includes(path)) return
    const isKnown = this.problems.some((one) => one.path === path && one.detail === detail)
    if (!isKnown) this.problems.push({ path, detail })
  }
}

/** About as many empty maps as fit into the largest request that the server takes. */
const MOST_IN_A_REQUEST = 1_000_000

/** A position in a custom resource. */
export class Place {
  readonly refusals: Refusals
  readonly path: string
  /** How many values one object can have here. The server multiplies the cost of a rule by it. */
  readonly count: number

  constructor(refusals: Refusals, path: string, count = 1) {
    this.refusals = refusals
    this.path = path
    this.count = count
  }

  field(name: string): Place {
    const step = /^[\w$-]+$/.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`
    return new Place(this.refusals, this.path + step, this.count)
  }

  /** The items of a list, or the values of a map. */
  each(most = MOST_IN_A_REQUEST): Place {
    return new Place(this.refusals, `${this.path}[*]`, this.count * most)
  }

  refuse(detail: string): void {
    this.refusals.add(this.path, detail)
  }

  /** For a check that can be left out without making the owner's type untrue. */
  cannotEnforce(detail: string): void {
    if (this.refusals.unenforced.has(this.path)) this.refusals.excused.add(this.path)
    else this.refuse(`${detail}, or list this path in "unenforced" to go without the check`)
  }
}
