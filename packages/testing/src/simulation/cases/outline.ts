import { identityOf, refOf } from "#core"
import { describeChange } from "#fake"
import { isSetRecord, steadyName } from "../../state/comparison.ts"
import { senderOf } from "../play/Journal.ts"
import type { Run } from "../play/Run.ts"
import type { At, Step } from "./Case.ts"

/** A write of the controller that changed something. */
export interface Write {
  readonly at: At
  /** A label for this write and the one before it. Writes with a new label are disturbed first. */
  readonly sort: string
  readonly kind: string
  readonly identity: string
  readonly type: "created" | "changed" | "deleted"
  /** How many changes of its step came before it. */
  readonly after: number
}

/** What a calm run did after one step, for disturbances to be aimed at. */
export interface StepOutline {
  readonly step: Step
  readonly writes: Write[]
  readonly reads: number
  /** The different reads, in the order in which each was first sent. */
  readonly newReads: ReadonlyArray<string>
  /** How many changes there were, by anybody. */
  changes: number
  /** Whether time passed before the last of them, as it does while a Pod stops. */
  takesTime: boolean
  /** Whether anybody deleted something. */
  removes: boolean
  /** The identities of the objects that were created, by anybody. */
  readonly created: Set<string>
}

export function outlineOf(run: Run): StepOutline[] {
  const outline: StepOutline[] = []
  let start = { version: 0, time: 0 }
  let previous = ""
  for (const entry of run.testbed.journal.entries) {
    const step = run.case.history[outline.length]
    if (entry.is === "step" && step) {
      const reads = run.reads[outline.length] ?? 0
      const newReads = [...(run.newReads[outline.length] ?? [])]
      outline.push({
        step,
        writes: [],
        reads,
        newReads,
        changes: 0,
        takesTime: false,
        removes: false,
        created: new Set(),
      })
      start = entry
      previous = step.do
    }
    const current = outline.at(-1)
    if (entry.is !== "change" || !current) continue
    const { object } = entry.event
    const identity = identityOf(refOf(object))
    current.changes = Number(object.metadata.resourceVersion) - start.version
    current.takesTime = entry.time > start.time
    if (entry.event.type === "ADDED") current.created.add(identity)
    if (entry.event.type === "DELETED") current.removes = true
    const at = senderOf(entry)?.at
    if (!at || current.writes.at(-1)?.at === at) continue
    const change = describeChange(entry.event)
    const type = change.fields.includes("metadata.deletionTimestamp") ? "deleted" : change.type
    const what = isSetRecord(object)
      ? "record"
      : `${steadyName(object)} ${change.fields.slice(0, 3).join()}`
    const sort = `${type} ${object.kind} ${what}`
    const after = current.changes - 1
    current.writes.push({
      at,
      sort: `${previous} > ${sort}`,
      kind: object.kind,
      identity,
      type,
      after,
    })
    previous = sort
  }
  return outline
}
