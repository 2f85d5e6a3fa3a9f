import assert from "node:assert/strict"
import { Effect } from "effect"
import { Plan, Task } from "kubeplan"
import { type OperatorPackage, runPackage, type RunPackageOptions } from "kubeplan/kudo"
import { MONITOR_CRD } from "../../test/kudo/support/onFake.ts"
import { applyAndWait, namesOf } from "./targets.ts"

const GROUP = "monitoring.coreos.com"
const CRD = {
  ...MONITOR_CRD,
  metadata: { name: `servicemonitors.${GROUP}` },
  spec: {
    ...MONITOR_CRD.spec,
    group: GROUP,
    names: { kind: "ServiceMonitor", plural: "servicemonitors" },
  },
}

export const EXPORTER = "PROMETHEUS_EXPORTER_ENABLED"

/** On a deployed Cassandra: the exporter fails without its CRD, and with it makes and removes a monitor. */
export const monitorScenario = Effect.fnUntraced(function* (
  operator: OperatorPackage,
  options: RunPackageOptions,
) {
  const run = (on: boolean) => runPackage(operator, { ...options, parameters: { [EXPORTER]: on } })
  const monitors = namesOf(`${GROUP}/v1`, "ServiceMonitor", options.namespace!)
  const refusal = yield* Effect.flip(run(true))
  assert.match(
    `${refusal._tag}: ${refusal.message}`,
    /^UnknownKind: .*ServiceMonitor.*not installed/,
  )
  yield* applyAndWait(CRD)
  yield* run(true)
  assert.equal((yield* monitors).length, 1)
  yield* run(false)
  assert.deepEqual(yield* monitors, [])
  yield* Plan.run(Plan.make("restore", [Task.delete("crd", [CRD])]))
})
