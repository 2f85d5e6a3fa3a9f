import type { History } from "./histories.ts"
import { Violation } from "./Model.ts"
import { play } from "./play.ts"

const REQUIRED = new Set(
  "holder steps end before plan name version tasks does objects object owner by mark".split(" "),
)

export const ruleOf = (error: unknown) =>
  error instanceof Violation ? error.rule : String(error).split("\n")[0]!

/** Each copy of the value that lacks one item or one optional field. */
function* smaller(value, key = ""): Generator {
  if (typeof value !== "object" || key === "mishap") return
  if (Array.isArray(value)) {
    for (const index of value.keys()) yield value.toSpliced(index, 1)
    for (const [index, item] of value.entries())
      for (const less of smaller(item)) yield value.with(index, less)
    return
  }
  for (const [field, item] of Object.entries(value)) {
    const { [field]: _, ...rest } = value
    if (!REQUIRED.has(field) || (field === "mark" && "objects" in value)) yield rest
    for (const less of smaller(item, field)) yield { ...value, [field]: less }
  }
}

const isWhole = ({ steps }: History) =>
  steps.every(({ replays = -1, plan }, index) => replays < index && plan.tasks.length > 0)

/** Describes a small history that breaks the same rule, and what happened in it. */
export async function explain(history: History, error: Error): Promise<string> {
  let [least, failure] = [history, error]
  for (let index = 0; ;) {
    const candidate = [...smaller(least)][index] as History | undefined
    if (!candidate) return `${JSON.stringify(least)}\n${failure.message}`
    const thrown = isWhole(candidate) && (await play(candidate).catch((caught) => caught))
    if (thrown && ruleOf(thrown) === ruleOf(error)) [least, failure] = [candidate, thrown]
    else index++
  }
}
