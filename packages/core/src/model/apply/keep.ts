import type { KubeObject } from "../object/KubeObject.ts"
import { KEEP } from "../object/marks.ts"

/** The marks by which we, Helm, Argo CD and Flux are told not to delete an object. */
const KEEP_MARKS: ReadonlyArray<readonly [key: string, value: RegExp]> = [
  [KEEP, /^true$/],
  ["helm.sh/resource-policy", /^\s*keep\s*$/i],
  ["argocd.argoproj.io/sync-options", /(^|,)\s*(Prune|Delete)=(false|confirm)\s*(,|$)/],
  ["kustomize.toolkit.fluxcd.io/prune", /^disabled$/i],
  ["kustomize.toolkit.fluxcd.io/reconcile", /^disabled$/i],
]

/** The key of the mark that keeps this object. Flux reads its own from labels too. */
export function keepMarkOf({ metadata: { annotations, labels } }: KubeObject): string | undefined {
  return KEEP_MARKS.find(
    ([key, value]) =>
      value.test(annotations?.[key] ?? "") ||
      (key.includes(".fluxcd.io/") && value.test(labels?.[key] ?? "")),
  )?.[0]
}

export const isKept = (object: KubeObject): boolean => keepMarkOf(object) !== undefined
