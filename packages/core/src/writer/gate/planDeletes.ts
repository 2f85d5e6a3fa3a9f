import * as Effect from "effect/Effect"
import { anyServed, locate, resolveKinds, unknownKind } from "../../live/kinds.ts"
import type { LiveObjects } from "../../live/read.ts"
import {
  decideDelete,
  type DeleteDecision,
  type DeleteFacts,
  type DeleteRequest,
} from "../../model/decisions/delete.ts"
import type { KubeplanError } from "../../model/errors/classify.ts"
import type { ClusterError, Forbidden } from "../../model/errors/cluster.ts"
import type { OwnedByOther } from "../../model/errors/engine.ts"
import { isBuiltIn } from "../../model/object/kinds.ts"
import { groupKindOf, type ObjectRef, type Target, targetOf } from "../../model/object/ref.ts"
import { whatWouldGoAlong } from "./dependents.ts"
import { factsOf } from "./facts.ts"
import type { GateView } from "./GateView.ts"
import { gateNeedsBody, hasImpossibleName, isIntended, readAllowed } from "./reading.ts"

export interface PlannedDelete extends Target {
  readonly decision: Exclude<DeleteDecision, OwnedByOther>
  /** What the gate knew. They are missing if the object was decided on without asking the gate. */
  readonly facts?: DeleteFacts
}

export interface Candidates {
  readonly refs: ReadonlyArray<ObjectRef>
  /** The references come from the record, which knows whether each had a namespace. */
  readonly areRecorded?: boolean
  /** Kinds whose CRD the same task deletes. It is no error if they are gone, even for Delete. */
  readonly ownKinds?: ReadonlySet<string>
}

/** Gathers the facts about every candidate from fresh reads, and asks the gate. It writes nothing. */
export const planDeletes = Effect.fnUntraced(function* (
  view: GateView,
  candidates: Candidates,
  request: DeleteRequest,
): Effect.fn.Return<ReadonlyArray<PlannedDelete>, KubeplanError> {
  const planned = new Map<string, PlannedDelete>()
  const decide = (target: Target, decision: PlannedDelete["decision"]): void =>
    void planned.set(target.identity, { ...target, decision })
  const targets = yield* locateCandidates(view, candidates, request, decide)
  const live = yield* readCandidates(view, targets, request, decide)

  for (const target of targets.filter(({ identity }) => !planned.has(identity))) {
    const facts = factsOf(view, request, target, live.get(target.identity))
    const decision = decideDelete(request, facts)
    if (decision._tag === "OwnedByOther") return yield* decision
    planned.set(target.identity, { ...target, decision, facts })
  }
  if (request.cause === "delete") return [...planned.values()]
  if (request.cause !== "teardown") yield* releaseAliases(view, [...planned.values()], decide)
  return yield* spareNeeded(view, [...planned.values()], request)
})

/** Records a decision that needs no facts. */
type Decide = (target: Target, decision: PlannedDelete["decision"]) => void

/** Gives the candidates that can exist, and records a decision for the others. */
const locateCandidates = Effect.fnUntraced(function* (
  view: GateView,
  { refs, ownKinds, areRecorded }: Candidates,
  { cause, options }: DeleteRequest,
  decide: Decide,
): Effect.fn.Return<ReadonlyArray<Target>, KubeplanError> {
  const { reader, settings } = view
  const skipsUnknown = cause !== "delete" || options.skipUnknownKinds === true
  // Discovery is asked anew, since a Forbidden reply would otherwise hide that a CRD is gone.
  const resolutionOf = yield* resolveKinds(reader, refs, { fresh: (kind) => !isBuiltIn(kind) })
  const targets: Array<Target> = []
  for (const ref of refs) {
    const served = anyServed(resolutionOf(ref))
    const kind = groupKindOf(ref)
    if (!served) {
      if (!skipsUnknown && !ownKinds?.has(kind) && !reader.plannedCrds.has(kind))
        return yield* unknownKind(ref, resolutionOf(ref))
      const target = areRecorded ? targetOf(ref) : placeWithoutKind(view, ref)
      decide(target, { _tag: "Release", reason: `the kind ${kind} is not installed` })
    } else if (areRecorded && served.namespaced !== (ref.namespace !== undefined)) {
      // A CRD changes its scope only by being deleted, which took the recorded object along.
      decide(targetOf(ref), { _tag: "Absent" })
    } else if (areRecorded && hasImpossibleName(ref)) decide(targetOf(ref), { _tag: "Absent" })
    else targets.push(locate(ref, served, settings.namespace))
  }
  return targets
})

