// The Pod predicates that all workload controllers share, and how they create and delete Pods.
import type { KubeObject } from "kubeplan"
import { isTerminating } from "../World.ts"
import { type Manager, Refused } from "./Manager.ts"
import {
  compareText,
  controllerReference,
  createdAt,
  type DatedCondition,
  type Fields,
  type Labels,
  namespaceOf,
  type Pod,
  sum,
  type Template,
} from "./objects.ts"

/** Every Pod takes memory, so this limit stops a mistyped replica count from exhausting it. */
const MOST_PODS = 1000

export const phaseOf = (pod: Pod): string => pod.status?.phase ?? "Pending"
export const hasEnded = (pod: Pod): boolean =>
  phaseOf(pod) === "Succeeded" || phaseOf(pod) === "Failed"
export const isActive = (pod: Pod): boolean => !hasEnded(pod) && !isTerminating(pod)

const readiness = (pod: Pod): DatedCondition | undefined =>
  pod.status?.conditions?.find(({ type, status }) => type === "Ready" && status === "True")

export const isReady = (pod: Pod): boolean => readiness(pod) !== undefined

export const restartsOf = ({ status }: Pod): number =>
  sum(
    [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])],
    ({ restartCount }) => restartCount,
  )

export const claimNamesOf = (pod: Pod): string[] =>
  (pod.spec.volumes ?? []).flatMap((volume) => volume.persistentVolumeClaim?.claimName ?? [])

/**
 * Returns a test of whether a Pod has been ready for `minReadySeconds`. For a Pod that is still too
 * new, the test schedules a sync of the owner.
 */
export const availability =
  (manager: Manager, owner: KubeObject, minReadySeconds = 0) =>
  (pod: Pod): boolean => {
    const ready = readiness(pod)
    if (!ready || minReadySeconds === 0) return ready !== undefined
    return manager.hasPassed(owner, ready.lastTransitionTime, minReadySeconds)
  }

const PROGRESS: Readonly<Record<string, number>> = { Unknown: 1, Running: 2 }

/** Sorts unscheduled, pending and unready Pods first, because they are the cheapest to delete. */
export const byProgress = (left: Pod, right: Pod): number =>
  Number(Boolean(left.spec.nodeName)) - Number(Boolean(right.spec.nodeName)) ||
  (PROGRESS[phaseOf(left)] ?? 0) - (PROGRESS[phaseOf(right)] ?? 0) ||
  Number(isReady(left)) - Number(isReady(right))

/** Sorts first the Pods that became ready last, then those with more restarts, then the newest. */
export const byTimeReady = (left: Pod, right: Pod): number =>
  compareText(readiness(right)?.lastTransitionTime, readiness(left)?.lastTransitionTime) ||
  restartsOf(right) - restartsOf(left) ||
  compareText(createdAt(right), createdAt(left))

/**
 * Refuses a count above the limit, and otherwise allows the work queue enough rounds for it. A
 * workload calls this before it creates Pods.
 */
export function expectPods(manager: Manager, count: number): void {
  if (count > MOST_PODS) {
    throw new Refused(
      `the fake cluster runs at most ${MOST_PODS} Pods for one workload, and this one needs ${count}`,
    )
  }
  manager.world.allowRounds(count * 20)
}

export interface PodExtras {
  readonly name?: string
  readonly generateName?: string
  readonly labels?: Labels
  readonly annotations?: Labels
  readonly finalizers?: ReadonlyArray<string>
  readonly spec?: Fields
}

/** Sends the Pod through the server, so that admission can refuse it. */
export function createPod(
  manager: Manager,
  owner: KubeObject,
  { metadata = {}, spec }: Template,
  extras: PodExtras = {},
): Pod {
  const namespace = namespaceOf(owner)
  const { name, generateName = `${owner.metadata.name}-` } = extras
  // A real server checks the account in admission. The fake checks it here, because accounts are
  // created automatically only in a fake with Pods.
  const account = spec.serviceAccountName ?? "default"
  if (account !== "default" && !manager.get("ServiceAccount", namespace, account)) {
    throw new Refused(
      `pods "${name ?? generateName}" is forbidden: error looking up service account ${namespace}/${account}: serviceaccount "${account}" not found`,
    )
  }
  return manager.create<Pod>({
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      namespace,
      name,
      generateName,
      labels: { ...metadata.labels, ...extras.labels },
      annotations: { ...metadata.annotations, ...extras.annotations },
      finalizers: [...(metadata.finalizers ?? []), ...(extras.finalizers ?? [])],
      ownerReferences: [controllerReference(owner)],
    },
    spec: { ...spec, ...extras.spec },
  })
}

/** Creates a Pod, and records the Event that ReplicaSets, DaemonSets and Jobs record for it. */
export function addPod(
  manager: Manager,
  owner: KubeObject,
  template: Template,
  extras?: PodExtras,
): void {
  const { metadata } = createPod(manager, owner, template, extras)
  manager.events.record(owner, "SuccessfulCreate", `Created pod: ${metadata.name}`)
}

export function removePod(manager: Manager, owner: KubeObject, pod: Pod): void {
  manager.delete(pod)
  manager.events.record(owner, "SuccessfulDelete", `Deleted pod: ${pod.metadata.name}`)
}
