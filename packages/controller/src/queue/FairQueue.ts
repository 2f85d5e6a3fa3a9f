import { type Key, namespaceOfKey } from "../model/key.ts"

/** So many urgent keys are taken before one of the others, which therefore never starve. */
const URGENT_IN_A_ROW = 8

/** Keys in the order in which they came, with the namespaces taking turns. */
class Lane {
  readonly #byNamespace = new Map<string, Set<Key>>()

  add(key: Key): void {
    const namespace = namespaceOfKey(key)
    this.#byNamespace.set(namespace, (this.#byNamespace.get(namespace) ?? new Set<Key>()).add(key))
  }

  delete(key: Key): void {
    const namespace = namespaceOfKey(key)
    const keys = this.#byNamespace.get(namespace)
    if (keys?.delete(key) && keys.size === 0) this.#byNamespace.delete(namespace)
  }

  take(): Key | undefined {
    const [[namespace, keys] = []] = this.#byNamespace
    const [key] = keys ?? []
    if (namespace === undefined || !keys || key === undefined) return undefined
    keys.delete(key)
    this.#byNamespace.delete(namespace)
    if (keys.size > 0) this.#byNamespace.set(namespace, keys)
    return key
  }
}

/** Holds each key once. News goes before routine work, and no namespace can crowd out another. */
export class FairQueue {
  readonly #urgent = new Lane()
  readonly #routine = new Lane()
  readonly #lanes = new Map<Key, Lane>()
  #urgentTaken = 0

  get size(): number {
    return this.#lanes.size
  }

  /** Says whether the key is new to the queue. */
  add(key: Key, { isUrgent }: { readonly isUrgent: boolean }): boolean {
    const held = this.#lanes.get(key)
    if (held && (held === this.#urgent || !isUrgent)) return false
    const lane = isUrgent ? this.#urgent : this.#routine
    held?.delete(key)
    lane.add(key)
    this.#lanes.set(key, lane)
    return !held
  }

  take(): Key | undefined {
    const urgent = this.#urgentTaken < URGENT_IN_A_ROW ? this.#urgent.take() : undefined
    this.#urgentTaken = urgent === undefined ? 0 : this.#urgentTaken + 1
    const key = urgent ?? this.#routine.take() ?? this.#urgent.take()
    if (key !== undefined) this.#lanes.delete(key)
    return key
  }
}
