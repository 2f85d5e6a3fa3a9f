import type { KubeObject } from "kubeplan"
import { jsonEquals } from "#core"
import { claim } from "../adoption.ts"
import type { Manager } from "../Manager.ts"
import {
  annotationsOf,
  compareText,
  controllerReference,
  createdAt,
  type DatedCondition,
  type IntOrPercent,
  type Labels,
  namespaceOf,
  scaled,
  shortHash,
  sum,
  type Template,
  type WorkloadSpec,
} from "../objects.ts"
import { REPLICA_SET, type ReplicaSet } from "../replicaSets.ts"

export interface DeploymentStatus {
  readonly replicas?: number
  readonly updatedReplicas?: number
  readonly readyReplicas?: number
  readonly availableReplicas?: number
  readonly collisionCount?: number | undefined
  readonly conditions?: ReadonlyArray<DatedCondition>
}

export interface Deployment extends KubeObject {
  readonly spec: WorkloadSpec & {
    readonly replicas: number
    readonly paused?: boolean
    readonly progressDeadlineSeconds?: number
    readonly strategy: {
      readonly type: string
      readonly rollingUpdate?: {
        readonly maxSurge?: IntOrPercent
        readonly maxUnavailable?: IntOrPercent
      }
    }
  }
  readonly status?: DeploymentStatus
}

const HASH = "pod-template-hash"
const REVISION = "deployment.kubernetes.io/revision"
const HISTORY = "deployment.kubernetes.io/revision-history"
export const DESIRED = "deployment.kubernetes.io/desired-replicas"
export const MOST = "deployment.kubernetes.io/max-replicas"
const NOT_COPIED = new Set([
  REVISION,
  HISTORY,
  DESIRED,
  MOST,
  "kubectl.kubernetes.io/last-applied-configuration",
  "deprecated.deployment.rollback.to",
])
const LONGEST_HISTORY = 2000
const LONGEST_PREFIX = 242

export const sizeOf = (set: ReplicaSet): number => set.spec.replicas
export const availableIn = (set: ReplicaSet): number => set.status?.availableReplicas ?? 0
export const revisionOf = (set: ReplicaSet): number => Number(annotationsOf(set)[REVISION]) || 0

/**
 * Orders ReplicaSets that were created in the same second. Unlike the revision, a rollback keeps
 * it.
 */
const firstRevisionOf = (set: ReplicaSet): number =>
  Number.parseInt(annotationsOf(set)[HISTORY] ?? "", 10) || revisionOf(set)

function withHash(template: Template, hash: string): Template {
  const { metadata } = template
  return { ...template, metadata: { ...metadata, labels: { ...metadata?.labels, [HASH]: hash } } }
}

/** A Deployment and its ReplicaSets, for the length of one sync. */
export class Rollout {
  readonly manager: Manager
  readonly deployment: Deployment
  readonly maxSurge: number = 0
  readonly maxUnavailable: number = 0
  /** Oldest first. */
  #sets: ReplicaSet[]
  #newName: string | undefined

