import { recordAt } from "../model/object/json.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { PART_OF, SET_ID } from "../model/object/marks.ts"
import type { Packed } from "../model/object/Packed.ts"
import { sharingWith } from "../model/object/sharing.ts"
import { packObject } from "./packObject.ts"

/** With more sets than this, each has few passes, and memory counts for more than the time to unpack. */
export const MAX_PARSED_SETS = 128
/** In characters, for about a hundred members. Unpacking those would double the time of an idle pass. */
const LARGE_RECORD = 10_000
/** In characters. Nothing tells that a model is out of use, so the table starts anew at this size. */
const MAX_MODELS = 2 * 1024 * 1024

const setIdOf = ({ metadata: { labels } }: KubeObject): string | undefined =>
  labels?.[PART_OF] ?? labels?.[SET_ID]

const isLargeRecord = (object: KubeObject): boolean =>
  object.metadata.labels?.[SET_ID] !== undefined &&
  Object.values(recordAt(object, "data")).some((it) => String(it).length > LARGE_RECORD)

/**
 * Makes cached objects share their equal parts. An object has most in common with others of its
 * kind, and has its owner and its marks in common with the other members of its set. Once there are
 * many sets, the objects of further small ones are packed as text.
 */
export class Compactor {
  readonly #packs: boolean
  readonly #lastOfKind = new Map<string, KubeObject>()
  /** It has the sets whose objects stay parsed. */
  readonly #lastOfSet = new Map<string, Pick<KubeObject, "metadata">>()
  readonly #models = new Map<string, string>()
  #sizeOfModels = 0

  /** `packs` suits a cache that is read set by set, and not one that users may list. */
  constructor({ packs = false } = {}) {
    this.#packs = packs
  }

  /** `previous` is the version of the same object that is held so far. */
  compact(object: KubeObject, previous?: KubeObject): KubeObject {
    const setId = setIdOf(object)
    const sibling = setId === undefined ? undefined : this.#lastOfSet.get(setId)
    // Objects that have a status are unlike those that have just been created.
    const kind = `${object.kind} ${object.metadata.managedFields?.length}`
    const compact = sharingWith([previous, this.#lastOfKind.get(kind), sibling], object)
    this.#lastOfKind.set(kind, compact)
    if (setId !== undefined && this.#staysParsed(setId, object))
      this.#lastOfSet.set(setId, { metadata: compact.metadata })
    return compact
  }

  /** `undefined` for an object that is to stay parsed. */
  pack(object: KubeObject): Packed<KubeObject> | undefined {
    const setId = setIdOf(object)
    if (!this.#packs || setId === undefined || this.#staysParsed(setId, object)) return undefined
    return packObject(object, (text, pieces) => this.#modelFor(`${object.kind} ${pieces}`, text))
  }

  /** Whether the objects of this one's set are held parsed by now. */
  keepsParsed(object: KubeObject): boolean {
    return this.#lastOfSet.has(setIdOf(object) ?? "")
  }

  /** The deletion of a record makes room for another set. */
  forget({ metadata: { labels } }: KubeObject): void {
    this.#lastOfSet.delete(labels?.[SET_ID] ?? "")
  }

  #staysParsed(setId: string, object: KubeObject): boolean {
    const sets = this.#lastOfSet
    return sets.size < MAX_PARSED_SETS || sets.has(setId) || isLargeRecord(object)
  }

  #modelFor(shape: string, text: string): string {
    const known = this.#models.get(shape)
    if (known !== undefined) return known
    if (this.#sizeOfModels > MAX_MODELS) {
      this.#models.clear()
      this.#sizeOfModels = 0
    }
    this.#sizeOfModels += text.length
    this.#models.set(shape, text)
    return text
  }
}
