import type { KubeObject } from "kubeplan"

// Spelt out, not imported: they are part of the contract that is being checked.
export const PART_OF = "applyset.kubernetes.io/part-of"
export const APPLIED = "kubeplan.dev/applied"
export const KEEP = "kubeplan.dev/keep"

export const isRecordSecret = ({ kind, metadata }: KubeObject): boolean =>
  kind === "Secret" && metadata.labels?.["applyset.kubernetes.io/id"] !== undefined

export const nameOf = ({ kind, metadata }: KubeObject): string =>
  [kind, metadata.namespace, metadata.name].filter(Boolean).join(" ")

export const base64 = (text: string): string => Buffer.from(text).toString("base64")

/** What two clusters that were treated alike agree on: no identifiers, counters or addresses. */
export function essenceOf(object: KubeObject) {
  const { apiVersion: _, status: __, metadata, ...content } = structuredClone(object)
  const { name, labels = {}, annotations = {}, finalizers, ownerReferences } = metadata
  const { [PART_OF]: set, ...otherLabels } = labels
  const { [APPLIED]: mark, ...otherAnnotations } = annotations
  if (object.kind === "Service") {
    const { clusterIP: _, clusterIPs: __, ...spec } = content["spec"] as Record<string, unknown>
    Object.assign(content, { spec })
  }
  return {
    ...content,
    name,
    labels: otherLabels,
    annotations: otherAnnotations,
    finalizers,
    owners: ownerReferences?.map((owner) => owner.name),
    isMarked: [set !== undefined, mark !== undefined],
    isTerminating: metadata.deletionTimestamp !== undefined,
  }
}
