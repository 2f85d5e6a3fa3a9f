// The ControllerRevisions in which StatefulSets and DaemonSets keep their templates.
import type { KubeObject } from "kubeplan"
import { jsonEquals, numberAt } from "#core"
import { claim } from "./adoption.ts"
import type { Manager } from "./Manager.ts"
import {
  controllerReference,
  namespaceOf,
  shortHash,
  type Template,
  type WorkloadSpec,
} from "./objects.ts"

export const CONTROLLER_REVISION = "ControllerRevision.apps"
export const REVISION_LABEL = "controller-revision-hash"
const LONGEST_PREFIX = 223

export interface Revision extends KubeObject {
  readonly revision: number
  /** A strategic merge patch, which `kubectl rollout undo` applies. */
  readonly data?: { readonly spec?: { readonly template?: Template } }
}

export interface History {
  /** The revision that has the workload's template. */
  readonly latest: Revision
  /** Oldest first. */
  readonly earlier: ReadonlyArray<Revision>
  readonly collisionCount: number
}

/**
 * Makes the workload's template its newest revision. It renumbers an equal revision, or else
 * creates one.
 */
export function recordRevision(
  manager: Manager,
  owner: KubeObject & { readonly spec: WorkloadSpec },
  hashLabel: string,
): History {
  const { template } = owner.spec
  const data = { spec: { template: { ...template, $patch: "replace" } } }
  const all = claim<Revision>(manager, owner, CONTROLLER_REVISION)
  all.sort((left, right) => left.revision - right.revision)
  const equal = all.findLast((revision) => jsonEquals(revision.data, data))
  const earlier = all.filter((revision) => revision !== equal)
  const revision = (earlier.at(-1)?.revision ?? 0) + 1
  let collisionCount = numberAt(owner, "status", "collisionCount") ?? 0
  if (equal) {
    const latest = equal.revision >= revision ? equal : manager.patch(equal, { revision })
    return { latest, earlier, collisionCount }
  }
  const kind = { apiVersion: "apps/v1", kind: "ControllerRevision" }
  const namespace = namespaceOf(owner)
  for (; ; collisionCount++) {
    const hash = shortHash([template, collisionCount])
    const name = `${owner.metadata.name.slice(0, LONGEST_PREFIX)}-${hash}`
    if (manager.world.byRef({ ...kind, namespace, name })) continue
    const metadata = {
      namespace,
      name,
      labels: { ...template.metadata?.labels, [hashLabel]: hash },
      annotations: owner.metadata.annotations,
      ownerReferences: [controllerReference(owner)],
    }
    const latest = manager.create<Revision>({ ...kind, metadata, data, revision })
    return { latest, earlier, collisionCount }
  }
}

/** The oldest of the revisions that do not fit within the limit. */
export const beyondLimit = (
  revisions: ReadonlyArray<Revision>,
  { revisionHistoryLimit = Infinity }: WorkloadSpec,
): Revision[] => revisions.slice(0, Math.max(revisions.length - revisionHistoryLimit, 0))
