import * as Effect from "effect/Effect"
import { Plan, Task } from "kubeplan"
import type { Command } from "../Session.ts"
import { runPlan } from "./execute.ts"
import { readInput } from "./input.ts"

export const deleteObjects: Command = Effect.fnUntraced(function* (session) {
  const skipUnknownKinds = session.flags["skip-unknown-kinds"]
  const task = Task.delete("manifests", yield* readInput(session), { skipUnknownKinds })
  return yield* runPlan(session, Effect.succeed(Plan.make("delete", [task])))
})

export const deleteSet: Command = (session) =>
  runPlan(session, Effect.succeed(Plan.teardown({ pruneData: session.flags["prune-data"] })))
