import type { KubeObject } from "kubeplan"
import { arrayAt, describeRef, jsonEquals, stringAt } from "#core"
import { describeChange, type StoreEvent } from "#fake"
import { describeSteadily } from "../../state/comparison.ts"
import { type Change, type Journal, steadyIdentity } from "./Journal.ts"

const RECENT_CHANGES = 40

const entriesOf = (object: KubeObject | undefined): ReadonlyArray<unknown> =>
  arrayAt(object, "metadata", "managedFields")

/** The field manager that gained fields in this change, or else the first whose entry changed. */
function managerOf({ object, previous }: StoreEvent): string | undefined {
  const before = entriesOf(previous)
  const touched = entriesOf(object).filter((it) => !before.some((old) => jsonEquals(old, it)))
  const sizeOf = (entry: unknown): number => JSON.stringify(entry ?? "").length
  const hasGrown = (entry: unknown): boolean =>
    sizeOf(entry) >
    sizeOf(before.find((old) => stringAt(old, "manager") === stringAt(entry, "manager")))
  return stringAt(touched.find(hasGrown) ?? touched[0], "manager")
}

function authorOf({ by, event }: Change): string {
  if (typeof by !== "string")
    return by.pass ? `${by.pass.controller} (for ${describeRef(by.pass.owner)})` : by.replica
  const manager = event.type === "DELETED" ? undefined : managerOf(event)
  return `a controller of the cluster${manager ? ` (field manager "${manager}")` : ""}`
}

/** Who keeps changing the restless object, and which of its fields. */
export function fightOver(journal: Journal): string[] {
  const changes = journal
    .changes()
    .filter(({ event }) => steadyIdentity(event.object) === journal.restless)
    .slice(-RECENT_CHANGES)
  const actions = new Map<string, Set<string>>()
  for (const change of changes) {
    const { type, fields } = describeChange(change.event)
    const author = authorOf(change)
    const done =
      type === "changed" ? fields.map((it) => `changes ${it}`) : [`${type.slice(0, -1)}s it`]
    actions.set(author, new Set([...(actions.get(author) ?? []), ...done]))
  }
  const object = changes[0]?.event.object
  const name = object && describeSteadily(object)
  return [
    actions.size > 1 ? `there is a fight over ${name}:` : `there is a hot loop on ${name}:`,
    ...[...actions].map(([author, done]) => `${author} ${[...done].join(", ")}, again and again`),
  ]
}
