import type { KubeObject } from "kubeplan"
import { groupKindOf, numberAt, stringAt } from "#core"
import type { Cancel } from "../time/Timeline.ts"
import { findCondition, holds } from "./conditions.ts"
import { isTerminating, type Observer, uidOf, type World } from "./World.ts"

/** A Job here can finish in no time at all, and its creator must get the chance to see how. */
const SHORTEST_TTL_MS = 1000

function expiryOf(job: KubeObject): number | undefined {
  const seconds = numberAt(job, "spec", "ttlSecondsAfterFinished")
  const end = ["Complete", "Failed"].find((type) => holds(job, type))
  if (seconds === undefined || end === undefined || isTerminating(job)) return undefined
  const finished = Date.parse(stringAt(findCondition(job, end), "lastTransitionTime") ?? "")
  return Number.isNaN(finished) ? undefined : finished + seconds * 1000
}

/** Deletes a finished Job after its `ttlSecondsAfterFinished`. */
export function jobExpiry(world: World): Observer {
  const timers = new Map<string, Cancel>()
  function expire(job: KubeObject): void {
    if ((expiryOf(job) ?? Infinity) <= world.timeline.now()) world.delete(job, "Foreground")
  }
  return ({ type, object }) => {
    if (groupKindOf(object) !== "Job.batch") return
    timers.get(uidOf(object))?.()
    timers.delete(uidOf(object))
    const expiry = type === "DELETED" ? undefined : expiryOf(object)
    if (expiry === undefined) return
    const delay = Math.max(expiry - world.timeline.now(), SHORTEST_TTL_MS)
    timers.set(
      uidOf(object),
      world.later(delay, () => world.visit("Expiry of", uidOf(object), expire)),
    )
  }
}

/** Confirms, as a kubelet would, that a terminating Pod has stopped. */
export function podTerminator(world: World): Observer {
  return ({ object }) => {
    if (
      groupKindOf(object) !== "Pod" ||
      !numberAt(object, "metadata", "deletionGracePeriodSeconds")
    )
      return
    world.visit("Termination of", uidOf(object), (pod) => {
      world.send(pod, {
        method: "DELETE",
        body: { apiVersion: "v1", kind: "DeleteOptions", gracePeriodSeconds: 0 },
      })
    })
  }
}
