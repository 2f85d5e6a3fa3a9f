import { setTimeout as sleep } from "node:timers/promises"
import { Effect } from "effect"
import { Plan, Task } from "kubeplan"
import { realCluster } from "kubeplan/k8s"
import { expect, it } from "vitest"
import { eventually } from "../support/eventually.ts"
import { crd, widget } from "../support/objects.ts"
import { openCluster } from "../support/openCluster.ts"
import { describeOnRealServer } from "../support/suites.ts"

// The more CRDs there are, the longer a starting server leaves them out of discovery.
const groups = Array.from({ length: 75 }, (_, index) => `g${index}.example.com`)
const RESTARTS = 3

describeOnRealServer("a server that restarts", {}, (plane) => {
  it("never has an installed kind skipped by Toggle off, or ends a watch", async () => {
    const backend = realCluster({ kubeconfigPath: plane().kubeconfig })
    const { cluster, run, watch } = await openCluster(backend)
    await run(Effect.forEach(groups, (group) => cluster.apply(crd("Widget", { group }))))
    const monitor = widget("monitor", {}, `${groups.at(-1)}/v1`)
    await eventually(() => run(cluster.apply(monitor)))
    const seen = watch(monitor)
    await eventually(() => seen.includes("Synced monitor"))

    const outcomes = new Set<string>()
    const toggleOff = Plan.reconcile(
      Plan.make("off", [Task.toggle("metrics", false, [monitor])]),
    ).pipe(
      Effect.map(({ changes, errors }) => {
        for (const { action } of changes) outcomes.add(action)
        for (const { error } of errors) outcomes.add(error._tag)
      }),
    )
    await run(toggleOff)
    // Passes overlap, so that one held up by Retry-After leaves no moment of the start untried.
    // Every other one has a client of its own, which has never seen the kind.
    let isRestarting = true
    async function keepToggling() {
      const passes = []
      while (isRestarting) {
        passes.push(run(toggleOff), Effect.runPromise(Effect.provide(toggleOff, backend.layer)))
        await sleep(100)
      }
      await Promise.all(passes)
    }
    const toggling = keepToggling()
    try {
      for (let count = 0; count < RESTARTS; count++) await plane().restartApiServer()
    } finally {
      isRestarting = false
      await toggling
    }
    outcomes.delete("Unavailable")
    expect(outcomes).toEqual(new Set(["deleted", "absent", "DiscoveryUnavailable"]))

    await run(cluster.apply({ ...monitor, metadata: { name: "later" } }))
    await eventually(() => expect(seen.at(-1)).toMatch(/ later$/))
  }, 400_000)
})
