import * as Effect from "effect/Effect"
import { Plan, Task } from "kubeplan"
import { attempt } from "../attempt.ts"
import { onCluster } from "../cluster/connect.ts"
import type { Command } from "../Session.ts"
import { runOptions, runPlan, runReport } from "./execute.ts"
import { readInput } from "./input.ts"
import { isInstance } from "./package/isInstance.ts"

export const deleteObjects: Command = Effect.fnUntraced(function* (session) {
  const skipUnknownKinds = session.flags["skip-unknown-kinds"]
  const task = Task.delete("manifests", yield* readInput(session), { skipUnknownKinds })
  return yield* runPlan(session, Effect.succeed(Plan.make("delete", [task])))
})

export const deleteSet: Command = (session) => {
  const remove = Effect.gen(function* () {
    // An instance also has children, and a Secret with its parameters.
    if (yield* session.withinTimeout(isInstance(session.flags.set ?? ""))) {
      const { deleteInstance } = yield* attempt(() => import("./package/index.ts"))
      return yield* deleteInstance(session)
    }
    const teardown = Plan.teardown({ pruneData: session.flags["prune-data"] })
    return runReport(yield* Plan.run(teardown, runOptions(session)))
  })
  return onCluster(session, remove)
}
