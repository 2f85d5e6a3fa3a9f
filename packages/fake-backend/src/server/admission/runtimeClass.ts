// A RuntimeClass adds its overhead and its constraints on scheduling to the Pods that name it.
import { cloneJson, jsonEquals } from "#core"
import { child, isEmpty, items, optional, own, put, specOf, text, type Tree } from "../tree.ts"
import { amountsOf, sum } from "./amounts.ts"
import { type Attributes, denial } from "./Attributes.ts"

const newPodSpecOf = ({ call, object, old }: Attributes): Tree | undefined =>
  call.resource.groupKind === "Pod" && !call.subresource && !old
    ? optional(object, "spec")
    : undefined

const classOf = ({ call }: Attributes, spec: Tree): Tree | undefined =>
  call.server.store.get("RuntimeClass.node.k8s.io", "", text(spec, "runtimeClassName"))

function requireOverhead(attributes: Attributes, overhead: Tree): void {
  const [given, wanted] = [
    child(specOf(attributes.object ?? {}), "overhead"),
    child(overhead, "podFixed"),
  ]
  const differences = [...sum(amountsOf(given), amountsOf(wanted), -1n).values()]
  if (differences.every(({ nanos }) => nanos === 0n)) return
  throw denial(
    attributes,
    "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead",
  )
}

/** Whether the first toleration tolerates all that the second does. */
function covers(wide: Tree, narrow: Tree): boolean {
  const seconds = (one: Tree): number =>
    (one["tolerationSeconds"] as number | undefined) ?? Infinity
  const isWildcard = wide["operator"] === "Exists"
  return (
    (wide["key"] === narrow["key"] || (!wide["key"] && isWildcard)) &&
    (!wide["effect"] || wide["effect"] === narrow["effect"]) &&
    (wide["effect"] !== "NoExecute" || seconds(wide) >= seconds(narrow)) &&
    (isWildcard || (narrow["operator"] === "Equal" && wide["value"] === narrow["value"]))
  )
}

function withoutRedundant(all: ReadonlyArray<Tree>): ReadonlyArray<Tree> {
  const kept: Array<Tree> = []
  for (const [index, one] of all.entries()) {
    const isCovered =
      kept.some((other) => jsonEquals(other, one) || covers(other, one)) ||
      all.slice(index + 1).some((other) => !jsonEquals(other, one) && covers(other, one))
    if (!isCovered) kept.push(one)
  }
  return kept
}

function addScheduling(attributes: Attributes, spec: Tree, scheduling: Tree): void {
  const [wanted, given] = [child(scheduling, "nodeSelector"), child(spec, "nodeSelector")]
  for (const key in wanted) {
    if ((own(given, key) ?? wanted[key]) === wanted[key]) continue
    const sides = `runtimeClass.scheduling.nodeSelector[${key}] = ${text(wanted, key)}; pod.spec.nodeSelector[${key}] = ${text(given, key)}`
    throw denial(attributes, `conflict: ${sides}`)
  }
  if (!isEmpty(wanted)) spec["nodeSelector"] = { ...given, ...wanted }
  const tolerations = [
    ...items(spec, "tolerations"),
    ...cloneJson(items(scheduling, "tolerations")),
  ]
  spec["tolerations"] = withoutRedundant(tolerations)
}

export function applyRuntimeClass(attributes: Attributes): void {
  const spec = newPodSpecOf(attributes)
  const found = spec && classOf(attributes, spec)
  if (!found) return
  const [overhead, scheduling] = [optional(found, "overhead"), optional(found, "scheduling")]
  if (overhead && spec["overhead"]) requireOverhead(attributes, overhead)
  if (overhead) put(spec, "overhead", cloneJson(overhead["podFixed"]))
  if (scheduling) addScheduling(attributes, spec, scheduling)
}

export function checkOverhead(attributes: Attributes): void {
  const spec = newPodSpecOf(attributes)
  if (!spec) return
  const overhead = optional(classOf(attributes, spec), "overhead")
  if (overhead) requireOverhead(attributes, overhead)
  else if (spec["overhead"]) {
    throw denial(
      attributes,
      "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead",
    )
  }
}
