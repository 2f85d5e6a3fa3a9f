import { int, items, specOf, texts, type Tree } from "../tree.ts"

export type Allocation = string | number

export const allocationsOf = (service: Tree): ReadonlyArray<Allocation> =>
  [
    ...texts(specOf(service), "clusterIPs").filter((address) => address !== "None"),
    ...items(specOf(service), "ports").map((port) => int(port, "nodePort")),
    int(specOf(service), "healthCheckNodePort"),
  ].filter(Boolean)

/** The cluster addresses and node ports that stored Services hold. */
export class Allocations {
  readonly #taken = new Set<Allocation>()

  has(allocation: Allocation): boolean {
    return this.#taken.has(allocation)
  }

  replace(before: Tree | undefined, after: Tree | undefined): void {
    for (const allocation of before ? allocationsOf(before) : []) this.#taken.delete(allocation)
    for (const allocation of after ? allocationsOf(after) : []) this.#taken.add(allocation)
  }
}
