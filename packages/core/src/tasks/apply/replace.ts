import * as Effect from "effect/Effect"
import type { RecordError } from "../../inventory/RecordStore.ts"
import { bodyOf } from "../../model/apply/body.ts"
import type { Desired } from "../../model/apply/Desired.ts"
import { decideDelete } from "../../model/decisions/delete.ts"
import { holdsData, isStatefulSet } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { whatWouldGoAlong } from "../../writer/gate/dependents.ts"
import { factsOf } from "../../writer/gate/facts.ts"
import { gateNeedsBody, whereAllowed } from "../../writer/gate/reading.ts"
import { canAdoptPods, deletesItsClaims, keepClaims } from "../../writer/gate/statefulSets.ts"
import type { OpenScope } from "../TaskKind.ts"

/**
 * Deletes an object so that it can be created anew, if the gate allows. Gives the reason if it
 * does not.
 */
export const deleteToReplace = Effect.fnUntraced(function* (
  scope: OpenScope,
  desired: Desired,
  seen: KubeObject,
): Effect.fn.Return<string | undefined, RecordError> {
  const { reader, writer, inventory, reporter } = scope
  const { ref, identity, options, policy } = desired
  let live = gateNeedsBody(ref) ? ((yield* reader.get(ref)) ?? seen) : seen
  if (live.metadata.uid !== seen.metadata.uid) return undefined

  // Asking to recreate an object that holds data is what allows deleting that data.
  const request = {
    cause: "recreate",
    options: { adopt: options.adopt, pruneData: holdsData(ref) },
  } as const
  const known = factsOf(scope, request, desired, live)
  const facts = {
    ...known,
    manifest: desired.written,
    keptBy: policy.keep ? "its task" : known.keptBy,
  }
  let decision = decideDelete(request, facts)
  if (decision._tag === "Delete") {
    const considered = { going: [live], staying: [], candidates: new Set([identity]) }
    const neededBy = (yield* whatWouldGoAlong(scope, request, considered)).get(identity)
    decision = decideDelete(request, {
      ...facts,
      neededBy,
      isSuperseded: yield* inventory.isSuperseded,
    })
  }
  if ("reason" in decision) return decision.reason

  const us = inventory.viewpoint(identity, reporter.path)
  const successor = bodyOf(desired, undefined, us, { origin: "owned", warn: reporter.warn })
  yield* writer.checkCreatable(successor, live)
  const keepsPods = isStatefulSet(ref) && canAdoptPods(successor, live)
  if (!keepsPods && deletesItsClaims(live)) {
    const untied = yield* whereAllowed(keepClaims(reader, writer, live, { onlyIfKept: false }))
    if (!untied) return "its claims would go with it, and the run may not list and patch them"
    live = untied.live
  }
  yield* writer.deleteToReplace(live, { propagation: keepsPods ? "Orphan" : "Background" })
  return undefined
})
