import type { KindRef, KubeObject, ListQuery, ObjectRef, Resolution } from "kubeplan"
import { groupKindOf, identityOf, refOf } from "#core"

/** An owner, as the watches know it. */
export interface Subscriber {
  /** Without an object, something may have changed unheard. `written` is the object unless it is gone. */
  wake(news: { readonly written?: KubeObject | undefined; readonly isListed: boolean }): void
}

/** What a pass has asked the server about. */
export type Subject =
  | { readonly _tag: "Object"; readonly ref: ObjectRef }
  | {
      readonly _tag: "List"
      readonly ref: ListQuery
      /** Whether a change of this object may change the list. */
      readonly covers: (object: KubeObject) => boolean
    }
  | { readonly _tag: "Kind"; readonly ref: KindRef; readonly answer: string }

export interface Interest {
  readonly subscriber: Subscriber
  readonly subject: Subject
}

/** Equal for two answers of discovery that make no difference to a plan. */
export const answerOf = (resolution: Resolution): string => JSON.stringify(resolution)

const KINDS = ""

const groupOf = ({ _tag, ref }: Subject): string => (_tag === "Kind" ? KINDS : groupKindOf(ref))

function slotOf(subject: Subject): string {
  if (subject._tag === "Object") return identityOf(subject.ref)
  return subject._tag === "List"
    ? (subject.ref.namespace ?? "")
    : `${subject.ref.apiVersion} ${subject.ref.kind}`
}

/** Which owners depend on what. An event costs a few look-ups, however many owners there are. */
export class Interests {
  readonly #groups = new Map<string, Map<string, Set<Interest>>>()

  add(interest: Interest): void {
    const [group, slot] = [groupOf(interest.subject), slotOf(interest.subject)]
    const slots = this.#groups.get(group) ?? new Map<string, Set<Interest>>()
    this.#groups.set(group, slots.set(slot, (slots.get(slot) ?? new Set<Interest>()).add(interest)))
  }

  delete(interest: Interest): void {
    const slots = this.#groups.get(groupOf(interest.subject))
    const slot = slotOf(interest.subject)
    const interests = slots?.get(slot)
    if (interests?.delete(interest) && interests.size === 0) slots?.delete(slot)
  }

  *inObject(object: KubeObject): Iterable<Subscriber> {
    const slots = this.#groups.get(groupKindOf(object))
    if (!slots?.size) return
    for (const slot of new Set([identityOf(refOf(object)), object.metadata.namespace ?? "", ""])) {
      for (const { subscriber, subject } of slots.get(slot) ?? [])
        if (subject._tag !== "List" || subject.covers(object)) yield subscriber
    }
  }

  *inCollection(query: ListQuery): Iterable<Subscriber> {
    for (const interests of this.#groups.get(groupKindOf(query))?.values() ?? []) {
      for (const { subscriber, subject } of interests) {
        const namespace = subject._tag === "Kind" ? undefined : subject.ref.namespace
        if (!query.namespace || !namespace || namespace === query.namespace) yield subscriber
      }
    }
  }

  /** For each kind that discovery was asked about, those who asked. */
  inKinds(): ReadonlyArray<ReadonlySet<Interest>> {
    return [...(this.#groups.get(KINDS)?.values() ?? [])]
  }
}
