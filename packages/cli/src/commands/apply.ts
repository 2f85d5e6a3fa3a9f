import * as Effect from "effect/Effect"
import { Cluster, type KubeObject, Plan, Task } from "kubeplan"
import type { Command, Session } from "../Session.ts"
import { diffReport, dryRunReport, previewPlan, runPlan } from "./execute.ts"
import { checkInput, readInput } from "./input.ts"

const planFor = Effect.fnUntraced(function* (session: Session, objects: ReadonlyArray<KubeObject>) {
  const { flags } = session
  yield* checkInput(session, objects, (yield* Cluster).defaultNamespace)
  const pruneData = flags["prune-data"]
  const apply = Task.apply("manifests", objects, {
    adopt: flags.adopt,
    onConflict: flags["on-conflict"],
    onExisting: flags["on-existing"],
    recreate: flags.recreate && (pruneData ? "including-data" : true),
    lastApplied: flags["last-applied"],
  })
  const prune = Task.prune("prune", { pruneData, allowEmpty: flags["allow-empty"] })
  // A set's record knows objects by the name of the plan that applied them: it must never change.
  return Plan.make("apply", flags.prune ? [apply, prune] : [apply])
})

export const apply: Command = Effect.fnUntraced(function* (session) {
  const planned = planFor(session, yield* readInput(session))
  if (session.flags["dry-run"]) return dryRunReport(yield* previewPlan(session, planned))
  return yield* runPlan(session, planned)
})

export const diff: Command = Effect.fnUntraced(function* (session) {
  return diffReport(yield* previewPlan(session, planFor(session, yield* readInput(session))))
})
