import { readFileSync } from "node:fs"
import { realCluster } from "kubeplan/k8s"
import { openWorld } from "../engine/world.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { clusterScenarios } from "./clusterScenarios.ts"
import { convergenceProperties } from "./properties.ts"
import { realServerScenarios } from "./realScenarios.ts"
import { convergenceScenarios } from "./scenarios.ts"

describeOnRealServer("an apply converges on a real server", {}, (plane) => {
  const open = () => openWorld(realCluster({ kubeconfigPath: plane().kubeconfig }))
  convergenceScenarios(open)
  clusterScenarios(open, () => ({ url: plane().url, ca: readFileSync(plane().caFile, "utf8") }))
  realServerScenarios(open, plane)
  convergenceProperties(plane)
})
