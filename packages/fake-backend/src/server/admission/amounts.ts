// Arithmetic on lists of resources, such as `{ cpu: "500m", memory: "1Gi" }`.
import { formatQuantity, ONE, parseQuantity, type Quantity } from "../shape/quantity.ts"
import { child, items, text, type Tree } from "../tree.ts"

export type Amounts = ReadonlyMap<string, Quantity>

export const ZERO: Quantity = { nanos: 0n, notation: "decimal" }

export const countOf = (count: number): Quantity => ({ ...ZERO, nanos: BigInt(count) * ONE })

export const amountsOf = (list: Tree): Amounts =>
  new Map(Object.keys(list).map((name) => [name, parseQuantity(text(list, name)) ?? ZERO]))

export const listOf = (amounts: Amounts): Tree =>
  Object.fromEntries(Array.from(amounts, ([name, amount]) => [name, formatQuantity(amount)]))

/**
 * Adds two lists, or subtracts if `sign` is -1. A result keeps the left amount's notation, unless
 * that amount is zero.
 */
export function sum(left: Amounts, right: Amounts, sign = 1n): Amounts {
  const result = new Map(left)
  for (const [name, { nanos, notation }] of right) {
    const before = left.get(name) ?? ZERO
    result.set(name, {
      nanos: before.nanos + sign * nanos,
      notation: before.nanos ? before.notation : notation,
    })
  }
  return result
}

export function larger(left: Amounts, right: Amounts): Amounts {
  const above = [...right].filter(([name, { nanos }]) => nanos > (left.get(name)?.nanos ?? -1n))
  return new Map([...left, ...above])
}

export const only = (
  amounts: Amounts,
  keeps: (name: string, amount: Quantity) => boolean,
): Amounts => new Map([...amounts].filter(([name, amount]) => keeps(name, amount)))

export const resourcesOf = (holder: Tree, list: "requests" | "limits"): Amounts =>
  amountsOf(child(child(holder, "resources"), list))

/**
 * Returns the most that a Pod's containers use at one time. Pod-level `resources` take precedence.
 */
export function podTotal(spec: Tree, list: "requests" | "limits"): Amounts {
  let [running, peak]: [Amounts, Amounts] = [new Map(), new Map()]
  for (const container of items(spec, "initContainers")) {
    const together = sum(running, resourcesOf(container, list))
    if (container["restartPolicy"] === "Always") running = together
    peak = larger(peak, together)
  }
  const main = items(spec, "containers").reduce<Amounts>(
    (all, one) => sum(all, resourcesOf(one, list)),
    new Map(),
  )
  return new Map([...larger(sum(main, running), peak), ...resourcesOf(spec, list)])
}
