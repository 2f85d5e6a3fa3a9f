import * as Effect from "effect/Effect"
import { isKept } from "../../model/apply/keep.ts"
import type { DeleteRequest } from "../../model/decisions/delete.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { holdsData } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { identityOf, type ObjectRef, refOf, targetOf } from "../../model/object/ref.ts"
import { protectedContents } from "./contents.ts"
import { whoWants } from "./facts.ts"
import { type Dependent, followOwners } from "./followOwners.ts"
import type { GateView } from "./GateView.ts"
import { hasImpossibleName } from "./reading.ts"

/** The objects of one deletion, as the gate has judged them so far. */
interface Considered {
  readonly going: ReadonlyArray<KubeObject>
  /** Candidates that exist and stay. */
  readonly staying: ReadonlyArray<ObjectRef>
  /** The identities of all candidates. */
  readonly candidates: ReadonlySet<string>
}

/**
 * Finds the objects whose deletion would also remove something that must stay: through a Namespace,
 * a CRD, a volume's binding or a chain of owners. It maps the identity of each to what would be
 * lost.
 */
export const whatWouldGoAlong = Effect.fnUntraced(function* (
  view: GateView,
  request: DeleteRequest,
  considered: Considered,
): Effect.fn.Return<ReadonlyMap<string, string>, ClusterError> {
  const others = request.cause === "teardown" ? [] : possibleDependents(view, request, considered)
  let dependents: ReadonlyArray<Dependent> = [
    ...considered.staying.map((ref) => ({ ref })),
    ...others,
  ]
  const mustStay = new Set(dependents.flatMap((it) => (it.isUnwanted ? [] : identityOf(it.ref))))
  const needed = new Map(yield* protectedContents(view, considered.going, mustStay))
  const visited = new Set<string>()
  // What is spared here must stay too, so its own Namespace and owners are followed next.
  for (let going = considered.going; going.length > 0;) {
    const spared = going.filter((object) => needed.has(identityOf(refOf(object))))
    going = going.filter((object) => !spared.includes(object))
    dependents = [...dependents, ...spared.map((object) => ({ ref: refOf(object) }))]
    if (going.length === 0 || dependents.length === 0) break
    for (const entry of yield* followOwners(view, request, { going, dependents, visited }))
      needed.set(...entry)
    dependents = []
  }
  return needed
})

/**
 * The objects that this plan names or has applied, the set's members and its record, except for the
 * candidates themselves.
 */
function possibleDependents(
  view: GateView,
  { cause }: DeleteRequest,
  considered: Considered,
): ReadonlyArray<Dependent> {
  const { inventory, settings } = view
  const { tasks, namespace, plan } = settings
  // Whoever recreates a CRD with its data expects this plan's objects of that kind to be made anew.
  const remakesOwn = cause === "recreate" && considered.going.every(holdsData)
  const named = tasks.flatMap(({ wants, drops, options }) => [
    ...wants.map((it) => ({ ref: refOf(it), isUnwanted: remakesOwn })),
    ...drops
      .filter((it) => !inventory.set || options.keep || isKept(it))
      .map((it) => ({ ref: refOf(it), isUnwanted: true })),
  ])
  // A custom task, or one with values, may be about to ask for a member that no Toggle names.
  const mayBeAskedFor = tasks.some(({ isDynamic }) => isDynamic)
  const members = inventory.members().map(({ ref, appliers, keptBy }): Dependent => {
    if (keptBy) return { ref }
    if (remakesOwn) return { ref, isUnwanted: appliers.every((it) => it.plan === plan) }
    if (cause === "prune" || whoWants(view, targetOf(ref)) !== undefined) return { ref }
    const isUndecided = mayBeAskedFor && settings.index.mentions(ref).length === 0
    return { ref, isUnwanted: true, isUndecided }
  })
  const unrecorded = [...inventory.unrecorded.values()].flatMap(({ ref }) =>
    ref ? [{ ref, isUnwanted: remakesOwn }] : [],
  )
  const record = inventory.set ? [{ ref: inventory.set.record }] : []
  const isCandidate = (ref: ObjectRef): boolean =>
    [
      { namespace, ...ref },
      { ...ref, namespace: undefined },
    ].some((it) => considered.candidates.has(identityOf(it)))
  return [...named, ...members, ...unrecorded, ...record].filter(
    ({ ref }) => !isCandidate(ref) && !hasImpossibleName(ref),
  )
}
