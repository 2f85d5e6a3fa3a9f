// The objects that a check itself puts into a cluster: Namespaces, copies and lookalikes.
import type { KubeObject, Manifest } from "kubeplan"
import type { FakeCluster } from "kubeplan/fake"
import { holdsData, PART_OF, tagOf } from "#core"
import { timeless } from "./comparison.ts"
import { isCompared } from "./Normalizer.ts"

/** The Namespace of a second owner. */
export const ELSEWHERE = "elsewhere"

const LOOKALIKES_NAMESPACE = "bystanders"
export const LOOKALIKES_TITLE = `Someone creates lookalikes: NAME-bystander, and the same names in "${LOOKALIKES_NAMESPACE}"`

const MOST_MODELS = 20

/** Creates the object, unless its kind allows no copy: an APIService's name follows from its spec. */
function plant(cluster: FakeCluster, object: KubeObject): KubeObject[] {
  try {
    return [cluster.create(object, { fieldManager: "bystander" })]
  } catch (error) {
    if (["InvalidObject", "AlreadyExists", "Forbidden"].includes(tagOf(error))) return []
    throw error
  }
}

/** A template can name an owner too, as that of a StatefulSet's claims does. */
const withoutOwners = (object: KubeObject): KubeObject =>
  JSON.parse(
    JSON.stringify(object, (key, value: unknown) =>
      key === "ownerReferences" ? undefined : value,
    ),
  ) as KubeObject

/** A copy with the given metadata, and without owner references or what the server allocates. */
const copyOf = (model: KubeObject, metadata: KubeObject["metadata"]): KubeObject => ({
  ...withoutOwners(timeless(model)),
  metadata,
})

export function ensureNamespace(cluster: FakeCluster, name: string): void {
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name } }
  if (!cluster.get(namespace)) cluster.create(namespace)
}

/**
 * Copies those of the objects that are in one owner's Namespace into another owner's, which needs
 * the same things. Objects of the owners' own kind are left out. Returns the copies.
 */
export function copyFixtures(
  cluster: FakeCluster,
  objects: ReadonlyArray<Manifest>,
  { from, to, ownerKind }: Readonly<Record<"from" | "to" | "ownerKind", string>>,
): KubeObject[] {
  const models = objects
    .flatMap((object) => cluster.get(object) ?? [])
    .filter((it) => it.metadata.namespace === from && it.kind !== ownerKind && isCompared(it))
  ensureNamespace(cluster, to)
  return models.flatMap((model) => {
    const { name, labels = {}, annotations = {} } = model.metadata
    return plant(cluster, copyOf(model, { name, namespace: to, labels, annotations }))
  })
}

/**
 * Creates two lookalikes of each object: one beside it that has copied the set's label, as
 * Endpoints do, and one with the same name in another namespace.
 */
export function plantLookalikes(
  cluster: FakeCluster,
  made: ReadonlyArray<KubeObject>,
  { copiesLabels }: { readonly copiesLabels: boolean },
): KubeObject[] {
  const own = new Set(made.flatMap((it) => (it.kind === "Namespace" ? it.metadata.name : [])))
  // Whatever is in the plan's own Namespaces may go with them, and a Job may expire.
  const models = made.filter(
    (object) =>
      isCompared(object) &&
      !holdsData(object) &&
      object.kind !== "Job" &&
      !own.has(object.metadata.namespace ?? ""),
  )
  ensureNamespace(cluster, LOOKALIKES_NAMESPACE)
  return models.slice(0, MOST_MODELS).flatMap((model) => {
    const { name, namespace, labels: all = {} } = model.metadata
    const labels = all[PART_OF] ? { [PART_OF]: all[PART_OF] } : {}
    const beside = {
      name: `${name.slice(0, 40)}-bystander`,
      ...(namespace && { namespace }),
      labels,
    }
    const away = { name, namespace: LOOKALIKES_NAMESPACE, labels: copiesLabels ? all : labels }
    return [beside, ...(namespace ? [away] : [])].flatMap((it) => plant(cluster, copyOf(model, it)))
  })
}
