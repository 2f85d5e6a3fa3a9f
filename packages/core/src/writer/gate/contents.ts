import * as Effect from "effect/Effect"
import type { ListQuery } from "../../cluster/Cluster.ts"
import { FAN_OUT } from "../../live/read.ts"
import { isKept } from "../../model/apply/keep.ts"
import { helmRelease } from "../../model/decisions/ownership.ts"
import type { ClusterError } from "../../model/errors/cluster.ts"
import { stringAt } from "../../model/object/json.ts"
import { isClaim, isCrd, isNamespace, isVolume, kindDefinedBy } from "../../model/object/kinds.ts"
import type { KubeObject } from "../../model/object/KubeObject.ts"
import { APPLIED, PART_OF, SET_ID, SET_NAMESPACES } from "../../model/object/marks.ts"
import { describeRef, identityOf, isSecret, type KindRef, refOf } from "../../model/object/ref.ts"
import { describeSet } from "../../model/set/identity.ts"
import type { GateView } from "./GateView.ts"
import { whereAllowed } from "./reading.ts"

/** Describes an object that must stay, if there is one. */
type Found = Effect.fn.Return<string | undefined, ClusterError>

const SECRETS = { apiVersion: "v1", kind: "Secret" }
const CLAIMS = { apiVersion: "v1", kind: "PersistentVolumeClaim" }
const CONFIG_MAPS = { apiVersion: "v1", kind: "ConfigMap" }

interface Search {
  readonly view: GateView
  readonly going: ReadonlySet<string>
  readonly mustStay: ReadonlySet<string>
}

/**
 * Finds each Namespace, CRD, claim or volume whose deletion would remove something outside the
 * set's record: someone else's object, a kept one, or the other side of a volume's binding. It maps
 * the identity of each to what would be lost.
 */
export const protectedContents = Effect.fnUntraced(function* (
  view: GateView,
  objects: ReadonlyArray<KubeObject>,
  mustStay: ReadonlySet<string>,
): Effect.fn.Return<ReadonlyMap<string, string>, ClusterError> {
  const going = new Set(objects.map((it) => identityOf(refOf(it))))
  const search = { view, going, mustStay }
  const needed = new Map<string, string>()
  const checkAll = (
    isOfKind: (ref: KindRef) => boolean,
    findProtected: (
      search: Search,
      object: KubeObject,
    ) => Effect.Effect<string | undefined, ClusterError>,
  ): Effect.Effect<void, ClusterError> =>
    Effect.forEach(
      objects.filter(isOfKind),
      (object) =>
        Effect.map(findProtected(search, object), (found) => {
          if (found === undefined) return
          needed.set(identityOf(refOf(object)), found)
          going.delete(identityOf(refOf(object)))
        }),
      { concurrency: FAN_OUT, discard: true },
    )
  yield* checkAll(isClaim, protectedVolumeOf)
  yield* checkAll(isVolume, boundClaimOf)
  yield* checkAll(isCrd, protectedOfCrd)
  yield* checkAll(isNamespace, protectedInNamespace)
  return needed
})

/** Whether an object is kept, or belongs to another set or to a Helm release. */
function isProtected({ view, going }: Search, object: KubeObject): boolean {
  if (going.has(identityOf(refOf(object)))) return false
  const { labels = {} } = object.metadata
  const setId = labels[PART_OF] ?? labels[SET_ID]
  return (
    (setId !== undefined && setId !== view.inventory.set?.id) ||
    isKept(object) ||
    helmRelease(object, view.settings.fieldManager) !== undefined ||
    (isSecret(object) && labels["owner"] === "helm")
  )
}

const listExisting = (
  { view }: Search,
  query: ListQuery,
): Effect.Effect<ReadonlyArray<KubeObject>, ClusterError> =>
  Effect.map(whereAllowed(view.reader.list(query)), (list) =>
    (list?.items ?? []).filter(({ metadata }) => !metadata.deletionTimestamp),
  )

const describeObject = (object: KubeObject | undefined): string | undefined =>
  object && describeRef(refOf(object))

