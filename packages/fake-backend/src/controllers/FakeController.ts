import type { KubeObject } from "kubeplan"
import { cloneJson, describeRef, groupOf, refOf } from "#core"
import type { FakeObjects } from "../client/FakeObjects.ts"
import { type DurationInput, toMilliseconds } from "../time/duration.ts"
import { type Observer, uidOf, type World } from "./World.ts"

export interface ControllerContext extends FakeObjects {
  /** Milliseconds since the epoch, on the fake's clock. */
  now(): number
  /** Runs once that much time has passed on the fake's clock. */
  after(delay: DurationInput, work: () => void): void
}

/** Stands in for an operator. It runs, synchronously, straight after every write to its kind. */
export interface FakeController {
  readonly kind: string
  /** Narrows the kind to this group. */
  readonly apiVersion?: string | undefined
  /** Gets every new or changed object, terminating ones too, and must come to rest. */
  readonly reconcile: (object: KubeObject, cluster: ControllerContext) => void
  /** Gets the last state of an object that has gone. */
  readonly deleted?: ((object: KubeObject, cluster: ControllerContext) => void) | undefined
}

export function customController(
  world: World,
  objects: FakeObjects,
  controller: FakeController,
  index: number,
): Observer {
  if (typeof controller.kind !== "string" || typeof controller.reconcile !== "function") {
    throw new TypeError("A controller needs a kind and a reconcile function")
  }
  const { kind, apiVersion } = controller
  const context: ControllerContext = {
    ...objects,
    now: () => world.timeline.now(),
    after: (delay, work) => void world.later(toMilliseconds(delay, "A controller's delay"), work),
  }
  return ({ type, object }) => {
    if (object.kind !== kind) return
    if (apiVersion !== undefined && groupOf(apiVersion) !== groupOf(object.apiVersion)) return
    // The key has no UID, so that deleting and creating an object for ever is caught as well.
    const name = `Controller ${index + 1}, on ${describeRef(refOf(object))},`
    if (type === "DELETED") {
      return world.enqueue(`${name} after its deletion`, () =>
        controller.deleted?.(cloneJson(object), context),
      )
    }
    world.enqueue(name, () => {
      const current = world.byUid(uidOf(object))
      if (!current) return
      const served = objects.get({
        ...refOf(current),
        apiVersion: apiVersion ?? current.apiVersion,
      })
      controller.reconcile(served ?? cloneJson(current), context)
    })
  }
}
