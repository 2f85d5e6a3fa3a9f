import type { KubeObject } from "kubeplan"
import { arrayAt, describeRef, identityOf, numberAt, refOf, stringAt, tagOf } from "#core"
import { nameOf } from "../../state/comparison.ts"
import { type Entry, type Pass, senderOf } from "../play/Journal.ts"
import { ownerRef } from "../play/Person.ts"
import type { Run } from "../play/Run.ts"
import type { Testbed } from "../play/Testbed.ts"

const MISTAKES = [TypeError, ReferenceError, RangeError, SyntaxError]

const conditionOf = (object: unknown, type: string): unknown =>
  arrayAt(object, "status", "conditions").find((it) => stringAt(it, "type") === type)

const holds = (object: unknown, type: string): boolean =>
  stringAt(conditionOf(object, type), "status") === "True"

const liveOwners = ({ testbed, person }: Run): KubeObject[] =>
  person.situation.owners.flatMap(
    ([owner]) => testbed.journal.live.get(identityOf(ownerRef(testbed.setup, owner))) ?? [],
  )

export const readyOwners = (run: Run): string[] =>
  liveOwners(run).flatMap((owner) => (holds(owner, "Ready") ? nameOf(owner) : []))

/** For each owner whose Ready condition is not true, a finding under the owner's name. */
export function unreadyOwners(run: Run): Map<string, string> {
  const entries = liveOwners(run).flatMap((owner) => {
    const ready = conditionOf(owner, "Ready")
    if (!ready || holds(owner, "Ready")) return []
    const why = [stringAt(ready, "reason"), stringAt(ready, "message")].filter(Boolean).join(": ")
    return [[nameOf(owner), `${nameOf(owner)} is not ready${why && `: ${why}`}`] as const]
  })
  return new Map(entries)
}

export function neverGone(object: KubeObject): string {
  const ready = conditionOf(object, "Ready")
  const why = holds(object, "Ready") ? undefined : stringAt(ready, "message")
  const holders = object.metadata.finalizers?.join(", ")
  return `${nameOf(object)} never finishes being deleted${holders ? `, held by ${holders}` : ""}${why ? `: ${why}` : ""}`
}

/** The passes that threw, and have not been followed by one that did not. */
export const failingPasses = ({ running, journal }: Testbed): Pass[] =>
  running
    .flatMap(({ lastPasses }) => [...lastPasses.values()])
    .filter(({ thrown, owner }) => thrown && journal.live.has(identityOf(owner)))

export const describeThrow = ({ controller, owner, thrown }: Pass): string =>
  `the pass of ${controller} over ${describeRef(owner)} keeps throwing ${tagOf(thrown?.error)}: ${thrown?.message}`

/** Such an error is a mistake in the code, and never a way to ask for another try. */
export const isMistake = ({ thrown }: Pass): boolean =>
  MISTAKES.some((type) => thrown?.error instanceof type)

function isUnready(object: KubeObject): boolean {
  if (object.kind === "Job") return !holds(object, "Complete")
  if (object.kind === "Pod")
    return (
      !holds(object, "Ready") &&
      !object.metadata.ownerReferences?.some((it) => it.kind === "Job") &&
      stringAt(object, "status", "phase") !== "Succeeded"
    )
  if (object.kind !== "Deployment" && object.kind !== "StatefulSet") return false
  return (
    (numberAt(object, "status", "readyReplicas") ?? 0) < (numberAt(object, "spec", "replicas") ?? 0)
  )
}

const isAbout = (entry: Entry, object: KubeObject): boolean =>
  entry.is === "refusal" &&
  entry.by.request.kind === object.kind &&
  entry.by.request.name === object.metadata.name &&
  entry.by.request.namespace === object.metadata.namespace

export interface Trouble {
  readonly finding: string
  /**
   * Whether the controller itself has failed, as opposed to waiting for something in the cluster.
   */
  readonly isFatal: boolean
}

/** Why a first installation has not worked, if it has not. */
export function troubleOf(run: Run): Trouble | undefined {
  const { testbed } = run
  const { journal, setup } = testbed
  const [unready] = unreadyOwners(run).values()
  const [failing] = failingPasses(testbed)
  if (failing) {
    const hasSaidSo = !setup.subject.isPlan && liveOwners(run).some((it) => it["status"])
    return { finding: describeThrow(failing), isFatal: !hasSaidSo }
  }
  if (unready) return { finding: unready, isFatal: setup.subject.isPlan }
  const objects = [...journal.live.values()]
  const refusal = journal.entries.find(
    (entry) => entry.is === "refusal" && !objects.some((object) => isAbout(entry, object)),
  )
  if (refusal) return { finding: "the server refuses a write", isFatal: false }
  const workload = objects.find((object) => isUnready(object) && testbed.isNew(object))
  return workload && { finding: `${nameOf(workload)} is not ready`, isFatal: false }
}

/** What the controller deleted in the latest step in order to make it anew, and then could not. */
export function lostInReplacing({ journal }: Testbed): string[] {
  const entries = journal.entries.slice(journal.latestStep)
  return entries.flatMap((entry, index) => {
    if (entry.is !== "change" || !senderOf(entry)) return []
    const { type, object } = entry.event
    const isLost =
      (type === "DELETED" || object.metadata.deletionTimestamp) &&
      !journal.live.has(identityOf(refOf(object))) &&
      entries.slice(index).some((later) => isAbout(later, object))
    return isLost
      ? [`${nameOf(object)} was deleted, and the server refuses what was to replace it`]
      : []
  })
}
