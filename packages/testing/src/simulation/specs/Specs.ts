import type { SpecRef } from "../cases/Case.ts"

export interface Spec {
  readonly value: unknown
  /** It is meant not to work. */
  readonly isBad?: boolean
  /** The user wrote it, so it is tried however long the check has taken. */
  readonly isListed?: boolean
  /** Simpler specs, the simplest first. */
  simpler?(): Iterable<Spec>
}

/** How many simpler forms of one spec are tried. */
const MOST_SIMPLER = 12

/** The specs of one check. `2` refers to the third, and `2.0` to the first simpler form of that. */
export class Specs {
  readonly refs: ReadonlyArray<SpecRef>
  readonly #known = new Map<SpecRef, Spec>()

  constructor(specs: ReadonlyArray<Spec>) {
    this.refs = specs.map((spec) => this.add(spec))
  }

  add(spec: Spec): SpecRef {
    const ref = String([...this.#known.keys()].filter((it) => !it.includes(".")).length)
    this.#known.set(ref, spec)
    return ref
  }

  has(ref: SpecRef): boolean {
    return this.#find(ref) !== undefined
  }

  get(ref: SpecRef): unknown {
    return this.#find(ref)?.value
  }

  isDeclaredBad(ref: SpecRef): boolean {
    return this.#find(ref)?.isBad ?? false
  }

  isListed(ref: SpecRef): boolean {
    return this.#find(ref)?.isListed ?? false
  }

  /** What to try in its place when a failure is shrunk: the specs before it, and its simpler forms. */
  simplerThan(ref: SpecRef): SpecRef[] {
    return [...this.refs.slice(0, Number.parseInt(ref)), ...this.#formsOf(ref)]
  }

  #formsOf(ref: SpecRef): SpecRef[] {
    const refs: SpecRef[] = []
    for (const spec of this.#find(ref)?.simpler?.() ?? []) {
      const child = `${ref}.${refs.length}`
      if (!this.#known.has(child)) this.#known.set(child, spec)
      if (refs.push(child) === MOST_SIMPLER) break
    }
    return refs
  }

  #find(ref: SpecRef): Spec | undefined {
    const parent = ref.slice(0, Math.max(ref.lastIndexOf("."), 0))
    if (parent && !this.#known.has(ref)) this.#formsOf(parent)
    return this.#known.get(ref)
  }
}
