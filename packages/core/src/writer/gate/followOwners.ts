import * as Effect from "effect/Effect"
import { anyServed, locate, resolveKinds } from "../../live/kinds.ts"
import { FAN_OUT } from "../../live/read.ts"
import type { Reader } from "../../live/Reader.ts"
import { decideDelete, type DeleteRequest } from "../../model/decisions/delete.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { holdsData, isBuiltIn, isCrd, isNamespace } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { groupBy } from "../../model/object/order.ts"
import {
  describeRef,
  groupOf,
  identityOf,
  kindKey,
  type KindRef,
  type ObjectRef,
  refOf,
  type Target,
} from "../../model/object/ref.ts"
import { factsOf } from "./facts.ts"
import type { GateView } from "./GateView.ts"
import { isIntended, readAllowed } from "./reading.ts"

const MAX_OWNER_DEPTH = 8

/** An object that is not being deleted, but could be lost with one that is. */
export interface Dependent {
  readonly ref: ObjectRef
  /** Nobody wants it, so it must stay only if the gate would not delete it. */
  readonly isUnwanted?: boolean
  /** Nobody has said yet whether they want it, so it must stay if it exists. */
  readonly isUndecided?: boolean
}

interface Link extends Dependent {
  /** The object at the start of the chain. */
  readonly start: ObjectRef
}

interface Search {
  readonly going: ReadonlyArray<KubeObject>
  readonly dependents: ReadonlyArray<Dependent>
  /** The identities that have been followed already. The search adds to it. */
  readonly visited: Set<string>
}

/**
 * Walks up from each dependent to its Namespace, its CRD and its owners. For each going object that
 * it reaches, it gives the name of the dependent, by the identity of that object.
 */
export const followOwners = Effect.fnUntraced(function* (
  view: GateView,
  request: DeleteRequest,
  { going, dependents, visited }: Search,
): Effect.fn.Return<ReadonlyMap<string, string>, ClusterError> {
  const { reader, inventory, settings } = view
  const needed = new Map<string, string>()
  const goingBy = new Map<string, string>()
  for (const object of going) {
    const { uid, name } = object.metadata
    const identity = identityOf(refOf(object))
    goingBy.set(`uid ${uid}`, identity)
    if (isNamespace(object)) goingBy.set(`namespace ${name}`, identity)
    if (isCrd(object)) goingBy.set(`crd ${name}`, identity)
  }
  const protect = (key: string, dependent: ObjectRef): void => {
    const identity = goingBy.get(key)
    if (identity !== undefined && !needed.has(identity))
      needed.set(identity, describeRef(dependent))
  }

  // What a manifest says of its owners holds even where the object cannot be read.
  const wanted = new Set(dependents.flatMap((it) => (it.isUnwanted ? [] : identityOf(it.ref))))
  for (const object of settings.tasks.flatMap(({ wants }) => wants)) {
    if (!wanted.has(identityOf(refOf(object)))) continue
    for (const { uid } of object.metadata.ownerReferences ?? [])
      protect(`uid ${uid}`, refOf(object))
  }

  let level: ReadonlyArray<Link> = dependents
    .toSorted((left, right) => Number(!!left.isUnwanted) - Number(!!right.isUnwanted))
    .map((it) => ({ ...it, start: it.ref }))
  for (let depth = 0; depth < MAX_OWNER_DEPTH && level.length > 0; depth++) {
    if (!going.some(holdsData)) level = yield* withoutUnavailableGroups(reader, level)
    const resolutionOf = yield* resolveKinds(
      reader,
      level.map(({ ref }) => ref),
    )
    const targets = new Map<string, Target & Link & { readonly crd: string }>()
    for (const link of level) {
      const served = anyServed(resolutionOf(link.ref))
      const target = served && locate(link.ref, served, settings.namespace)
      if (!target || visited.has(target.identity) || targets.has(target.identity)) continue
      targets.set(target.identity, { ...link, ...target, crd: crdNameOf(served) })
    }
    // The run may lack the right to read an owner, an unwanted member or one that was never
    // created. For a recreate, the derived roles do not cover the members of other plans either.
    const isOptional = ({ identity, isUnwanted }: Target & Link): boolean =>
      depth > 0 || !!isUnwanted || request.cause === "recreate" || isIntended(inventory, identity)
    const live = yield* readAllowed(
      reader,
      [...targets.values()],
      { members: inventory },
      { isOptional },
    )

    level = [...targets.values()].flatMap((target) => {
      const { ref, identity, start, crd } = target
      const object = live.get(identity)
      const mayGo = target.isUnwanted && !(target.isUndecided && object)
      if (mayGo && !gateWouldRefuse(view, request, target, object)) return []
      visited.add(identity)
      protect(`namespace ${ref.namespace}`, start)
      protect(`crd ${crd}`, start)
      return (object?.metadata.ownerReferences ?? []).map(({ apiVersion, kind, name, uid }) => {
        protect(`uid ${uid}`, start)
        return { ref: { apiVersion, kind, name, namespace: ref.namespace }, start }
      })
    })
  }
  return needed
})

/** Whether the gate would refuse to delete an object that nobody wants. */
function gateWouldRefuse(
  view: GateView,
  request: DeleteRequest,
  target: Target,
  live: KubeObject | undefined,
): boolean {
  // If a Toggle names the object, its `pruneData` applies instead of this request's.
  const toggle = view.settings.index.mentions(target.ref).find(({ role }) => role === "drops")
  const options = toggle?.task.options ?? { pruneData: request.options.pruneData }
  const facts = { ...factsOf(view, request, target, live), wantedBy: undefined }
  const { _tag } = decideDelete({ cause: "toggle", options }, facts)
  return _tag !== "Delete" && _tag !== "Absent"
}

/**
 * Leaves out the objects whose API group is down, so that one group does not block deletions in the
 * others. Any other discovery failure still stops the deletion.
 */
const withoutUnavailableGroups = Effect.fnUntraced(function* (
  reader: Reader,
  links: ReadonlyArray<Link>,
): Effect.fn.Return<ReadonlyArray<Link>, ClusterError> {
  const byKind = groupBy(links, ({ ref }) => kindKey(ref))
  const unavailable = new Set<Link>()
  yield* Effect.forEach(
    byKind.values(),
    (group) => {
      const kind = group[0]?.ref
      if (!kind || isBuiltIn(kind)) return Effect.void
      return Effect.catch(reader.resolve(kind, { fresh: true }), (error) =>
        error.isGroupDown
          ? Effect.sync(() => group.forEach((it) => unavailable.add(it)))
          : Effect.fail(error),
      )
    },
    { concurrency: FAN_OUT, discard: true },
  )
  return links.filter((link) => !unavailable.has(link))
})

const crdNameOf = (served: KindRef & { readonly plural: string }): string =>
  isBuiltIn(served) ? "" : `${served.plural}.${groupOf(served.apiVersion)}`
