import type { KubeObject } from "kubeplan"
import type { Fields, Pod, WorkloadSpec } from "../objects.ts"

export interface StatefulSet extends KubeObject {
  readonly spec: WorkloadSpec & {
    readonly replicas: number
    readonly serviceName?: string
    readonly podManagementPolicy?: string
    readonly ordinals?: { readonly start?: number }
    readonly volumeClaimTemplates?: ReadonlyArray<Pick<KubeObject, "metadata"> & Fields>
    readonly persistentVolumeClaimRetentionPolicy?: {
      readonly whenDeleted?: string
      readonly whenScaled?: string
    }
    readonly updateStrategy: {
      readonly type: string
      readonly rollingUpdate?: { readonly partition?: number }
    }
  }
  readonly status?: {
    readonly currentRevision?: string
    readonly currentReplicas?: number
  }
}

export const firstOrdinal = (set: StatefulSet): number => set.spec.ordinals?.start ?? 0

export const podName = (set: StatefulSet, ordinal: number): string =>
  `${set.metadata.name}-${ordinal}`

/** NaN for a Pod whose name is not one of the set's. */
export function ordinalOf(set: StatefulSet, { metadata: { name } }: Pod): number {
  const ordinal = Number(name.slice(set.metadata.name.length + 1))
  return Number.isInteger(ordinal) && ordinal >= 0 && name === podName(set, ordinal)
    ? ordinal
    : Number.NaN
}

export const isWanted = (set: StatefulSet, ordinal: number): boolean =>
  ordinal >= firstOrdinal(set) && ordinal < firstOrdinal(set) + set.spec.replicas
