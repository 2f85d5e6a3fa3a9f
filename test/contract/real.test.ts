import { realCluster } from "kubeplan/k8s"
import { it } from "vitest"
import { contractCases } from "../../packages/testing/src/contract/cases.ts"
import { LEGACY_VERSION } from "../support/binaries.ts"
import { describeOnRealServer } from "../support/suites.ts"

for (const version of [undefined, LEGACY_VERSION]) {
  const title = `the contract, on a real server${version ? ` of Kubernetes ${version}` : ""}`
  describeOnRealServer(title, { version, controllers: true }, (plane) => {
    for (const { name, run } of contractCases) {
      it(name, () => run(realCluster({ kubeconfigPath: plane().kubeconfig })))
    }
  })
}