  constructor(manager: Manager, deployment: Deployment) {
    this.manager = manager
    this.deployment = deployment
    const { replicas, strategy, template } = deployment.spec
    this.#sets = claim<ReplicaSet>(manager, deployment, REPLICA_SET).sort(
      (a, b) => compareText(createdAt(a), createdAt(b)) || firstRevisionOf(a) - firstRevisionOf(b),
    )
    const wanted = withHash(template, "")
    const found = this.#sets.find((set) => jsonEquals(withHash(set.spec.template, ""), wanted))
    this.#newName = found?.metadata.name
    if (!this.isRolling) return
    const { maxSurge = 0, maxUnavailable = 0 } = strategy.rollingUpdate ?? {}
    this.maxSurge = scaled(maxSurge, replicas)
    // If `maxSurge` and `maxUnavailable` both rounded to 0, the rollout could never begin.
    const unavailable = scaled(maxUnavailable, replicas, Math.floor) || (this.maxSurge ? 0 : 1)
    this.maxUnavailable = Math.min(unavailable, replicas)
  }

  get isRolling(): boolean {
    return this.deployment.spec.strategy.type === "RollingUpdate"
  }

  get sets(): ReplicaSet[] {
    return this.#sets.map((set) => this.manager.current(set))
  }

  /** The ReplicaSet that has the Deployment's template. */
  get newSet(): ReplicaSet | undefined {
    return this.sets.find((set) => set.metadata.name === this.#newName)
  }

  get oldSets(): ReplicaSet[] {
    return this.sets.filter((set) => set.metadata.name !== this.#newName)
  }

  /** Returns the largest size that the strategy allows the new ReplicaSet at this step. */
  allowedSize(): number {
    const { replicas } = this.deployment.spec
    if (!this.isRolling) return replicas
    const size = this.newSet?.spec.replicas ?? 0
    const room = replicas + this.maxSurge - sum(this.sets, sizeOf)
    return Math.min(size + Math.max(room, 0), replicas)
  }

  /** Scales a ReplicaSet. Returns false if it had that size already. */
  resize(set: ReplicaSet, replicas: number): boolean {
    const annotations = this.#sizeAnnotations()
    const noted = [DESIRED, MOST].every((key) => annotationsOf(set)[key] === annotations[key])
    if (noted && replicas === sizeOf(set)) return false
    this.manager.patch(set, { metadata: { annotations }, spec: { replicas } })
    this.#reportResize(set, sizeOf(set), replicas)
    return replicas !== sizeOf(set)
  }

  /** Gives the new ReplicaSet the highest revision, and the Deployment's annotations. */
  updateNewSet(): void {
    const { newSet, deployment, manager } = this
    if (!newSet) return
    const annotations = { ...annotationsOf(newSet), ...this.#annotationsFor(newSet) }
    const { minReadySeconds } = deployment.spec
    const isCurrent =
      jsonEquals(annotations, annotationsOf(newSet)) &&
      minReadySeconds === newSet.spec.minReadySeconds
    const spec = { minReadySeconds: minReadySeconds ?? null }
    if (!isCurrent) manager.patch(newSet, { metadata: { annotations }, spec })
    const revision = annotations[REVISION]
    if (annotationsOf(deployment)[REVISION] === revision) return
    // This writes through the status subresource, where an annotation does not raise the
    // generation.
    manager.patch(deployment, { metadata: { annotations: { [REVISION]: revision } } }, "status")
  }

  /**
   * Returns false if the name is taken. It then raises `collisionCount`, so the next sync uses
   * another name.
   */
  createNewSet(): boolean {
    const { deployment, manager } = this
    const { selector, minReadySeconds } = deployment.spec
    const { collisionCount = 0 } = deployment.status ?? {}
    const hash = shortHash([deployment.spec.template, collisionCount])
    const template = withHash(deployment.spec.template, hash)
    const name = `${deployment.metadata.name.slice(0, LONGEST_PREFIX)}-${hash}`
    const [kind, namespace] = [
      { apiVersion: "apps/v1", kind: "ReplicaSet" },
      namespaceOf(deployment),
    ]
    if (manager.world.byRef({ ...kind, namespace, name })) {
      manager.patch(deployment, { status: { collisionCount: collisionCount + 1 } }, "status")
      return false
    }
    const created = manager.create<ReplicaSet>({
      ...kind,
      metadata: {
        namespace,
        name,
        labels: template.metadata?.labels,
        annotations: { ...this.#annotationsFor(undefined), ...this.#sizeAnnotations() },
        ownerReferences: [controllerReference(deployment)],
      },
      spec: {
        replicas: this.allowedSize(),
        minReadySeconds,
        selector: { ...selector, matchLabels: { ...selector.matchLabels, [HASH]: hash } },
        template,
      },
    })
    this.#sets.push(created)
    this.#newName = name
    this.#reportResize(created, 0, sizeOf(created))
    this.updateNewSet()
    return true
  }

  #annotationsFor(set: ReplicaSet | undefined): Labels {
    const copied = Object.fromEntries(
      Object.entries(annotationsOf(this.deployment)).filter(([key]) => !NOT_COPIED.has(key)),
    )
    const next = Math.max(0, ...this.oldSets.map(revisionOf)) + 1
    if (set && revisionOf(set) >= next) return copied
    const { [REVISION]: last, [HISTORY]: earlier } = set ? annotationsOf(set) : ({} as Labels)
    if (last === undefined) return { ...copied, [REVISION]: String(next) }
    const history = [...(earlier?.split(",") ?? []), last]
    while (history.join(",").length > LONGEST_HISTORY) history.shift()
    return { ...copied, [REVISION]: String(next), [HISTORY]: history.join(",") }
  }

  #sizeAnnotations(): Labels {
    const { replicas } = this.deployment.spec
    return { [DESIRED]: String(replicas), [MOST]: String(replicas + this.maxSurge) }
  }

  #reportResize(set: ReplicaSet, from: number, to: number): void {
    if (from === to) return
    const message = `Scaled ${to > from ? "up" : "down"} replica set ${set.metadata.name} from ${from} to ${to}`
    this.manager.events.record(this.deployment, "ScalingReplicaSet", message)
  }
}
