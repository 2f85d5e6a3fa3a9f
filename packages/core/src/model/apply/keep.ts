import type { KubeObject } from "../object/KubeObject.ts"
import { KEEP } from "../object/marks.ts"

/** The marks by which we, Helm, Argo CD and Flux are told not to delete an object. */
const KEEP_MARKS: ReadonlyArray<{ key: string; value: RegExp; isAlsoLabel?: true }> = [
  { key: KEEP, value: /^true$/ },
  { key: "helm.sh/resource-policy", value: /^\s*keep\s*$/i },
  {
    key: "argocd.argoproj.io/sync-options",
    value: /(^|,)\s*(Prune|Delete)=(false|confirm)\s*(,|$)/,
  },
  { key: "kustomize.toolkit.fluxcd.io/prune", value: /^disabled$/i, isAlsoLabel: true },
  { key: "kustomize.toolkit.fluxcd.io/reconcile", value: /^disabled$/i, isAlsoLabel: true },
]

/** The key of the mark that keeps this object. */
export function keepMarkOf({ metadata: { annotations, labels } }: KubeObject): string | undefined {
  for (const { key, value, isAlsoLabel } of KEEP_MARKS) {
    const annotation = annotations?.[key]
    const label = isAlsoLabel ? labels?.[key] : undefined
    if ((annotation && value.test(annotation)) || (label && value.test(label))) return key
  }
  return undefined
}

export const isKept = (object: KubeObject): boolean => keepMarkOf(object) !== undefined
