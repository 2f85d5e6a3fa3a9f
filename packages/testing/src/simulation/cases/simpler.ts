import type { Specs } from "../specs/Specs.ts"
import type { Case, Disturbance, History, Step } from "./Case.ts"

/** Whether the owner is absent before each creation, and present before each other step. */
function isPossible(history: History): boolean {
  const owners = new Set<number>()
  return history.every((step) => {
    if (!("owner" in step)) return true
    if (step.do === "create") return !owners.has(step.owner) && owners.add(step.owner)
    return step.do === "edit" ? owners.has(step.owner) : owners.delete(step.owner)
  })
}

/**
 * Removes `count` steps. If an owner's creation is among them, its next edit creates it instead.
 */
function withoutSteps({ history, disturbances }: Case, from: number, count: number): Case {
  const owners = new Set<number>()
  const rest = history.toSpliced(from, count).map((step): Step => {
    if (!("owner" in step)) return step
    const isThere = owners.has(step.owner)
    if ("spec" in step) owners.add(step.owner)
    else owners.delete(step.owner)
    return step.do === "edit" && !isThere ? { ...step, do: "create" } : step
  })
  const moved = (step: number): number => (step < from ? step : Math.max(step - count, from))
  return {
    history: rest,
    disturbances: disturbances
      .filter(({ step }) => step < from || step >= from + count)
      .map((it) => ({
        ...it,
        step: moved(it.step),
        ...(it.is === "rewind" && { toStep: moved(it.toStep) }),
      })),
  }
}

function* milder(it: Disturbance): Iterable<Disturbance> {
  const { step, at } = it
  if (it.is === "rewind" || (it.is === "crash" && it.steps !== undefined))
    yield { step, at, is: "crash" }
  if ("steps" in it && it.steps) yield { ...it, steps: it.steps - 1 }
  if (it.is === "slow" && it.rival) yield { ...it, rival: false }
  if (it.is === "hurry" && it.delay !== 0) yield { ...it, delay: 0 }
  if ("catchUp" in it && it.catchUp !== "atOnce") yield { ...it, catchUp: "atOnce" }
}

/** Cases that are a little simpler than this one. The largest simplifications come first. */
export function* simplerCases(original: Case, specs: Specs): Iterable<Case> {
  const { history, disturbances } = original
  if (disturbances.length > 1) for (const it of disturbances) yield { history, disturbances: [it] }
  if (disturbances.length !== 2)
    for (const index of disturbances.keys())
      yield { history, disturbances: disturbances.toSpliced(index, 1) }
  for (const count of [2, 1]) {
    for (let from = 0; from + count < history.length; from++) {
      const shorter = withoutSteps(original, from, count)
      if (isPossible(shorter.history)) yield shorter
    }
  }
  for (const [index, it] of disturbances.entries())
    for (const other of milder(it)) yield { history, disturbances: disturbances.with(index, other) }
  for (const ref of new Set(history.flatMap((step) => ("spec" in step ? step.spec : [])))) {
    for (const spec of specs.simplerThan(ref)) {
      const changed = history.map((it) => ("spec" in it && it.spec === ref ? { ...it, spec } : it))
      yield { history: changed, disturbances }
    }
  }
}
