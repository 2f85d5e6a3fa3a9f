// Installs, verifies and upgrades the operator on the fake: npx tsx examples/install/main.ts
import * as Effect from "effect/Effect"
import { fakeCluster } from "kubeplan/fake"
import { certManagerCrds } from "./certManager.ts"
import { first, install, second, upgrade, verify } from "./installer.ts"

const cluster = fakeCluster()

const tour = Effect.gen(function* () {
  const refusal = yield* Effect.flip(install(first))
  console.log(`Without cert-manager: ${refusal.message}`)

  for (const crd of certManagerCrds("cert-manager.io", ["v1"])) cluster.installCrd(crd)
  const installed = yield* install(first)
  console.log(`Installed ${installed.changes.length} objects`)

  const { errors, warnings } = yield* verify(second)
  console.log("Verified against the next release:", { errors, warnings })

  const upgraded = yield* upgrade(second)
  for (const { action, kind, name } of upgraded.changes)
    if (action !== "unchanged") console.log(`Upgrade: ${kind} ${name} ${action}`)
})

await Effect.runPromise(Effect.provide(tour, cluster.layer))
