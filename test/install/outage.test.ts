import { Effect } from "effect"
import { Install, Plan } from "kubeplan"
import { type Failure, fakeCluster } from "kubeplan/fake"
import { describe, expect, it } from "vitest"
import { certManagerCrds } from "../../examples/install/certManager.ts"
import { first, install, second, steps } from "../../examples/install/installer.ts"
import { claim } from "../rbac/support.ts"
import { runOn } from "./support.ts"

const claims = [claim("data", "slow")]

/** Every ready-made check, and a readiness rule that reads a second object. */
const allSteps = [
  ...steps(second),
  Install.step("claims", { before: [Install.Checks.ready(claims)] }),
]

const worlds = {
  empty: async () => fakeCluster(),
  installed: async () => {
    const crds = certManagerCrds("cert-manager.io", ["v1beta1"])
    const cluster = fakeCluster({ crds })
    await runOn(cluster, install(first))
    cluster.setWorkloads("never")
    cluster.apply(claims[0]!)
    return cluster
  },
}

const FAILURES: ReadonlyArray<readonly [Failure, string]> = [
  [500, "Unavailable"],
  [503, "Unavailable"],
  [429, "Unavailable"],
  ["connection-refused", "Unavailable"],
  ["response-lost", "Unavailable"],
  ["hang", "Unavailable"],
  [401, "Unauthorized"],
  [403, "Forbidden"],
]

/** Every request meets two of the failures, in turn; with KUBEPLAN_EXHAUSTIVE, all of them. */
const failuresAt = (position: number) =>
  FAILURES.filter((_, index) => process.env.KUBEPLAN_EXHAUSTIVE || index % 4 === position % 4)

/** The error's tag, or what was concluded instead. */
const outcomes = {
  verify: Install.verify(allSteps).pipe(
    Effect.match({ onFailure: ({ _tag }) => _tag, onSuccess: (it) => JSON.stringify(it) }),
  ),
  install: firstChecks("install"),
  upgrade: firstChecks("upgrade"),
}

/** Told to go on, so that nothing but the failure can stop it. */
function firstChecks(mode: "install" | "upgrade") {
  const checksOnly = allSteps.map((step) => ({ ...step, objects: [] }))
  return Effect.suspend(() => {
    let reported = ""
    const onFindings = (findings: object) => (reported = JSON.stringify(findings))
    const options = { mode, ignoreErrors: true, verify: false, onFindings }
    return Effect.map(
      Plan.reconcile(Install.plan("app", checksOnly, options)),
      ({ errors }) => reported || errors.map(({ error }) => error._tag).join(),
    )
  })
}

describe.each(Object.entries(worlds))("the checks on an %s cluster", (_, open) => {
  it.each(Object.entries(outcomes))("of %s fail with any request", async (_name, outcome) => {
    const cluster = await open()
    cluster.clearRequests()
    const unharmed = await runOn(cluster, outcome)
    expect(unharmed).toMatch(/^\{"errors":\["/)
    const requests = cluster.requests()
    expect(requests.length).toBeGreaterThan(10)

    const wrong: Array<string> = []
    for (const [after, { verb, path }] of requests.entries()) {
      for (const [as, tag] of failuresAt(after)) {
        // The client sits out a single 429 by itself.
        const fault = cluster.fail({ after, as, times: as === 429 ? undefined : 1 })
        const actual = await runOn(cluster, outcome)
        fault.clear()
        // A refused /readyz is no outage: absence is then confirmed by asking discovery again.
        const isHidden = verb === "health" && (as === 401 || as === 403)
        const isDiscovery = verb === "discovery" || verb === "health"
        const expected = isHidden ? unharmed : isDiscovery ? "DiscoveryUnavailable" : tag
        if (fault.hits === 0 || actual !== expected)
          wrong.push(`${JSON.stringify(as)} at ${path}: ${String(actual)}`)
      }
    }
    expect(wrong).toEqual([])
    expect(cluster.requests({ verb: "write" })).toEqual([])
  })
})
