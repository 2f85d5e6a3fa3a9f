// The claims of a StatefulSet's Pods. Retention works through owner references alone: the garbage
// collector deletes a claim when the set, or the Pod that was scaled away, has gone.
import type { KubeObject } from "kubeplan"
import { groupKindOf, jsonEquals } from "#core"
import { wouldBeCollected } from "../../garbageCollector.ts"
import { isTerminating, type OwnerReference, uidOf } from "../../World.ts"
import { setOwners } from "../adoption.ts"
import { type Manager, Refused } from "../Manager.ts"
import { controllerReference, namespaceOf, type Pod, type PodSpec } from "../objects.ts"
import { isWanted, ordinalOf, type StatefulSet } from "./StatefulSet.ts"

const CLAIM = "PersistentVolumeClaim"

const templatesOf = (set: StatefulSet) => set.spec.volumeClaimTemplates ?? []
const claimName = (template: Pick<KubeObject, "metadata">, pod: string): string =>
  `${template.metadata.name}-${pod}`

const claimsOf = (manager: Manager, set: StatefulSet, pod: string): KubeObject[] =>
  templatesOf(set).flatMap(
    (template) => manager.get(CLAIM, namespaceOf(set), claimName(template, pod)) ?? [],
  )

function deletesClaims(set: StatefulSet, when: "whenDeleted" | "whenScaled"): boolean {
  return set.spec.persistentVolumeClaimRetentionPolicy?.[when] === "Delete"
}

/** The volumes of a Pod: one for each claim, and the template's own of other names. */
export function volumesOf(set: StatefulSet, pod: string, { volumes = [] }: PodSpec): object[] {
  const claimed = templatesOf(set).map((template) => ({
    name: template.metadata.name,
    persistentVolumeClaim: { claimName: claimName(template, pod) },
  }))
  return [...claimed, ...volumes.filter(({ name }) => !claimed.some((one) => one.name === name))]
}

/** Whether a claim still belongs to an earlier Pod of this name, and so is about to be collected. */
export const hasStaleClaim = (manager: Manager, set: StatefulSet, pod: string): boolean =>
  deletesClaims(set, "whenScaled") &&
  claimsOf(manager, set, pod).some(({ metadata }) =>
    metadata.ownerReferences?.some(({ kind, name }) => kind === "Pod" && name === pod),
  )

export function createClaims(manager: Manager, set: StatefulSet, pod: string): void {
  const namespace = namespaceOf(set)
  let ending: string | undefined
  for (const template of templatesOf(set)) {
    const name = claimName(template, pod)
    const existing = manager.get(CLAIM, namespace, name)
    if (existing && isTerminating(existing)) ending = name
    if (existing) continue
    const labels = { ...template.metadata.labels, ...set.spec.selector.matchLabels }
    const metadata = { ...template.metadata, namespace, name, labels }
    // Creating this claim would start an endless loop with the garbage collector.
    if (wouldBeCollected(manager.world, metadata)) {
      const why = `Claim ${name} would be garbage collected at once, because every owner in its template is missing or being deleted`
      manager.events.record(set, "FailedCreate", why, "Warning")
      continue
    }
    manager.create({ apiVersion: "v1", kind: CLAIM, metadata, spec: template["spec"] })
    const message = `create Claim ${name} Pod ${pod} in StatefulSet ${set.metadata.name} success`
    manager.events.record(set, "SuccessfulCreate", message)
  }
  if (ending) throw new Refused(`pvc ${ending} is being deleted`)
}

/** Gives each claim of the Pod the owner that the retention policy calls for. */
export function applyRetention(manager: Manager, set: StatefulSet, pod: Pod): void {
  const [withSet, withPod] = [deletesClaims(set, "whenDeleted"), deletesClaims(set, "whenScaled")]
  const owner = withPod && !isWanted(set, ordinalOf(set, pod)) ? pod : withSet ? set : undefined
  const named = (reference: OwnerReference): KubeObject | undefined =>
    [set, pod].find(
      (one) => reference.name === one.metadata.name && groupKindOf(reference) === groupKindOf(one),
    )
  for (const claim of claimsOf(manager, set, pod.metadata.name)) {
    const before = claim.metadata.ownerReferences ?? []
    const isStale = (reference: OwnerReference): boolean => {
      const namesake = named(reference)
      return namesake !== undefined && uidOf(namesake) !== reference.uid
    }
    if (before.some(isStale)) continue
    const others = before.filter((reference) => !named(reference))
    // A claim that something else controls is left to that controller.
    const isFree = !others.some(({ controller }) => controller)
    const ours = owner && isFree ? [controllerReference(owner)] : []
    if (!jsonEquals(before.filter(named), ours)) setOwners(manager, claim, [...others, ...ours])
  }
}
