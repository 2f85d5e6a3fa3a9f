import * as Result from "effect/Result"
import { crdsByKind } from "../model/object/kinds.ts"
import type { KubeObject } from "../model/object/KubeObject.ts"
import { describeRef, groupKindOf, identityOf, type ObjectRef, refOf } from "../model/object/ref.ts"
import { pathOf, type Placed } from "../model/task/model.ts"
import { type Source, sourcesIn } from "../model/value/nodes.ts"
import { hasResult } from "../tasks/custom/kind.ts"
import { type AnyTask, kindOf } from "../tasks/table.ts"
import { type AnyItem, type AnyPlan, placedTasks, runsLast } from "./model.ts"

/** Which task brings what another reads. */
export interface Dependencies {
  /** The path of the first task that applies the object, defines the kind or returns the result. */
  readonly producerOf: (source: Source) => string | undefined
  /** Whether the plan shows that the first task reads what the second brings. */
  readonly needs: (reader: string, producer: string) => boolean
  /** Whether the first task can start only once the second is done. */
  readonly follows: (later: string, earlier: string) => boolean
  /** The tasks' paths, each after all that it needs. Prunes are left out. */
  readonly order: ReadonlyArray<string>
}

export const describeSource = (source: Source): string =>
  source.op === "result"
    ? `the result of "${source.name}"`
    : source.op === "from"
      ? describeRef(source.ref)
      : `the kind ${describeRef(source.kind)}`

export const sourcesOf = (task: AnyTask): ReadonlyArray<Source> =>
  sourcesIn(kindOf(task).reads(task).values)

/** Whether a value of the plan depends on which kinds are served, of which no watch tells. */
export const readsKinds = (plan: AnyPlan): boolean =>
  placedTasks(plan).some(({ task }) => sourcesOf(task).some(({ op }) => op === "served"))

/** The objects that a task is certain to name if it applies anything. */
const fixedObjectsOf = (task: AnyTask): ReadonlyArray<KubeObject> =>
  kindOf(task).isDynamic ? kindOf(task).names(task) : kindOf(task).wants(task)

export function producersIn(
  tasks: ReadonlyArray<Placed<AnyTask>>,
  namespace: string,
  objectsOf: (task: AnyTask) => ReadonlyArray<KubeObject> = fixedObjectsOf,
): Dependencies["producerOf"] {
  const keyOf = (ref: ObjectRef): string =>
    identityOf({ ...ref, namespace: ref.namespace || namespace })
  let producers: ReadonlyMap<unknown, string> | undefined
  const entriesOf = ({
    task,
    path,
  }: Placed<AnyTask>): ReadonlyArray<readonly [unknown, string]> => {
    const objects = objectsOf(task)
    const keys = [...objects.map((it) => keyOf(refOf(it))), ...crdsByKind(objects).keys()]
    return [...keys, ...(hasResult(task) ? [task.resultKey] : [])].map((key) => [key, path])
  }
  return (source) => {
    producers ??= new Map(tasks.toReversed().flatMap(entriesOf))
    if (source.op === "result") return producers.get(source.resultKey)
    return producers.get(source.op === "from" ? keyOf(source.ref) : groupKindOf(source.kind))
  }
}

/** A task, or the end of a parallel group. */
interface Node {
  readonly path?: string
  readonly after: Array<{ readonly node: Node; readonly problem?: string }>
}

/** The failure says which value could never be known. */
export function dependenciesOf(
  plan: AnyPlan,
  namespace: string,
): Result.Result<Dependencies, string> {
  const nodes = new Map<string, Node>()
  const place = (item: AnyPlan | AnyItem, groups: ReadonlyArray<string>, start: Node): Node => {
    if (item._tag !== "Plan" && item._tag !== "Group") {
      if (runsLast(item)) return start
      const node = { path: pathOf(groups, item.name), after: [{ node: start }] }
      nodes.set(node.path, node)
      return node
    }
    const inside = item._tag === "Group" ? [...groups, item.name] : groups
    if (item.strategy === "serial")
      return item.items.reduce((end, it) => place(it, inside, end), start)
    return {
      after: [start, ...item.items.map((it) => place(it, inside, start))].map((node) => ({ node })),
    }
  }
  place(plan, [], { after: [] })

  const tasks = placedTasks(plan)
  const producerOf = producersIn(tasks, namespace)
  for (const { task, path } of tasks) {
    for (const source of sourcesOf(task)) {
      const producer = producerOf(source)
      const node = producer === undefined ? undefined : nodes.get(producer)
      if (!node && source.op === "result")
        return Result.fail(
          `task "${path}": it needs ${describeSource(source)}, which is not in this plan`,
        )
      if (!node || (producer === path && source.op === "from" && source.isInternal)) continue
      nodes.get(path)?.after.push({ node, problem: orderProblem(path, source, node.path ?? "") })
    }
  }
  return Result.map(sorted([...nodes.values()]), (order) => ({
    producerOf,
    order,
    needs: (reader, producer) =>
      nodes.get(reader)?.after.some(({ node, problem }) => problem && node.path === producer) ??
      false,
    follows: (later, earlier) => reaches(nodes.get(later), nodes.get(earlier)),
  }))
}

export const orderProblem = (path: string, source: Source, producer: string): string =>
  `task "${path}": it needs ${describeSource(source)}, which comes from ` +
  (producer === path
    ? "this very task; split the task in two"
    : `the task "${producer}", and that cannot run first; put "${producer}" before it`)

function reaches(from: Node | undefined, to: Node | undefined): boolean {
  const seen = new Set(from?.after.map(({ node }) => node))
  for (const { after } of seen) for (const { node } of after) seen.add(node)
  return to !== undefined && seen.has(to)
}

/** A search in depth, with a stack of its own since a plan may have thousands of steps. */
function sorted(tasks: ReadonlyArray<Node>): Result.Result<ReadonlyArray<string>, string> {
  const finished = new Set<Node>()
  const open = new Set<Node>()
  for (const task of tasks) {
    const stack = [{ node: task, next: 0 }]
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      open.add(top.node)
      const edge = finished.has(top.node) ? undefined : top.node.after[top.next++]
      if (edge && open.has(edge.node)) {
        const cycle = stack.slice(stack.findIndex(({ node }) => node === edge.node))
        return Result.fail(
          cycle.map(({ node, next }) => node.after[next - 1]?.problem).find(Boolean) ?? "",
        )
      }
      if (edge) stack.push({ node: edge.node, next: 0 })
      else {
        open.delete(top.node)
        finished.add(top.node)
        stack.pop()
      }
    }
  }
  return Result.succeed([...finished].flatMap(({ path }) => path ?? []))
}
