// What other people and controllers do to objects, in a form that can be done to two copies alike.
import { Effect } from "effect"
import fc from "fast-check"
import { Cluster, type ClusterService, type KubeObject, type ObjectRef } from "kubeplan"
import { isRecord, Warnings } from "#core"
import { APPLIED, base64, PART_OF } from "./objects.ts"
import { pick, record } from "./property.ts"

export const MEDDLINGS = [
  "change a field",
  "remove a field or item",
  "add a field",
  "reorder a list",
  "append to a list",
  "scale",
  "force another manager's apply",
  "clear managedFields",
  "remove the set's label",
  "remove the applied mark",
  "delete",
  "re-create from a copy",
  "re-create from a changed copy",
] as const

export interface Meddling {
  readonly how: (typeof MEDDLINGS)[number]
  /** Picks the field, among those that suit. */
  readonly place: number
}

export const meddlings: fc.Arbitrary<Meddling> = record({
  how: pick(...MEDDLINGS, "change a field", "remove a field or item", "reorder a list"),
  place: fc.noBias(fc.nat(999)),
})

type Tree = Record<string, unknown>

interface Place {
  readonly parent: Tree
  readonly key: string
  readonly value: unknown
}

const NOT_CONTENT = new Set([
  ...["apiVersion", "kind", "status", "clusterIP", "clusterIPs"],
  ...["uid", "namespace", "resourceVersion", "generation", "creationTimestamp", "managedFields"],
])

const isRecord = (value: unknown): value is Tree => typeof value === "object" && value !== null

const placesIn = (parent: Tree, isMetadata = false): Array<Place> =>
  Object.keys(parent)
    .filter((key) => !NOT_CONTENT.has(key) && !(isMetadata && key === "name"))
    .sort()
    .flatMap((key) => {
      const value = parent[key]
      const inside = isRecord(value) ? placesIn(value, key === "metadata") : []
      return key === "metadata" ? inside : [{ parent, key, value }, ...inside]
    })

function another(value: unknown, isSecret: boolean): unknown {
  if (typeof value === "number") return value + 1
  if (typeof value === "boolean") return !value
  if (isRecord(value)) {
    const key = ["name", "port", "containerPort"].filter((it) => it in value)
    return { ...value, ...Object.fromEntries(key.map((it) => [it, another(value[it], false)])) }
  }
  return isSecret ? base64("other") : `${String(value)}x`
}

function edited(live: KubeObject, { how, place }: Meddling): KubeObject {
  const copy = structuredClone(live)
  const isSecret = live.kind === "Secret"
  const edit = (suits: (value: unknown) => boolean, change: (found: Place) => unknown): void => {
    const places = placesIn(copy).filter(({ value }) => suits(value))
    const found = places[place % places.length]
    if (found) change(found)
  }
  const metadata = copy.metadata as { labels?: Tree; annotations?: Tree; managedFields?: unknown }
  if (how === "remove a field or item") {
    edit(
      () => true,
      ({ parent, key }) => (Array.isArray(parent) ? parent.splice(+key, 1) : delete parent[key]),
    )
  } else if (how === "add a field") {
    edit(
      (value) => isRecord(value) && !Array.isArray(value),
      ({ value }) => Object.assign(value as Tree, { added: another("", isSecret) }),
    )
  } else if (how === "reorder a list") {
    edit(
      (value) => Array.isArray(value) && value.length > 1,
      ({ value }) => (value as Array<unknown>).reverse(),
    )
  } else if (how === "append to a list") {
    edit(Array.isArray, ({ value }) => {
      const list = value as Array<unknown>
      list.push(another(list.at(-1), false))
    })
  } else if (how === "clear managedFields") metadata.managedFields = [{}]
  else if (how === "remove the set's label") delete metadata.labels?.[PART_OF]
  else if (how === "remove the applied mark") delete metadata.annotations?.[APPLIED]
  else if (how !== "re-create from a copy") {
    edit(
      (value) => !isRecord(value),
      ({ parent, key, value }) => (parent[key] = another(value, isSecret)),
    )
  }
  return copy
}

const OUTSIDER = { fieldManager: "outsider" }

const remove = (cluster: ClusterService, ref: ObjectRef) =>
  cluster
    .patch(ref, { type: "merge", body: { metadata: { finalizers: null } } }, OUTSIDER)
    .pipe(Effect.andThen(cluster.delete(ref)))

/** Says whether the server took it. One that it refuses, as it would a typo, changes nothing. */
export const meddle = (written: KubeObject, ref: ObjectRef, meddling: Meddling) =>
  Cluster.use(
    Effect.fnUntraced(function* (cluster) {
      const live = yield* cluster.get(ref)
      if (!live) return false
      const { how, place } = meddling
      if (how === "delete") yield* remove(cluster, ref)
      else if (how === "scale") {
        if (ref.kind !== "Deployment") return false
        const patch = { type: "merge", body: { spec: { replicas: place % 4 } } } as const
        yield* cluster.patch(ref, patch, { ...OUTSIDER, subresource: "scale" })
      } else if (how === "force another manager's apply") {
        const placed = { ...written, metadata: { ...written.metadata, namespace: ref.namespace } }
        yield* cluster.apply(edited(placed, meddling), { ...OUTSIDER, force: true })
      } else if (how.startsWith("re-create")) {
        // As a restore from backup does, with all marks and managedFields.
        const { metadata, ...copy } = edited(live, meddling)
        const { uid: _, resourceVersion: __, ...rest } = metadata
        yield* remove(cluster, ref)
        yield* cluster.create({ ...copy, metadata: rest } as KubeObject, OUTSIDER)
      } else {
        const stored = yield* cluster.update(edited(live, meddling), OUTSIDER)
        return stored.metadata.resourceVersion !== live.metadata.resourceVersion
      }
      return true
    }),
  ).pipe(
    // The server warns of the unknown fields that are added here on purpose.
    Effect.provideService(Warnings, () => Effect.void),
    Effect.catchTag(["InvalidObject", "ImmutableField", "Rejected"], () => Effect.succeed(false)),
  )
