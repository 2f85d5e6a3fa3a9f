import type { Condition } from "../../conditions.ts"
import { type DatedCondition, sum, withCondition } from "../objects.ts"
import { availableIn, type DeploymentStatus, type Rollout, sizeOf } from "./Rollout.ts"

const NO_DEADLINE = 2 ** 31 - 1
const PROGRESSING = "Progressing"
const FINISHED = "NewReplicaSetAvailable"
const TIMED_OUT = "ProgressDeadlineExceeded"
const PAUSED = "DeploymentPaused"

function countsOf({ sets, newSet }: Rollout) {
  const availableReplicas = sum(sets, availableIn)
  return {
    replicas: sum(sets, (set) => set.status?.replicas),
    updatedReplicas: newSet?.status?.replicas ?? 0,
    readyReplicas: sum(sets, (set) => set.status?.readyReplicas),
    availableReplicas,
    unavailableReplicas: Math.max(sum(sets, sizeOf) - availableReplicas, 0),
  }
}

export function isComplete(rollout: Rollout): boolean {
  const { replicas, updatedReplicas, availableReplicas } = countsOf(rollout)
  const wanted = rollout.deployment.spec.replicas
  return [replicas, updatedReplicas, availableReplicas].every((count) => count === wanted)
}

function hasProgressed(before: DeploymentStatus, after: ReturnType<typeof countsOf>): boolean {
  const { replicas = 0, updatedReplicas = 0, readyReplicas = 0, availableReplicas = 0 } = before
  return (
    after.updatedReplicas > updatedReplicas ||
    after.replicas - after.updatedReplicas < replicas - updatedReplicas ||
    after.readyReplicas > readyReplicas ||
    after.availableReplicas > availableReplicas
  )
}

/** The status of a Deployment, as one sync builds it up. */
export class Status {
  readonly #rollout: Rollout
  readonly #deadline: number | undefined
  #conditions: ReadonlyArray<DatedCondition>

  constructor(rollout: Rollout) {
    const { spec, status } = rollout.deployment
    this.#rollout = rollout
    this.#conditions = status?.conditions ?? []
    const seconds = spec.progressDeadlineSeconds
    this.#deadline = seconds === NO_DEADLINE ? undefined : seconds
  }

  /** Time spent paused must not count towards the deadline. */
  notePause(): void {
    const reason = this.#progress?.reason
    if (reason === TIMED_OUT) return
    if (this.#rollout.deployment.spec.paused)
      this.#setProgress("Unknown", PAUSED, "Deployment is paused")
    else if (reason === PAUSED)
      this.#setProgress("Unknown", "DeploymentResumed", "Deployment is resumed")
  }

  noteNewSet({ created }: { created: boolean }): void {
    const name = this.#rollout.newSet?.metadata.name
    if (name === undefined) return
    if (created)
      this.#setProgress("True", "NewReplicaSetCreated", `Created new replica set "${name}"`)
    else if (!this.#progress)
      this.#setProgress("True", "FoundNewReplicaSet", `Found new replica set "${name}"`)
  }

  noteRefusedSet(message: string): void {
    this.#setProgress(
      "False",
      "ReplicaSetCreateError",
      `Failed to create new replica set: ${message}`,
    )
  }

  /**
   * Updates the rollout's conditions, and copies a ReplicaSet's `ReplicaFailure` to the Deployment.
   */
  noteProgress(): void {
    const { newSet, oldSets } = this.#rollout
    this.#noteAvailability()
    if (this.#deadline === undefined) this.#remove(PROGRESSING)
    else this.#updateProgressing(this.#deadline)
    const failure = [newSet, ...oldSets]
      .flatMap((set) => set?.status?.conditions ?? [])
      .find(({ type }) => type === "ReplicaFailure")
    if (failure) this.#set(failure)
    else this.#remove("ReplicaFailure")
  }

  write(): void {
    const { manager, deployment } = this.#rollout
    this.#noteAvailability()
    manager.setStatus(deployment, {
      observedGeneration: deployment.metadata.generation,
      ...countsOf(this.#rollout),
      collisionCount: manager.current(deployment).status?.collisionCount,
      conditions: this.#conditions,
    })
  }

  get #progress(): DatedCondition | undefined {
    return this.#conditions.find(({ type }) => type === PROGRESSING)
  }

  #updateProgressing(deadline: number): void {
    const { manager, deployment, newSet } = this.#rollout
    const counts = countsOf(this.#rollout)
    // A finished rollout stays finished, whatever happens to its Pods or its count.
    if (counts.replicas === counts.updatedReplicas && this.#progress?.reason === FINISHED) return
    const { kind, metadata } = newSet ?? deployment
    const subject = `${kind} "${metadata.name}"`
    if (isComplete(this.#rollout))
      return this.#setProgress("True", FINISHED, `${subject} has successfully progressed.`)
    if (hasProgressed(deployment.status ?? {}, counts)) {
      const message = `${subject} is progressing.`
      this.#replace({ type: PROGRESSING, status: "True", reason: "ReplicaSetUpdated", message })
    }
    const progress = this.#progress
    if (!progress || progress.reason === FINISHED) return
    if (manager.hasPassed(deployment, progress.lastUpdateTime, deadline))
      this.#setProgress("False", TIMED_OUT, `${subject} has timed out progressing.`)
  }

  #noteAvailability(): void {
    const { deployment, maxUnavailable, sets } = this.#rollout
    const enough = sum(sets, availableIn) >= deployment.spec.replicas - maxUnavailable
    this.#set({
      type: "Available",
      status: enough ? "True" : "False",
      reason: enough ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable",
      message: `Deployment ${enough ? "has" : "does not have"} minimum availability.`,
    })
  }

  #setProgress(status: Condition["status"], reason: string, message: string): void {
    if (this.#deadline !== undefined) this.#set({ type: PROGRESSING, status, reason, message })
  }

  #set(condition: Condition): void {
    const before = this.#conditions.find(({ type }) => type === condition.type)
    if (before?.status !== condition.status || before.reason !== condition.reason)
      this.#replace(condition)
  }

  /** As on a real cluster, the condition that changed last comes last. */
  #replace(condition: Condition): void {
    const now = this.#rollout.manager.timestamp()
    const isIt = ({ type }: Condition): number => Number(type === condition.type)
    const all = withCondition(this.#conditions, { ...condition, lastUpdateTime: now }, now)
    this.#conditions = all.sort((left, right) => isIt(left) - isIt(right))
  }

  #remove(type: string): void {
    this.#conditions = this.#conditions.filter((condition) => condition.type !== type)
  }
}
