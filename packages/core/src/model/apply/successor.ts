import { without } from "../object/edit.ts"
import { arrayAt, jsonEquals, valueAt } from "../object/json.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { groupKindOf } from "../object/ref.ts"

/**
 * The successor without what only one object in the cluster can have, and its predecessor has now.
 * A trial create would collide with the very object that is to make way for it.
 */
export function withoutHeldValues(successor: KubeObject, live: KubeObject): KubeObject {
  const kind = groupKindOf(successor)
  if (kind === "PriorityClass.scheduling.k8s.io")
    return without(successor, ["globalDefault"], () => live["globalDefault"] === true)
  if (kind !== "Service") return successor
  const spec = (name: string): unknown => valueAt(live, "spec", name)
  const held: ReadonlyArray<unknown> = [
    ...arrayAt(live, "spec", "ports").map((port) => valueAt(port, "nodePort")),
    spec("healthCheckNodePort"),
    ...arrayAt(live, "spec", "clusterIPs").filter((address) => address !== "None"),
  ]
  const isHeld = (value: unknown): boolean =>
    [value].flat().some((item) => held.some((it) => jsonEquals(it, item)))
  return ["ports.*.nodePort", "healthCheckNodePort", "clusterIP", "clusterIPs"].reduce(
    (object, path) => without(object, ["spec", ...path.split(".")], isHeld),
    successor,
  )
}
