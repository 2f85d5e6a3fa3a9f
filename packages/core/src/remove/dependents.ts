import * as Effect from "effect/Effect"
import { anyServed, locate, resolveKinds } from "../engine/kinds.ts"
import type { Session } from "../engine/Session.ts"
import type { ClusterError } from "../errors/cluster.ts"
import { FAN_OUT, type Target } from "../live/read.ts"
import { readFresh } from "../live/readMembers.ts"
import { holdsData, isBuiltIn, isCrd, isNamespace } from "../object/kinds.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupBy } from "../object/order.ts"
import {
  describeRef,
  groupOf,
  identityOf,
  type KindRef,
  type ObjectRef,
  refOf,
} from "../object/ref.ts"
import { wantedBy } from "../task/model.ts"

const MAX_OWNER_DEPTH = 8

/**
 * By identity, why each of `doomed` has to stay: deleting it would take one of `wanted` along, as
 * its Namespace, its CRD or, through any chain of references, its owner.
 */
export const stillNeeded = Effect.fnUntraced(function* (
  session: Session,
  doomed: ReadonlyArray<KubeObject>,
  wanted: ReadonlyArray<ObjectRef>,
): Effect.fn.Return<ReadonlyMap<string, string>, ClusterError> {
  const reasons = new Map<string, string>()
  const doomedBy = new Map<string, string>()
  for (const object of doomed) {
    const { uid, name } = object.metadata
    const identity = identityOf(refOf(object))
    doomedBy.set(`uid ${uid}`, identity)
    if (isNamespace(object)) doomedBy.set(`namespace ${name}`, identity)
    if (isCrd(object)) doomedBy.set(`crd ${name}`, identity)
  }
  const protect = (key: string, dependent: ObjectRef): void => {
    const identity = doomedBy.get(key)
    if (identity === undefined || reasons.has(identity)) return
    reasons.set(identity, `deleting it would take ${describeRef(dependent)} with it`)
  }

  // What a manifest says of its owners holds even where the object cannot be read.
  const identities = new Set(wanted.map(identityOf))
  for (const object of session.tasks.flatMap(({ task }) => wantedBy(task))) {
    if (!identities.has(identityOf(refOf(object)))) continue
    for (const { uid } of object.metadata.ownerReferences ?? [])
      protect(`uid ${uid}`, refOf(object))
  }

  const visited = new Set<string>()
  let level = wanted.map((ref) => ({ ref, dependent: ref }))
  for (let depth = 0; depth < MAX_OWNER_DEPTH && level.length > 0; depth++) {
    if (!doomed.some(holdsData)) level = yield* outsideBrokenGroups(session, level)
    const resolutionOf = yield* resolveKinds(
      session.cluster,
      level.map(({ ref }) => ref),
    )
    const targets: Array<Target & { readonly dependent: ObjectRef; readonly crd: string }> = []
    for (const { ref, dependent } of level) {
      const served = anyServed(resolutionOf(ref))
      const target = served && locate(ref, served, session.namespace)
      if (!target || visited.has(target.identity)) continue
      visited.add(target.identity)
      targets.push({ ...target, dependent, crd: crdNameOf(served) })
    }
    const read = readFresh(session, targets, () => false)
    // Someone else's owner object may be none of our business to read.
    const live = yield* depth === 0
      ? read
      : Effect.catchTag(read, "Forbidden", () => Effect.succeed(new Map<string, KubeObject>()))
    level = targets.flatMap(({ ref, identity, dependent, crd }) => {
      protect(`namespace ${ref.namespace}`, dependent)
      protect(`crd ${crd}`, dependent)
      return (live.get(identity)?.metadata.ownerReferences ?? []).flatMap(
        ({ apiVersion, kind, name, uid }) => {
          protect(`uid ${uid}`, dependent)
          return [{ ref: { apiVersion, kind, name, namespace: ref.namespace }, dependent }]
        },
      )
    })
  }
  return reasons
})

/** A broken group blocks no other. Any other failure to find out still stops the deletion. */
const outsideBrokenGroups = Effect.fnUntraced(function* <A extends { readonly ref: ObjectRef }>(
  { cluster }: Session,
  items: ReadonlyArray<A>,
): Effect.fn.Return<Array<A>, ClusterError> {
  const byKind = groupBy(items, ({ ref }) => `${ref.apiVersion}/${ref.kind}`)
  const reachable = yield* Effect.forEach(
    byKind.values(),
    (group) => {
      const kind = group[0]?.ref
      if (!kind || isBuiltIn(kind)) return Effect.succeed(group)
      return Effect.matchEffect(cluster.resolve(kind, { fresh: true }), {
        onSuccess: () => Effect.succeed(group),
        onFailure: (error) => (error.isGroupDown ? Effect.succeed([]) : Effect.fail(error)),
      })
    },
    { concurrency: FAN_OUT },
  )
  return reachable.flat()
})

const crdNameOf = (served: KindRef & { readonly plural: string }): string =>
  isBuiltIn(served) ? "" : `${served.plural}.${groupOf(served.apiVersion)}`
