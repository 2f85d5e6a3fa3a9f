import * as Effect from "effect/Effect"
import { anyServed, locate, resolveKinds } from "../../live/kinds.ts"
import { isKept } from "../../model/apply/keep.ts"
import { ownershipOf, ownsEntry } from "../../model/decisions/ownership.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { appliedFields } from "../../model/object/fieldSet.ts"
import { holdsData } from "../../model/object/kinds.ts"
import { PART_OF } from "../../model/object/marks.ts"
import { canOwn } from "../../model/set/identity.ts"
import type { OpenScope } from "../TaskKind.ts"

/**
 * The garbage collector orphans an owner's dependents by taking the reference off each, and leaves
 * no other trace. So the set is orphaned if members should have that reference, and none has it.
 */
export const haveLostTheirOwner = Effect.fnUntraced(function* ({
  reader,
  inventory,
  reporter,
}: OpenScope): Effect.fn.Return<boolean, ClusterError> {
  const owner = inventory.set?.owner
  if (!owner) return false
  const refs = inventory
    .members()
    .filter(({ ref, uid }) => uid !== undefined && canOwn(owner, ref) && !holdsData(ref))
    .map(({ ref }) => ref)
  const resolutionOf = yield* resolveKinds(reader, refs)
  const targets = refs.flatMap((ref) => {
    const served = anyServed(resolutionOf(ref))
    return served ? [locate(ref, served, "")] : []
  })
  const dependents = [...(yield* reader.fresh(targets, { members: inventory }))].filter(
    ([identity, live]) => {
      const us = inventory.viewpoint(identity, reporter.path)
      const weApplied = ownsEntry(appliedFields(live, us.fieldManager), "labels", PART_OF)
      return weApplied && !isKept(live) && ownershipOf(live, us)._tag === "Owned"
    },
  )
  const { uid } = owner.reference
  return (
    dependents.length > 0 &&
    dependents.every(([, { metadata }]) => !metadata.ownerReferences?.some((it) => it.uid === uid))
  )
})
