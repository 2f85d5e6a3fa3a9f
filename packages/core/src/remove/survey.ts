import * as Effect from "effect/Effect"
import { anyServed, locate, resolveKinds, unknownKind } from "../engine/kinds.ts"
import type { Session, TaskRun } from "../engine/Session.ts"
import type { KubeplanError } from "../errors/classify.ts"
import { type Target, targetOf } from "../live/read.ts"
import { readFresh } from "../live/readMembers.ts"
import { isBuiltIn } from "../object/kinds.ts"
import { groupKindOf, identityOf, type ObjectRef, refOf } from "../object/ref.ts"
import { wantedBy } from "../task/model.ts"
import { stillNeeded } from "./dependents.ts"
import { type Removal, type Verdict, verdictOn, verdictOnSuccessor } from "./verdict.ts"

export interface Finding extends Target {
  readonly verdict: Exclude<Verdict, { readonly _tag: "OwnedByOther" }>
}

export interface Candidates {
  readonly refs: ReadonlyArray<ObjectRef>
  /** Kinds whose CRD the same task deletes. That they are gone is no error, even for Delete. */
  readonly ownKinds?: ReadonlySet<string>
}

/** Decides the fate of every candidate from fresh reads, and writes nothing. */
export const survey = Effect.fnUntraced(function* (
  run: TaskRun,
  { refs, ownKinds }: Candidates,
  removal: Removal,
): Effect.fn.Return<ReadonlyArray<Finding>, KubeplanError> {
  const { session } = run
  const skipsUnknown = removal.mode !== "delete" || removal.options.skipUnknownKinds === true
  // A CRD can go at any time, and a refusal to read its objects would then hide that it has.
  const resolutionOf = yield* resolveKinds(session.cluster, refs, {
    fresh: (kind) => !isBuiltIn(kind),
  })
  const findings = new Map<string, Finding>()
  const targets: Array<Target> = []
  for (const ref of refs) {
    const served = anyServed(resolutionOf(ref))
    if (served) targets.push(locate(ref, served, session.namespace))
    else if (
      skipsUnknown ||
      ownKinds?.has(groupKindOf(ref)) ||
      session.preview?.crds.has(groupKindOf(ref))
    ) {
      const target = placeWithoutKind(run, ref)
      const reason = `the kind ${groupKindOf(ref)} is not installed`
      findings.set(target.identity, { ...target, verdict: { _tag: "Release", reason } })
    } else return yield* unknownKind(ref, resolutionOf(ref))
  }

  const live = yield* readFresh(session, targets, () => false)
  session.preview?.overlay(live, targets)
  for (const target of targets) {
    const found = live.get(target.identity)
    const deletedUid = run.deleting.get(target.identity)
    const verdict =
      found && deletedUid !== undefined && found.metadata.uid !== deletedUid
        ? verdictOnSuccessor(session, removal, target, found)
        : verdictOn(session, removal, target, found)
    if (verdict._tag === "OwnedByOther") return yield* verdict
    findings.set(target.identity, { ...target, verdict })
  }
  return removal.mode === "delete"
    ? [...findings.values()]
    : yield* sparingNeeded(session, findings, removal)
})

/** With its kind gone, only the record or an earlier pass can tell whether it had a namespace. */
function placeWithoutKind({ session, path }: TaskRun, ref: ObjectRef): Target {
  const recorded = session.store?.known?.find(ref, session.namespace)?.ref
  const candidates = [ref.namespace || session.namespace, undefined].map((namespace) =>
    targetOf({ ...ref, namespace }),
  )
  return (
    candidates.find(({ identity }) => session.log.has(path, identity)) ?? targetOf(recorded ?? ref)
  )
}

const sparingNeeded = Effect.fnUntraced(function* (
  session: Session,
  findings: ReadonlyMap<string, Finding>,
  removal: Removal,
): Effect.fn.Return<ReadonlyArray<Finding>, KubeplanError> {
  const all = [...findings.values()]
  const doomed = all.flatMap(({ verdict }) => (verdict._tag === "Delete" ? [verdict.live] : []))
  if (doomed.length === 0) return all
  const spared = all.filter(({ verdict }) => verdict._tag === "Spare").map(({ ref }) => ref)
  const wanted = removal.mode === "teardown" ? [] : wantedElsewhere(session, findings, removal)
  const reasons = yield* stillNeeded(session, doomed, [...wanted, ...spared])
  return all.map((finding) => {
    const reason = reasons.get(finding.identity)
    return reason === undefined ? finding : { ...finding, verdict: { _tag: "Spare", reason } }
  })
})

/** What this plan applies and, in a set, the record and every member that is not on its way out. */
function wantedElsewhere(
  { store, tasks, plan, namespace }: Session,
  leaving: ReadonlyMap<string, Finding>,
  { mode }: Removal,
): ReadonlyArray<ObjectRef> {
  const applied = tasks.flatMap(({ task }) => wantedBy(task)).map(refOf)
  const members = [...(store?.known?.members.values() ?? [])]
    .filter(
      ({ claims }) => mode === "prune" || claims.some((it) => it.plan !== plan.name || it.task),
    )
    .map(({ ref }) => ref)
  const isLeaving = (ref: ObjectRef): boolean =>
    leaving.has(identityOf(ref)) || leaving.has(identityOf({ namespace, ...ref }))
  return [...applied, ...members, ...(store ? [store.set.record] : [])].filter(
    (ref) => !isLeaving(ref),
  )
}
