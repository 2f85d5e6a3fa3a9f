import { pairsOf } from "../../state/pairs.ts"
import type { History, SpecRef, Step } from "./Case.ts"

/** What histories can be made of. */
export interface HistoryInputs {
  readonly good: ReadonlyArray<SpecRef>
  readonly bad: ReadonlyArray<SpecRef>
  /** The owners that can exist beside the first. */
  readonly otherOwners: ReadonlyArray<number>
  /** An owner whose Namespace can be deleted. */
  readonly inDeletableNamespace: number | undefined
  readonly optionalCrds: ReadonlyArray<number>
}

const create = (spec: SpecRef, owner = 0): Step => ({ do: "create", owner, spec })
const edit = (spec: SpecRef, owner = 0): Step => ({ do: "edit", owner, spec })
const remove = (owner = 0): Step => ({ do: "delete", owner })

/** Takes one item of each list in turn, so that a check which is cut short has tried every sort. */
function interleaved<A>(lists: ReadonlyArray<ReadonlyArray<A>>): A[] {
  const longest = Math.max(0, ...lists.map(({ length }) => length))
  return Array.from({ length: longest }, (_, index) =>
    lists.flatMap((list) => list.slice(index, index + 1)),
  ).flat()
}

/** The histories that every check tries. Those most likely to find a bug come first. */
export function plannedHistories(inputs: HistoryInputs): History[] {
  const { good, bad, otherOwners, inDeletableNamespace, optionalCrds } = inputs
  const after = (spec: SpecRef): SpecRef => good[(good.indexOf(spec) + 1) % good.length] ?? spec
  // Going back to the first spec makes what was deleted in between wanted again.
  const edits = pairsOf(good).map(([a, b]) => [create(a), edit(b), edit(a)])
  const recreations = [
    ...good.map((a) => [create(a), remove(), create(a)]),
    ...good
      .filter((a) => a !== after(a))
      .map((a) => [create(a), edit(after(a)), remove(), create(a)]),
  ]
  const corrections = good.flatMap((a) =>
    bad.flatMap((b) => [
      [create(b), edit(a)],
      [create(a), edit(b), edit(after(a))],
      [create(b), remove()],
    ]),
  )
  const severalOwners = good.flatMap((a) =>
    otherOwners.flatMap((other) => [
      [create(a), create(after(a), other), remove(other)],
      ...(a === after(a) ? [] : [[create(a), create(a, other), edit(after(a), other), remove()]]),
    ]),
  )
  const surroundings = good.flatMap((a): History[] => [
    [create(a), { do: "plantLookalikes" }, edit(after(a)), remove()],
    ...(inDeletableNamespace === undefined
      ? []
      : [
          [
            create(a, inDeletableNamespace),
            { do: "deleteNamespace", owner: inDeletableNamespace } as const,
          ],
        ]),
  ])
  const crds = good.flatMap((a) =>
    optionalCrds.flatMap((crd): History[] => [
      [{ do: "removeCrd", crd }, create(a), { do: "installCrd", crd }],
      [create(a), { do: "removeCrd", crd }, remove()],
    ]),
  )
  const [even, odd] = [0, 1].map((it) => edits.filter((_, index) => index % 2 === it))
  return interleaved([
    even ?? [],
    crds,
    odd ?? [],
    recreations,
    corrections,
    severalOwners,
    surroundings,
  ])
}

/**
 * A few random steps of one or two owners. The last steps correct any bad spec that is in place.
 */
export function randomHistory(
  { good, bad, otherOwners }: HistoryInputs,
  random: () => number,
): History {
  const pick = <A>(items: ReadonlyArray<A>): A => items[Math.floor(random() * items.length)] as A
  const owners = otherOwners.length > 0 && random() < 0.3 ? [0, pick(otherOwners)] : [0]
  const specs = new Map<number, SpecRef>()
  const history: Step[] = []
  for (let left = 3 + Math.floor(random() * 3); left > 0; left--) {
    const owner = pick(owners)
    const others = [...good, ...good, ...bad].filter((it) => it !== specs.get(owner))
    if (specs.has(owner) && (others.length === 0 || random() < 0.25)) {
      history.push(remove(owner))
      specs.delete(owner)
      continue
    }
    const spec = pick(others)
    history.push(specs.has(owner) ? edit(spec, owner) : create(spec, owner))
    specs.set(owner, spec)
  }
  for (const [owner, spec] of specs) if (bad.includes(spec)) history.push(edit(pick(good), owner))
  return history
}