/** Every set has a record, and every Helm release a Secret, so few kinds have to be listed. */
const protectedInNamespace = Effect.fnUntraced(function* (
  search: Search,
  { metadata }: KubeObject,
): Found {
  const namespace = metadata.name
  const claims = yield* listExisting(search, { ...CLAIMS, namespace })
  const contents = [
    ...claims,
    ...(yield* listExisting(search, { ...CONFIG_MAPS, namespace, metadataOnly: true })),
    ...(yield* listExisting(search, { ...SECRETS, namespace, metadataOnly: true })),
  ]
  const found = describeObject(contents.find((it) => isProtected(search, it)))
  if (found) return found
  // Some controllers put an object into every Namespace, and that must not block its deletion. So
  // another controller's object counts only if we have applied it too.
  for (const object of contents.filter((it) => it.metadata.annotations?.[APPLIED]))
    if (yield* hasOtherController(search, object, new Set())) return describeObject(object)
  for (const claim of claims) {
    const volume = yield* protectedVolumeOf(search, claim)
    if (volume) return volume
  }
  const records = yield* listExisting(search, {
    ...SECRETS,
    labelSelector: SET_ID,
    metadataOnly: true,
  })
  const other = records.find(
    (it) =>
      isProtected(search, it) &&
      it.metadata.annotations?.[SET_NAMESPACES]?.split(",").includes(namespace),
  )
  return other && `members of ${describeSet(other)}`
})

const protectedOfCrd = Effect.fnUntraced(function* (
  search: Search,
  { metadata }: KubeObject,
): Found {
  const ref = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    name: metadata.name,
  }
  const crd = yield* search.view.reader.get(ref)
  const [apiVersion] = crd ? kindDefinedBy(crd).served : []
  const kind = stringAt(crd, "spec", "names", "kind")
  if (apiVersion === undefined || kind === undefined) return undefined
  const objects = yield* listExisting(search, { apiVersion, kind, metadataOnly: true })
  const found = objects.find((it) => isProtected(search, it))
  if (found) return describeObject(found)
  const asked = new Set<string>()
  for (const object of objects)
    if (yield* hasOtherController(search, object, asked)) return describeObject(object)
  return undefined
})

/** Whether the chain of an object's controllers ends outside the set, at one that stays. */
const hasOtherController = Effect.fnUntraced(function* (
  search: Search,
  object: KubeObject,
  asked: Set<string>,
): Effect.fn.Return<boolean, ClusterError> {
  const { reader, inventory } = search.view
  for (let current = object; ;) {
    const { namespace, ownerReferences, deletionTimestamp } = current.metadata
    if (deletionTimestamp || search.going.has(identityOf(refOf(current)))) return false
    const reference = ownerReferences?.find(({ controller }) => controller)
    if (!reference) return current !== object && current.kind !== object.kind
    const { apiVersion, kind, name, uid } = reference
    if (uid === inventory.set?.owner?.reference.uid || asked.has(uid)) return false
    asked.add(uid)
    const read = reader.get({ apiVersion, kind, name, namespace }, { metadataOnly: true })
    const controller = yield* Effect.catchTags(read, {
      UnknownKind: () => Effect.undefined,
      Forbidden: () => Effect.succeed("forbidden" as const),
    })
    // A controller that we may not read is none of ours.
    if (controller === "forbidden") return true
    if (controller?.metadata.uid !== uid) return false
    current = controller
  }
})

/** Deleting a claim deletes its volume too, unless the volume's policy retains it. */
const protectedVolumeOf = Effect.fnUntraced(function* (search: Search, claim: KubeObject): Found {
  const name = stringAt(claim, "spec", "volumeName")
  if (!name) return undefined
  const ref = { apiVersion: "v1", kind: "PersistentVolume", name }
  const volume = yield* Effect.catchTag(search.view.reader.get(ref), "Forbidden", () =>
    Effect.succeed("forbidden" as const),
  )
  // The reclaim policy cannot be read, so assume that the volume would go with the claim.
  if (volume === "forbidden")
    return search.mustStay.has(identityOf(ref)) ? describeRef(ref) : undefined
  if (!volume || stringAt(volume, "spec", "persistentVolumeReclaimPolicy") === "Retain")
    return undefined
  const mustStay =
    search.mustStay.has(identityOf(ref)) ||
    isProtected(search, volume) ||
    (yield* hasOtherController(search, volume, new Set()))
  return mustStay ? describeObject(volume) : undefined
})

/** Deleting a bound volume loses the data as soon as its claim releases it. */
const boundClaimOf = Effect.fnUntraced(function* (search: Search, volume: KubeObject): Found {
  const at = (field: string): string | undefined => stringAt(volume, "spec", "claimRef", field)
  const name = at("name")
  const ref = { ...CLAIMS, namespace: at("namespace"), name: name ?? "" }
  if (!name || search.going.has(identityOf(ref))) return undefined
  const isBound = yield* search.view.reader.get(ref, { metadataOnly: true }).pipe(
    Effect.map((claim) => claim !== undefined && !claim.metadata.deletionTimestamp),
    Effect.catchTag("Forbidden", () =>
      Effect.succeed(stringAt(volume, "status", "phase") === "Bound"),
    ),
  )
  return isBound ? `the data of ${describeRef(ref)}` : undefined
})
