import { type KubeObject, Task, type ToggleOptions } from "kubeplan"

/** A built-in task, by the name of its column in the tables of the contract. */
export function taskOf(
  does: string,
  name: string,
  objects: ReadonlyArray<KubeObject>,
  options: ToggleOptions = {},
) {
  if (does === "apply") return Task.apply(name, objects, options)
  if (does.startsWith("toggle")) return Task.toggle(name, does === "toggle on", objects, options)
  return Task.delete(name, objects, { skipUnknownKinds: does === "skipping delete" })
}
