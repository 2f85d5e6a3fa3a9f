import type { KubeObject } from "kubeplan"
import { arrayAt, recordAt, stringAt, valueAt } from "#core"
import { API_SERVICE, isKind } from "../client/Kinds.ts"
import { formatTime } from "../time/duration.ts"
import { type Condition, dated, holds } from "./conditions.ts"
import { isRefusal, isTerminating, type Observer, uidOf, type World } from "./World.ts"

const NAMESPACE = { apiVersion: "v1", kind: "Namespace" }
const FINALIZER = "kubernetes"

const isDead = (apiService: KubeObject): boolean =>
  valueAt(apiService, "spec", "service") !== undefined && !holds(apiService, "Available")

function conditionsOf(
  remaining: ReadonlyArray<KubeObject>,
  dead: ReadonlyArray<KubeObject>,
  refusal: string,
): Condition[] {
  const listed = (names: ReadonlyArray<string>): string => [...new Set(names)].sort().join(", ")
  const condition = (
    type: string,
    fine: string,
    reason: string,
    lead: string,
    culprits: string,
  ): Condition =>
    culprits
      ? { type, status: "True", reason, message: `${lead}: ${culprits}` }
      : { type, status: "False", reason: fine }
  return [
    condition(
      "NamespaceDeletionDiscoveryFailure",
      "ResourcesDiscovered",
      "DiscoveryFailed",
      "Discovery failed for some groups",
      listed(dead.map(({ metadata }) => metadata.name)),
    ),
    {
      type: "NamespaceDeletionGroupVersionParsingFailure",
      status: "False",
      reason: "ParsedGroupVersions",
    },
    condition(
      "NamespaceDeletionContentFailure",
      "ContentDeleted",
      "ContentDeletionFailed",
      "Failed to delete all resource types",
      refusal,
    ),
    condition(
      "NamespaceContentRemaining",
      "ContentRemoved",
      "SomeResourcesRemain",
      "Some resources are remaining",
      listed(remaining.map(({ kind }) => kind)),
    ),
    condition(
      "NamespaceFinalizersRemaining",
      "ContentHasNoFinalizers",
      "SomeFinalizersRemain",
      "Some content in the namespace has finalizers remaining",
      listed(remaining.flatMap(({ metadata }) => metadata.finalizers ?? [])),
    ),
  ]
}

/**
 * Empties a terminating Namespace and removes its finalizer. An unavailable APIService blocks that.
 */
export function namespaceDeleter(world: World): Observer {
  /** For each Namespace that is held up, the objects that it waits for. */
  const awaited = new Map<string, Set<string>>()

  function examine(name: string): void {
    const namespace = world.byRef({ ...NAMESPACE, name })
    if (namespace) world.visit("Deletion of the Namespace", uidOf(namespace), sweep)
  }

  function sweep(namespace: KubeObject): void {
    const { name } = namespace.metadata
    const finalizers = arrayAt(namespace, "spec", "finalizers")
    if (!finalizers.includes(FINALIZER)) return
    const contents = (): KubeObject[] =>
      [...world.uidsIn(name)]
        .flatMap((uid) => world.byUid(uid) ?? [])
        .filter((object) => world.kinds.nearest(object))
    const refusal = contents()
      .map((object) => world.delete(object, "Background"))
      .find(isRefusal)

    const remaining = contents()
    const dead = world.all("APIService.apiregistration.k8s.io").filter(isDead)
    awaited.set(name, new Set(remaining.map(uidOf)))
    const conditions = dated(
      namespace,
      formatTime(world.timeline.now()),
      conditionsOf(remaining, dead, stringAt(refusal?.body, "message") ?? ""),
    )
    const updated = world.setStatus(namespace, { ...recordAt(namespace, "status"), conditions })
    if (remaining.length > 0 || dead.length > 0 || updated?.status !== 200) return
    const spec = { finalizers: finalizers.filter((finalizer) => finalizer !== FINALIZER) }
    const body = { ...(updated.body as KubeObject), spec }
    world.send(namespace, { method: "PUT", body }, "finalize")
  }

  return ({ type, object }) => {
    const { name, namespace } = object.metadata
    if (isKind(object, NAMESPACE)) {
      if (type === "DELETED") awaited.delete(name)
      else if (isTerminating(object) && !awaited.has(name)) examine(name)
    } else if (isKind(object, API_SERVICE)) {
      for (const held of awaited.keys()) examine(held)
    } else if (type === "DELETED" && namespace) {
      const left = awaited.get(namespace)
      if (left?.delete(uidOf(object)) && left.size === 0) examine(namespace)
    }
  }
}
