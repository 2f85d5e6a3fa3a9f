import type { KubeObject } from "kubeplan"
import { identityOf, isSecret, recordAt, refOf } from "#core"
import { describeSteadily } from "../../state/comparison.ts"
import { type Change, senderOf } from "../play/Journal.ts"
import type { Testbed } from "../play/Testbed.ts"

export interface Count {
  readonly name: string
  /** Whether it is a claim, a Secret, or a generated value in a Secret. */
  readonly isData: boolean
  /** Whether it is a generated value. If so, the counts are those of its changes. */
  readonly isValue: boolean
  /** The number of creations, with none excused. */
  all: number
  /** It is 1 if Kubernetes made the first creation, which is never the controller's fault. */
  free: number
  /** The controller's creations, without those that no precondition could have stopped. */
  strict: number
  /**
   * Like `strict`, but also without those that any controller makes after a stale view or a late
   * write.
   */
  usual: number
}

export type Counts = ReadonlyMap<string, Count>

const isClaim = ({ kind }: KubeObject): boolean => kind === "PersistentVolumeClaim"

/** The generated keys of a Secret to which this change gave another value. */
function regenerated(
  { normalizer }: Testbed,
  { event: { type, object, previous } }: Change,
): string[] {
  if (type !== "MODIFIED" || !isSecret(object)) return []
  const data = recordAt(object, "data")
  return Object.entries(recordAt(previous, "data"))
    .filter(([key, value]) => value !== data[key] && normalizer.isGenerated(object, key))
    .map(([key]) => key)
}

/** How often each object has been created in this run so far, by the identity under which it is compared. */
export function countCreations(testbed: Testbed): Counts {
  const counts = new Map<string, Count>()
  /** What Kubernetes makes again counts only if the controller took it away, or if it held data. */
  const deleted = new Set<string>()
  let hasLateWrite = false
  const add = (identity: string, count: Pick<Count, "name" | "isData" | "isValue">): Count => {
    const known = counts.get(identity) ?? { ...count, all: 0, free: 0, strict: 0, usual: 0 }
    counts.set(identity, known)
    known.all++
    return known
  }
  for (const change of testbed.journal.changes()) {
    const { event, timing, by } = change
    const { object, type } = event
    const isOwn = senderOf(change) !== undefined
    const isDeletion = type === "DELETED" || !!object.metadata.deletionTimestamp
    const keys = regenerated(testbed, change)
    hasLateWrite ||= isOwn && !!timing?.isLate
    if (by === "person" || (type !== "ADDED" && !isDeletion && keys.length === 0)) continue
    const identity = testbed.normalizer.identityOf(object)
    if (identity === undefined) continue
    const name = describeSteadily(object)
    if (isDeletion && (isOwn || isClaim(object))) deleted.add(identity)

    const added = keys.map((key) =>
      add(`${identity} ${key}`, { name: `${name}: data.${key}`, isData: true, isValue: true }),
    )
    if (type === "ADDED") {
      const isData = isClaim(object) || isSecret(object)
      const count = add(identity, { name, isData, isValue: false })
      if (isOwn || deleted.delete(identity)) added.push(count)
      else if (count.all === 1) count.free = 1
    }
    // Without passes, the controller's view is unknown. An object that did not last is then taken
    // to come from an outdated spec.
    const isOutdated =
      timing?.isOutdated ||
      (timing?.mayBeOutdated &&
        testbed.journal.live.get(identityOf(refOf(object)))?.metadata.uid !== object.metadata.uid)
    // A precondition would have saved a value, whatever another replica has done to the owner.
    const isExcused = ({ isValue }: Count): boolean =>
      !!timing?.isSuperseded && (!isValue || timing.isLate || timing.isGone)
    for (const count of added.filter((it) => !isExcused(it))) {
      count.strict++
      // An object from an outdated spec is soon deleted again, but a Job has then done its work.
      if (!hasLateWrite && (!isOutdated || object.kind === "Job")) count.usual++
    }
  }
  return counts
}

const times = (count: number): string => (count === 1 ? "once" : `${count} times`)

/** What was created more often than in the calm run. */
export function excess(
  calm: Counts,
  disturbed: Counts,
  measure: "strict" | "usual",
): Array<{ readonly isData: boolean; readonly finding: string }> {
  return [...disturbed].flatMap(([identity, count]) => {
    const { name, isData, isValue } = count
    const allowed = calm.get(identity)?.all ?? 0
    // A value that follows the spec may go back and forth with it.
    if (count[measure] === 0 || count[measure] + count.free <= allowed || (isValue && allowed > 0))
      return []
    const finding = isValue
      ? `${name} is generated again, which it never is in a calm run`
      : `${name} is created ${times(count.all)}, and ${allowed === 0 ? "never" : times(allowed)} in a calm run`
    return [{ isData, finding }]
  })
}
