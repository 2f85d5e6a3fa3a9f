import * as Effect from "effect/Effect"
import { type Cluster, Status, type StatusNode, type TaskState } from "kubeplan"
import { inspectInstance } from "kubeplan/kudo"
import type { Report } from "../../output/Report.ts"
import type { Colour, Line } from "../../output/Terminal.ts"

const COLOURS: Readonly<Record<TaskState, Colour>> = {
  Pending: "dim",
  Waiting: "yellow",
  Retrying: "yellow",
  Done: "green",
  Failed: "red",
}

function treeLines(
  { name, state, message, children }: StatusNode,
  branch = "",
  margin = "",
): Line[] {
  return [
    { text: `${branch}${name} [${state}]${message ? ` ${message}` : ""}`, colour: COLOURS[state] },
    ...children.flatMap((child, index) =>
      index < children.length - 1
        ? treeLines(child, `${margin}├── `, `${margin}│   `)
        : treeLines(child, `${margin}└── `, `${margin}    `),
    ),
  ]
}

/** What `status` adds for an instance: its package, and its last plan as a tree. */
export const instanceReport = (
  instance: string,
): Effect.Effect<Report | undefined, unknown, Cluster> =>
  Effect.map(inspectInstance({ instance }), (found) => {
    if (found === undefined) return undefined
    const { status, ...facts } = found
    const { operator, operatorVersion, appVersion, parent, children } = facts
    const tree: StatusNode = status
      ? Status.toTree(status)
      : { name: facts.plan, state: "Pending", children: [] }
    const notes = [
      `${operator} ${operatorVersion}${appVersion ? ` (app ${appVersion})` : ""}`,
      ...(parent ? [`child of ${parent}`] : []),
      ...(children.length > 0 ? [`parent of ${children.join(", ")}`] : []),
    ]
    return {
      lines: [`Instance ${instance}: ${notes.join("; ")}`, ...treeLines(tree), ""],
      fields: { instance: facts, plan: tree, ...(tree.state !== "Done" && { ready: false }) },
    }
  })
