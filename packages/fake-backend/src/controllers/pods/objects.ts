// Views of stored objects. The server has checked and defaulted them, so their types can be trusted.
import type { KubeObject, ObjectMeta } from "kubeplan"
import { canonicalJson, digest } from "#core"
import type { Condition } from "../conditions.ts"
import type { OwnerReference } from "../World.ts"

export type Labels = Readonly<Record<string, string>>
export type Fields = Readonly<Record<string, unknown>>
export type IntOrPercent = number | string
export type Selector = Fields & { readonly matchLabels?: Labels }

export interface DatedCondition extends Condition {
  readonly lastTransitionTime?: string
  readonly lastUpdateTime?: string
}

export interface Container {
  readonly name: string
  readonly image?: string
  readonly restartPolicy?: string
  readonly env?: ReadonlyArray<{ readonly name: string }>
  readonly ports?: ReadonlyArray<{
    readonly name?: string
    readonly containerPort: number
    readonly protocol: string
  }>
}

export interface Toleration {
  readonly key?: string
  readonly operator?: string
  readonly value?: string
  readonly effect?: string
}

export interface PodSpec extends Fields {
  readonly containers: ReadonlyArray<Container>
  readonly initContainers?: ReadonlyArray<Container>
  readonly volumes?: ReadonlyArray<{
    readonly name: string
    readonly persistentVolumeClaim?: { readonly claimName: string }
  }>
  readonly nodeName?: string
  readonly nodeSelector?: Labels
  readonly tolerations?: ReadonlyArray<Toleration>
  readonly restartPolicy?: string
  readonly serviceAccountName?: string
  readonly hostname?: string
  readonly subdomain?: string
  readonly readinessGates?: ReadonlyArray<{ readonly conditionType: string }>
}

export interface Template {
  readonly metadata?: Pick<ObjectMeta, "labels" | "annotations" | "finalizers">
  readonly spec: PodSpec
}

export interface ContainerState {
  readonly waiting?: { readonly reason?: string; readonly message?: string }
  readonly running?: { readonly startedAt?: string }
  readonly terminated?: Fields & { readonly exitCode: number; readonly finishedAt?: string }
}

export interface ContainerStatus extends Fields {
  readonly name: string
  readonly image?: string | undefined
  readonly ready: boolean
  readonly restartCount: number
  readonly state?: ContainerState
  readonly lastState?: ContainerState | undefined
}

export interface PodStatus extends Fields {
  readonly phase?: string
  readonly podIP?: string
  readonly startTime?: string
  readonly conditions?: ReadonlyArray<DatedCondition>
  readonly containerStatuses?: ReadonlyArray<ContainerStatus>
  readonly initContainerStatuses?: ReadonlyArray<ContainerStatus>
}

export interface Pod extends KubeObject {
  readonly spec: PodSpec
  readonly status?: PodStatus
}

/** What all kinds that make Pods have in their spec. */
export interface WorkloadSpec {
  readonly selector: Selector
  readonly template: Template
  readonly minReadySeconds?: number
  readonly revisionHistoryLimit?: number
}

export const labelsOf = (object: KubeObject): Labels => object.metadata.labels ?? {}
export const annotationsOf = (object: KubeObject): Labels => object.metadata.annotations ?? {}
export const namespaceOf = (object: KubeObject): string => object.metadata.namespace ?? ""

export const controllerOf = (object: KubeObject): OwnerReference | undefined =>
  object.metadata.ownerReferences?.find(({ controller }) => controller)

export const controllerReference = ({
  apiVersion,
  kind,
  metadata: { name, uid = "" },
}: KubeObject): OwnerReference => ({
  apiVersion,
  kind,
  name,
  uid,
  controller: true,
  blockOwnerDeletion: true,
})

/** Timestamps sort as text. */
export const compareText = (left = "", right = ""): number =>
  left < right ? -1 : left > right ? 1 : 0

export const createdAt = ({ metadata }: KubeObject): string =>
  typeof metadata["creationTimestamp"] === "string" ? metadata["creationTimestamp"] : ""

export const byName = (left: KubeObject, right: KubeObject): number =>
  compareText(left.metadata.name, right.metadata.name)

export const sum = <A>(items: ReadonlyArray<A>, amount: (item: A) => number | undefined): number =>
  items.reduce((total, item) => total + (amount(item) ?? 0), 0)

export const scaled = (value: IntOrPercent, total: number, round = Math.ceil): number =>
  typeof value === "number" ? value : round((Number.parseInt(value) * total) / 100)

const HASH_LETTERS = "456789bcdf"

/**
 * Returns ten characters from the alphabet of a real template hash. A real cluster computes other
 * values.
 */
export function shortHash(value: unknown): string {
  const text = digest(canonicalJson(value))
  const letter = (_: unknown, at: number): string =>
    HASH_LETTERS.charAt((text.charCodeAt(2 * at) * 7 + text.charCodeAt(2 * at + 1)) % 10)
  return Array.from({ length: 10 }, letter).join("")
}

/** Adds or replaces a condition. It keeps its `lastTransitionTime` if its status is unchanged. */
export function withCondition(
  conditions: ReadonlyArray<DatedCondition> = [],
  condition: DatedCondition,
  now: string,
): DatedCondition[] {
  const before = conditions.find(({ type }) => type === condition.type)
  const since = before?.status === condition.status ? before.lastTransitionTime : undefined
  const next = { ...condition, lastTransitionTime: since ?? now }
  return before ? conditions.map((one) => (one === before ? next : one)) : [...conditions, next]
}
