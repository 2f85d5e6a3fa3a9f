import * as Effect from "effect/Effect"
import { InvalidPlan } from "../model/errors/engine.ts"
import { printable } from "../model/runtime/printable.ts"
import { decodeStatus } from "../model/status/decode.ts"
import { foldStates } from "../model/status/fold.ts"
import { TASK_STATES, type TaskState, type TaskStatus } from "../model/status/model.ts"
import { pathOf, type Placed } from "../model/task/model.ts"
import { describeSource, producersIn, sourcesOf } from "../plan/dependencies.ts"
import { type AnyItem, type AnyPlan, placedTasks, runsLast } from "../plan/model.ts"
import { planProblem } from "../plan/validate.ts"
import { type AnyTask, kindOf, wantedBy } from "../tasks/table.ts"

const MAX_MESSAGE_LENGTH = 160

const STYLES: Readonly<Record<TaskState, string>> = {
  Pending: "fill:#f3f4f6,stroke:#6b7280",
  Waiting: "fill:#dbeafe,stroke:#2563eb",
  Retrying: "fill:#fef3c7,stroke:#d97706",
  Done: "fill:#dcfce7,stroke:#16a34a",
  Failed: "fill:#fee2e2,stroke:#dc2626",
}

/**
 * The plan as a Mermaid flowchart, coloured by a status if one is given. It shows no object's
 * content, and throws `InvalidPlan` or `InvalidStatus`.
 */
export function toMermaid(plan: AnyPlan, status?: unknown): string {
  const problem = planProblem(plan, { namespace: "", inSet: true })
  if (problem) throw new InvalidPlan({ message: problem })
  const decoded = Effect.runSync(decodeStatus(status))
  const tasks = decoded?.plan === plan.name ? decoded.tasks : []
  const chart = new Chart(decoded && new Map(tasks.map((it) => [pathOf(it.groups, it.name), it])))
  chart.draw(plan, [])
  chart.drawValues(placedTasks(plan))
  return chart.finish()
}

class Chart {
  readonly #statuses: ReadonlyMap<string, TaskStatus> | undefined
  readonly #lines = ["flowchart TD"]
  readonly #states = new Map<string, TaskState>()
  /** By task path. */
  readonly #ids = new Map<string, string>()
  #nodes = 0

  constructor(statuses: ReadonlyMap<string, TaskStatus> | undefined) {
    this.#statuses = statuses
  }

  /** Returns the node's id. Ids are numbered, so that no name can be taken for a keyword. */
  draw(node: AnyPlan | AnyItem, groups: ReadonlyArray<string>, depth = 1): string {
    const id = `n${this.#nodes++}`
    const write = (line: string, inset = 0) => this.#lines.push("  ".repeat(depth + inset) + line)
    if (node._tag !== "Plan" && node._tag !== "Group") {
      this.#ids.set(pathOf(groups, node.name), id)
      write(`${id}["${this.#taskLabel(id, node, pathOf(groups, node.name))}"]`)
      return id
    }

    const inside = node._tag === "Group" ? [...groups, node.name] : groups
    const link = (from: ReadonlyArray<string>, to: string): ReadonlyArray<string> => {
      for (const source of from) write(`${source} --> ${to}`, 1)
      return [to]
    }
    write(`subgraph ${id}["${this.#groupLabel(node, inside)}"]`)
    write("direction TB", 1)
    let ends: ReadonlyArray<string> = []
    for (const item of node.items.filter((it) => it._tag === "Group" || !runsLast(it))) {
      const drawn = this.draw(item, inside, depth + 1)
      ends = node.strategy === "serial" ? link(ends, drawn) : [...ends, drawn]
    }
    const last = node._tag === "Plan" ? placedTasks(node).filter(({ task }) => runsLast(task)) : []
    for (const placed of last) ends = link(ends, this.draw(placed.task, placed.groups, depth + 1))
    write("end")
    return id
  }

  /** A dotted edge leads to each task from the task that brings what it reads, or from the cluster. */
  drawValues(tasks: ReadonlyArray<Placed<AnyTask>>): void {
    const producerOf = producersIn(tasks, "", (task) =>
      kindOf(task).isDynamic
        ? kindOf(task)
            .members(task)
            .map(({ object }) => object)
        : wantedBy(task),
    )
    const outside = new Map<string, string>()
    const edges = new Set<string>()
    for (const { task, path } of tasks) {
      for (const source of sourcesOf(task)) {
        const producer = producerOf(source)
        if (producer === path) continue
        const label = escaped(source.op === "result" ? "result" : describeSource(source))
        const to = this.#ids.get(path)
        if (producer !== undefined) {
          edges.add(`  ${this.#ids.get(producer)} -.->|"${label}"| ${to}`)
          continue
        }
        if (!outside.has(label)) outside.set(label, `n${this.#nodes++}`)
        edges.add(`  ${outside.get(label)} -.-> ${to}`)
      }
    }
    for (const [label, id] of outside) this.#lines.push(`  ${id}(["${label}"])`)
    for (const edge of edges) this.#lines.push(edge)
  }

  finish(): string {
    const classes = TASK_STATES.flatMap((state) => {
      const ids = [...this.#states].filter(([, it]) => it === state).map(([id]) => id)
      return ids.length === 0
        ? []
        : [`  classDef ${state} ${STYLES[state]},color:#111`, `  class ${ids.join(",")} ${state}`]
    })
    return `${[...this.#lines, ...classes].join("\n")}\n`
  }

  #taskLabel(id: string, task: AnyTask, path: string): string {
    const lines = [task.name, labelOf(task)]
    if (this.#statuses) {
      const { state = "Pending", message } = this.#statuses.get(path) ?? {}
      this.#states.set(id, state)
      lines.push(state, ...(message ? [clipped(message)] : []))
    }
    return lines.map(escaped).join("<br>")
  }

  #groupLabel(group: Omit<AnyPlan, "_tag">, inside: ReadonlyArray<string>): string {
    const statuses = this.#statuses
    const stateOf = (path: string): TaskState => statuses?.get(path)?.state ?? "Pending"
    const state = foldStates(placedTasks(group, inside).map(({ path }) => stateOf(path)))
    return escaped(`${group.name} (${group.strategy}${statuses ? `, ${state}` : ""})`)
  }
}

const labelOf = (task: AnyTask): string =>
  `${kindOf(task).label(task)}${task.options.once ? ", once" : ""}`

function clipped(message: string): string {
  const characters = Array.from(message)
  return characters.length > MAX_MESSAGE_LENGTH
    ? `${characters.slice(0, MAX_MESSAGE_LENGTH).join("")}…`
    : message
}

/**
 * A label is read as Mermaid, then as Markdown, then as HTML, so all but plain words becomes an
 * entity. So does the space in `direction LR`, which Mermaid obeys even between quotes.
 */
const UNSAFE =
  /[^\p{L}\p{N} ,/().-]|(?<![\p{L}\p{N}])[.-]|[.-](?![\p{L}\p{N}])|(?<=www)\.|(?<=^\d+)\)|(?<=direction) /gu

const escaped = (text: string): string =>
  printable(text.replaceAll(/\s+/g, " ").trim()).replaceAll(
    UNSAFE,
    (character) => `#${character.codePointAt(0)};`,
  )
