import { fakeCluster } from "kubeplan/fake"
import { ANYTHING, expectFidelity, fidelityCases } from "./support/fidelity.ts"
import { withProcess } from "./support/process.ts"
import { property } from "./support/property.ts"

property(
  "any JSON object reaches the fake as written, and the caller's copy is left alone",
  { cases: 150 },
  fidelityCases,
  (input) =>
    withProcess(fakeCluster({ crds: [ANYTHING] }), { cache: false }, (run) =>
      expectFidelity(run, "it", input),
    ),
)
