import type { KubeObject } from "../model/object/KubeObject.ts"
import { PART_OF, SET_ID } from "../model/object/marks.ts"
import { sharingWith } from "../model/object/sharing.ts"

/** Nothing tells it that a set has gone, so it starts anew after this many. */
const MAX_SETS = 20_000

/**
 * Makes cached objects share their equal parts. An object has most in common with others of its
 * kind, and has its owner and its marks in common with the other members of its set.
 */
export class Compactor {
  readonly #lastOfKind = new Map<string, KubeObject>()
  readonly #lastOfSet = new Map<string, Pick<KubeObject, "metadata">>()

  /** `previous` is the version of the same object that is held so far. */
  compact(object: KubeObject, previous?: KubeObject): KubeObject {
    const { labels, managedFields } = object.metadata
    const setId = labels?.[PART_OF] ?? labels?.[SET_ID]
    const sibling = setId === undefined ? undefined : this.#lastOfSet.get(setId)
    // Objects that have a status are unlike those that have just been created.
    const kind = `${object.kind} ${managedFields?.length}`
    const compact = sharingWith([previous, this.#lastOfKind.get(kind), sibling], object)
    this.#lastOfKind.set(kind, compact)
    if (this.#lastOfSet.size >= MAX_SETS) this.#lastOfSet.clear()
    if (setId !== undefined) this.#lastOfSet.set(setId, { metadata: compact.metadata })
    return compact
  }
}
