import type { KubeObject, ObjectRef } from "kubeplan"
import { describeTarget, looseRefOf } from "../client/directObjects.ts"
import type { Target } from "../client/FakeObjects.ts"
import { hasController, type Pods } from "../controllers/pods/Pods.ts"
import type { Parts } from "./assemble.ts"
import type { FakeCluster } from "./FakeCluster.ts"

type Controls = Pick<
  FakeCluster,
  "markReady" | "markFailed" | "setWorkloads" | "crashPod" | "holdPod"
>

/** The methods with which a test makes workloads and Pods succeed, fail or wait. */
export function workloadControls(parts: Parts): Controls {
  const { world, objects, workloads, pods, defaultNamespace } = parts

  function existing(target: Target): KubeObject {
    const object = objects.get(target)
    if (object) return object
    throw new Error(`${describeTarget(target)} does not exist`)
  }

  function podsFor(method: string): Pods {
    if (pods) return pods
    throw new TypeError(`${method} needs a fake that was made with { pods: true }`)
  }

  function podRef(target: Target | string): ObjectRef {
    const pod = typeof target === "string" ? { kind: "Pod", name: target } : target
    const { kind, name, namespace } = looseRefOf(pod)
    if (kind !== "Pod") throw new TypeError(`${describeTarget(pod)} is not a Pod`)
    return { apiVersion: "v1", kind, name, namespace: namespace || defaultNamespace }
  }

  return {
    markReady(target) {
      const object = target && existing(target)
      if (pods && object && hasController(object)) pods.markReady(object)
      else for (const one of object ? [object] : workloads.pending()) workloads.mark(one, "ready")
      if (!object) pods?.markReady()
      world.settle()
    },
    markFailed(target, message) {
      const object = existing(target)
      if (pods && hasController(object)) pods.markFailed(object, message)
      else workloads.mark(object, "failed", message)
      world.settle()
    },
    setWorkloads(policy) {
      workloads.setPolicy(policy)
      pods?.policyChanged()
      world.settle()
    },
    crashPod(pod, { exitCode = 1 } = {}) {
      if (!Number.isInteger(exitCode) || exitCode < 0 || exitCode > 255)
        throw new TypeError(`exitCode must be a whole number from 0 to 255, not ${exitCode}`)
      podsFor("crashPod").crash(existing(podRef(pod)), exitCode)
      world.settle()
    },
    holdPod(pod) {
      const cancel = podsFor("holdPod").hold(podRef(pod))
      return {
        release() {
          cancel()
          world.settle()
        },
      }
    },
  }
}