/** Once a kind is gone, only the record or an earlier pass can tell whether it was namespaced. */
function placeWithoutKind({ inventory, settings, reporter }: GateView, ref: ObjectRef): Target {
  const candidates = [ref.namespace || settings.namespace, undefined].map((namespace) =>
    targetOf({ ...ref, namespace }),
  )
  const reported = candidates.find(({ identity }) => reporter.has(identity))
  return reported ?? targetOf(inventory.find(ref)?.ref ?? ref)
}

/** Reads the candidates. A refusal is tolerated for a member that was never seen to exist. */
const readCandidates = Effect.fnUntraced(function* (
  { reader, inventory }: GateView,
  targets: ReadonlyArray<Target>,
  { cause }: DeleteRequest,
  decide: Decide,
): Effect.fn.Return<LiveObjects, ClusterError> {
  const wasNeverSeen = ({ identity }: Target): boolean =>
    cause !== "delete" && isIntended(inventory, identity)
  const needsBody = ({ ref }: Target): boolean => cause !== "delete" && gateNeedsBody(ref)
  const onForbidden = (target: Target, { detail }: Forbidden): void => {
    const reason = `it was never seen to exist, and cannot be read: ${detail}`
    // Its entry stays unless its creation was refused too, because a run may have created it and
    // crashed before it could record that.
    decide(target, {
      _tag: inventory.member(target.identity)?.refused ? "Release" : "Spare",
      reason,
    })
  }
  return yield* readAllowed(
    reader,
    targets,
    { members: inventory, needsBody },
    { isOptional: wasNeverSeen, onForbidden },
  )
})

/** Two API groups can serve one object. If the plan wants it under the other, only the entry goes. */
const releaseAliases = Effect.fnUntraced(function* (
  { reader, settings }: GateView,
  planned: ReadonlyArray<PlannedDelete>,
  decide: Decide,
): Effect.fn.Return<void, ClusterError> {
  for (const { ref, identity, decision } of planned) {
    if (decision._tag !== "Delete") continue
    for (const { manifest, role } of settings.index.namesakes(ref)) {
      if (role !== "wants") continue
      const alias = yield* reader
        .get({ ...ref, apiVersion: manifest.apiVersion }, { metadataOnly: true })
        .pipe(Effect.catchTag("UnknownKind", () => Effect.undefined))
      if (alias?.metadata.uid !== decision.live.metadata.uid) continue
      const reason = `the plan wants the same object as ${manifest.apiVersion}`
      decide({ ref, identity }, { _tag: "Release", reason })
    }
  }
})

/** Asks the gate again about each object that would take something along. */
const spareNeeded = Effect.fnUntraced(function* (
  view: GateView,
  planned: ReadonlyArray<PlannedDelete>,
  request: DeleteRequest,
): Effect.fn.Return<ReadonlyArray<PlannedDelete>, KubeplanError> {
  const going = planned.flatMap(({ decision }) =>
    decision._tag === "Delete" ? [decision.live] : [],
  )
  if (going.length === 0) return planned
  const staying = planned.filter(({ decision }) => decision._tag !== "Delete" && "live" in decision)
  const needed = yield* whatWouldGoAlong(view, request, {
    going,
    staying: staying.map(({ ref }) => ref),
    candidates: new Set(planned.map(({ identity }) => identity)),
  })
  return planned.map((item) => {
    const neededBy = needed.get(item.identity)
    const decision = item.facts && neededBy && decideDelete(request, { ...item.facts, neededBy })
    return decision && decision._tag === "Spare" ? { ...item, decision } : item
  })
})
