import { child, items, metaOf, specOf, text, type Tree } from "../../tree.ts"

/** A Pod or a template, as the checks read it. */
export interface Pod {
  readonly annotations: Tree
  readonly spec: Tree
  readonly containers: ReadonlyArray<Tree>
  /** The minor version of the standard. */
  readonly version: number
}

export type Violation = readonly [reason: string, detail: string]
export type Check = (pod: Pod) => Violation | false

export const allContainersOf = (spec: Tree): ReadonlyArray<Tree> =>
  ["initContainers", "containers", "ephemeralContainers"].flatMap((key) => items<Tree>(spec, key))

export const podOf = (holder: Tree, version: number): Pod => ({
  annotations: child(metaOf(holder), "annotations"),
  spec: specOf(holder),
  containers: allContainersOf(specOf(holder)),
  version,
})

export const contextOf = (holder: Tree): Tree => child(holder, "securityContext")

export const sorted = (values: Iterable<string>): ReadonlyArray<string> =>
  [...new Set(values)].sort()

export const quoted = (values: ReadonlyArray<string>): string =>
  values.map((one) => `"${one}"`).join(", ")

export const plural = (noun: string, { length }: ReadonlyArray<unknown>): string =>
  length === 1 ? noun : `${noun}s`

/** Lists names for a message, such as `containers "a", "b"`. */
export const named = (noun: string, holders: ReadonlyArray<Tree>): string =>
  `${plural(noun, holders)} ${quoted(holders.map((one) => text(one, "name")))}`

export const uses = (noun: string, holders: ReadonlyArray<Tree>): string =>
  `${named(noun, holders)} ${holders.length === 1 ? "uses" : "use"}`

interface Findings {
  /** Names the offenders, such as `pod and container "a"`. It is empty when there are none. */
  readonly who: string
  readonly containers: ReadonlyArray<Tree>
  readonly values: ReadonlyArray<string>
}

/**
 * Finds the containers that break a check, and with the scope `pod` also looks at the Pod's spec.
 * `read` returns the forbidden values of one of them, or `true` if there is no value to show.
 */
export function find(
  { spec, containers }: Pod,
  scope: "pod" | "containers",
  read: (holder: Tree) => ReadonlyArray<string> | boolean,
): Findings {
  const valuesOf = (holder: Tree): ReadonlyArray<string> => {
    const found = read(holder)
    return found === true ? [""] : found || []
  }
  const ofPod = scope === "pod" ? valuesOf(spec) : []
  const violating = containers.filter((one) => valuesOf(one).length > 0)
  const who = [ofPod.length > 0 && "pod", violating.length > 0 && named("container", violating)]
  return {
    who: who.filter(Boolean).join(" and "),
    containers: violating,
    values: sorted([...ofPod, ...violating.flatMap(valuesOf)]),
  }
}
