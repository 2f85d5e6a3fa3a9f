import { Plan, Task } from "kubeplan"
import { realCluster } from "kubeplan/k8s"
import { beforeAll } from "vitest"
import { eventually } from "../support/eventually.ts"
import { crd } from "../support/objects.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { driftCases, DRIFTING_KINDS, expectSameRepair } from "./support/drift.ts"
import { ANYTHING, expectFidelity, fidelityCases } from "./support/fidelity.ts"
import { MEDDLINGS } from "./support/meddling.ts"
import { inNewProcess, withProcess } from "./support/process.ts"
import { property } from "./support/property.ts"

describeOnRealServer("on a real server", {}, (plane) => {
  const backend = () => realCluster({ kubeconfigPath: plane().kubeconfig })
  let count = 0
  const newName = () => `case${count++}`

  beforeAll(async () => {
    const plan = Plan.make("kinds", [Task.apply("kinds", [ANYTHING, crd("Widget")])])
    await inNewProcess(backend(), Plan.run(plan))
  })

  property("any JSON object is stored as written", { cases: 60 }, fidelityCases, (input) =>
    withProcess(backend(), { cache: false }, (run) => expectFidelity(run, newName(), input)),
  )

  property(
    "after any meddling, skipping writes leaves what sending everything does",
    { cases: 24, reaches: [...MEDDLINGS, ...DRIFTING_KINDS] },
    driftCases({ maxRounds: 4, layouts: ["a task each", "one task", "one crowded task"] }),
    (input, reach) =>
      withProcess(backend(), { cache: false }, (run) =>
        expectSameRepair({ run, name: newName(), onceHeard: (check) => check() }, input, reach),
      ),
  )

  // Nothing tells when a real watch has caught up. With one round and independent tasks, passes
  // that come too early do no harm to the comparison.
  property(
    "and so it does with the watch cache",
    { cases: 16, reaches: DRIFTING_KINDS },
    driftCases({ maxRounds: 1, layouts: ["a task each"] }),
    (input, reach) =>
      withProcess(backend(), { cache: true }, (run) =>
        expectSameRepair({ run, name: newName(), onceHeard: eventually }, input, reach),
      ),
  )
})
