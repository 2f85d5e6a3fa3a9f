import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import { FAN_OUT } from "../live/read.ts"
import type { TaskStatus } from "../model/status/model.ts"
import { pathOf, type Placed } from "../model/task/model.ts"
import { type Group, placedTasks, type Plan, runsLast } from "../plan/model.ts"
import { type AnyTask, kindOf, type Task } from "../tasks/table.ts"
import type { Attempts } from "./Attempts.ts"
import type { Execution } from "./Execution.ts"
import { holdsSecret, type PassMode } from "./resume.ts"
import { Turns } from "./values/Turns.ts"

/** A task that changes what it reads itself would otherwise keep one pass going for ever. */
const MAX_WALKS = 5

/** Runs the tasks that are due, in the plan's order. It gives the paths of all that it reached. */
export const visitTasks = Effect.fnUntraced(function* <E, R>(
  { plan, tasks, settings, values, reader, clearances }: Execution<E, R>,
  attempts: Attempts<E, R>,
  mode: PassMode,
): Effect.fn.Return<ReadonlySet<string>, never, R> {
  const reached = new Set<string>()
  const readers = new Set(
    settings.tasks.flatMap(({ reads, path }) => (reads.values.length > 0 ? path : [])),
  )
  let outOfDate = new Set<string>()
  const isRepeatable = (path: string): boolean => {
    const { options, drops = [] } = settings.index.task(path) ?? {}
    return !attempts.errors.has(path) && !options?.once && (readers.has(path) || drops.length > 0)
  }

  const visit = Effect.fnUntraced(function* (placed: Placed<Task<E, R>>) {
    const { task, path } = placed
    const before = attempts.statuses.get(path)
    const isTurn = !reached.has(path) || outOfDate.has(path)
    reached.add(path)
    if (before && isTurn && !attempts.errors.has(path)) {
      const isReader = readers.has(path)
      const isUnchanged = !isReader || (!outOfDate.has(path) && (yield* values.isUnchanged(path)))
      // A changed value can make an object unwanted, so whatever has spared it must look again.
      const mayDelete = runsLast(task) || kindOf(task).drops(task).length > 0
      const isReopened = !task.options.once && (!isUnchanged || (mayDelete && readers.size > 0))
      if (isDue(task, before, { ...mode, isReopened }, yield* Clock.currentTimeMillis))
        yield* attempts.make(placed, before, { isUnchanged: isUnchanged || !!task.options.once })
    }
    values.turns?.pass(path, attempts.statuses.get(path))
    return attempts.statuses.get(path)?.state === "Done"
  })
  const leaveOut = (path: string): void => values.turns?.pass(path, attempts.statuses.get(path))

  // Thousands of parallel tasks would only queue for the connection, each holding its memory. But
  // a custom task, or a task with a value, may wait for another that has yet to start.
  const mayWaitForOthers = readers.size > 0 || settings.tasks.some(({ isDynamic }) => isDynamic)
  const concurrency = mayWaitForOthers ? "unbounded" : FAN_OUT

  values.beginPass()
  let isDone = false
  for (let walks = 1; ; walks++) {
    reader.forgetLists()
    clearances.clear()
    values.turns = readers.size > 0 ? new Turns() : undefined
    isDone = yield* walk(plan, [], { visit, leaveOut, concurrency })
    outOfDate = new Set((yield* values.outOfDate).filter(isRepeatable))
    if (outOfDate.size === 0) break
    if (walks < MAX_WALKS) continue
    yield* Effect.forEach(outOfDate, (path) => attempts.postpone(path), { discard: true })
    return reached
  }
  for (const placed of isDone ? tasks : [])
    if (runsLast(placed.task) && !(yield* visit(placed))) break
  return reached
})

function isDue(
  task: AnyTask,
  status: TaskStatus,
  { isContinued, isReopened }: PassMode & { readonly isReopened: boolean },
  now: number,
): boolean {
  switch (status.state) {
    case "Done":
      return isReopened
    case "Failed":
      // The revision cannot tell that a value or an invalid Secret has been corrected.
      return !isContinued && (isReopened || (holdsSecret(task) && REFUSALS.has(status.error)))
    case "Retrying":
      return now >= (status.retryAt ?? now)
    default:
      return true
  }
}

const REFUSALS = new Set<string | undefined>([
  "InvalidObject",
  "ImmutableField",
  "Rejected",
  "FieldConflict",
])

interface Visitor<E, R> {
  readonly visit: (placed: Placed<Task<E, R>>) => Effect.Effect<boolean, never, R>
  /** For each task behind a step that is not done. */
  readonly leaveOut: (path: string) => void
  /** For the items of each parallel group. */
  readonly concurrency: number | "unbounded"
}

/** Visits the tasks that the strategies let run, and says whether all are done. */
function walk<E, R>(
  node: Plan<E, R> | Group<E, R> | Task<E, R>,
  groups: ReadonlyArray<string>,
  visitor: Visitor<E, R>,
): Effect.Effect<boolean, never, R> {
  if (node._tag !== "Plan" && node._tag !== "Group") {
    return runsLast(node)
      ? Effect.succeed(true)
      : visitor.visit({ task: node, groups, path: pathOf(groups, node.name) })
  }
  const inside = node._tag === "Group" ? [...groups, node.name] : groups
  if (node.strategy === "parallel") {
    const all = Effect.forEach(node.items, (item) => walk(item, inside, visitor), {
      concurrency: visitor.concurrency,
    })
    return Effect.map(all, (results) => results.every(Boolean))
  }
  return Effect.gen(function* () {
    for (const [index, item] of node.items.entries()) {
      if (yield* walk(item, inside, visitor)) continue
      for (const { path } of placedTasks({ items: node.items.slice(index + 1) }, inside))
        visitor.leaveOut(path)
      return false
    }
    return true
  })
}
