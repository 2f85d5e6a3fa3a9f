import type { Manifest } from "../../model/object/KubeObject.ts"
import { copied } from "../../model/task/model.ts"
import type { ApplyOptions, TaskOptions, ToggleOptions } from "../../model/task/options.ts"
import { isValue } from "../../model/value/nodes.ts"
import { Value } from "../../model/value/Value.ts"
import { apply as applyFixed, type ApplyTask } from "../apply/kind.ts"
import { toggle as toggleFixed, type ToggleTask } from "../toggle/kind.ts"
import type { FromValuesTask } from "./kind.ts"

/** A list in which any object may be a value, or a value that gives the whole list. */
type Objects = ReadonlyArray<Manifest | Value<Manifest>> | Value<ReadonlyArray<Manifest>>

const isFixed = (objects: Objects): objects is ReadonlyArray<Manifest> =>
  !isValue(objects) && !(Array.isArray(objects) && objects.some(isValue))

function objectsOf(objects: Objects): Pick<FromValuesTask, "objects" | "objectsValue" | "problem"> {
  if (isFixed(objects)) return copied(objects)
  if (isValue(objects)) return { objects: [], objectsValue: objects }
  return {
    ...copied(objects.filter((it): it is Manifest => !isValue(it))),
    objectsValue: Value.all(objects.filter((it): it is Value<Manifest> => isValue(it))),
  }
}

/** Applies the objects in a safe order, then waits until they are ready. */
export function apply(
  name: string,
  objects: ReadonlyArray<Manifest>,
  options?: ApplyOptions & TaskOptions,
): ApplyTask
/** The list, or any object in it, may be a value, which is read on every pass. */
export function apply(
  name: string,
  objects: Objects,
  options?: ApplyOptions & TaskOptions,
): ApplyTask | FromValuesTask
export function apply(
  name: string,
  objects: Objects,
  options: ApplyOptions & TaskOptions = {},
): ApplyTask | FromValuesTask {
  return isFixed(objects)
    ? applyFixed(name, objects, options)
    : { _tag: "FromValues", name, options, ...objectsOf(objects) }
}

/** On, applies the objects. Off, deletes those that are ours, and skips kinds that are not installed. */
export function toggle(
  name: string,
  enabled: boolean,
  objects: ReadonlyArray<Manifest>,
  options?: ToggleOptions & TaskOptions,
): ToggleTask
/** The switch and the objects may be values, which are read on every pass. */
export function toggle(
  name: string,
  enabled: boolean | Value<boolean>,
  objects: Objects,
  options?: ToggleOptions & TaskOptions,
): ToggleTask | FromValuesTask
export function toggle(
  name: string,
  enabled: boolean | Value<boolean>,
  objects: Objects,
  options: ToggleOptions & TaskOptions = {},
): ToggleTask | FromValuesTask {
  if (!isValue(enabled) && isFixed(objects)) return toggleFixed(name, enabled, objects, options)
  const problem = isValue(enabled) ? undefined : toggleFixed(name, enabled, []).problem
  return {
    _tag: "FromValues",
    name,
    options,
    enabled,
    ...objectsOf(objects),
    ...(problem && { problem }),
  }
}
