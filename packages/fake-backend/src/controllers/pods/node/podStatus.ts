// The status that a kubelet reports at each stage of a Pod's life.
import { groupKindOf } from "#core"
import type { Condition } from "../../conditions.ts"
import { isHookPod } from "../../helmHook.ts"
import {
  type Container,
  type ContainerState,
  type ContainerStatus,
  controllerOf,
  type DatedCondition,
  type Pod,
  type PodStatus,
  withCondition,
} from "../objects.ts"

export const BACKING_OFF = "CrashLoopBackOff"

export type Stage =
  | { readonly is: "starting" | "running" }
  /** With `restarts`, the containers will be started again. */
  | {
      readonly is: "exited"
      readonly exitCode: number
      readonly restarts: boolean
      readonly message?: string | undefined
    }

/** Only the Pods of Jobs and of Helm's hooks end by themselves. */
export function runsToCompletion(pod: Pod): boolean {
  const owner = controllerOf(pod)
  return owner ? groupKindOf(owner) === "Job.batch" : isHookPod(pod)
}

const exit = (exitCode: number, startedAt: string, finishedAt: string, message?: string) => ({
  terminated: {
    exitCode,
    reason: exitCode === 0 ? "Completed" : "Error",
    message,
    startedAt,
    finishedAt,
  },
})

function containerStatus(
  { name, image }: Container,
  before: ContainerStatus | undefined,
  stage: Stage,
  now: string,
): ContainerStatus {
  const { running, waiting } = before?.state ?? {}
  const startedAt = running?.startedAt ?? now
  const isReplaced = running !== undefined && stage.is !== "exited" && before?.image !== image
  let lastState: ContainerState | undefined = isReplaced
    ? exit(0, startedAt, now)
    : before?.lastState
  let state: ContainerState = { waiting: { reason: "ContainerCreating" } }
  if (stage.is === "running") state = { running: { startedAt: isReplaced ? now : startedAt } }
  if (stage.is === "exited") state = exit(stage.exitCode, startedAt, now, stage.message)
  if (stage.is === "exited" && stage.restarts) {
    lastState = state
    state = { waiting: { reason: BACKING_OFF, message: `back-off restarting container ${name}` } }
  }
  const isLastExit = stage.is === "exited" && !stage.restarts
  const isRestart = isReplaced || (waiting?.reason === BACKING_OFF && !isLastExit)
  const restartCount = (before?.restartCount ?? 0) + Number(isRestart)
  const ready = stage.is === "running"
  return { name, image, imageID: "", restartCount, ready, started: ready, state, lastState }
}

/** The conditions, with `Ready` following from the containers and the Pod's readiness gates. */
export function withReadiness(
  { spec }: Pod,
  conditions: ReadonlyArray<DatedCondition>,
  now: string,
): DatedCondition[] {
  const find = (wanted: string) => conditions.find(({ type }) => type === wanted)
  const { status = "False", reason } = find("ContainersReady") ?? {}
  const isGated = spec.readinessGates?.some((gate) => find(gate.conditionType)?.status !== "True")
  const ready: Condition =
    status === "True" && isGated
      ? { type: "Ready", status: "False", reason: "ReadinessGatesNotReady" }
      : { type: "Ready", status, ...(reason && { reason }) }
  return withCondition(conditions, ready, now)
}

function phaseAt(pod: Pod, stage: Stage): string {
  if (stage.is === "exited" && !stage.restarts) return stage.exitCode === 0 ? "Succeeded" : "Failed"
  return stage.is === "starting" ? (pod.status?.phase ?? "Pending") : "Running"
}

/** Conditions and fields that others have written are kept. */
export function statusAt(pod: Pod, stage: Stage, now: string): PodStatus {
  const { spec, status = {} } = pod
  const phase = phaseAt(pod, stage)
  const statusesOf = (
    containers: ReadonlyArray<Container>,
    before: ReadonlyArray<ContainerStatus> | undefined,
    stageOf: (container: Container) => Stage,
  ): ContainerStatus[] =>
    containers.map((container) => {
      const earlier = before?.find(({ name }) => name === container.name)
      if (earlier?.state?.terminated) return earlier
      return containerStatus(container, earlier, stageOf(container), now)
    })
  const done: Stage = { is: "exited", exitCode: 0, restarts: false }
  const initStage = ({ restartPolicy }: Container): Stage => {
    if (phase === "Pending") return stage
    return restartPolicy === "Always" && phase === "Running" ? { is: "running" } : done
  }
  const reason = { Succeeded: "PodCompleted", Failed: "PodFailed" }[phase] ?? "ContainersNotReady"
  const own: Condition[] = [
    { type: "Initialized", status: phase === "Pending" && spec.initContainers ? "False" : "True" },
    stage.is === "running"
      ? { type: "ContainersReady", status: "True" }
      : { type: "ContainersReady", status: "False", reason },
    { type: "PodScheduled", status: "True" },
  ]
  const conditions = own.reduce((all, one) => withCondition(all, one, now), status.conditions ?? [])
  return {
    ...status,
    phase,
    startTime: status.startTime ?? now,
    conditions: withReadiness(pod, conditions, now),
    containerStatuses: statusesOf(spec.containers, status.containerStatuses, () => stage),
    initContainerStatuses: statusesOf(
      spec.initContainers ?? [],
      status.initContainerStatuses,
      initStage,
    ),
  }
}
