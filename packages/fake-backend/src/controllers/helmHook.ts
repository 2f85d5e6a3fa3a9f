import type { KubeObject } from "kubeplan"
import { stringAt } from "#core"

/** Helm waits for the Pod of a hook or a test to succeed, so such a Pod ends as a Job's does. */
export const isHookPod = (pod: KubeObject): boolean =>
  pod.metadata.annotations?.["helm.sh/hook"] !== undefined &&
  stringAt(pod, "spec", "restartPolicy") !== "Always"
