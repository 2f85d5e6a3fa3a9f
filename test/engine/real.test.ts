import { realCluster } from "kubeplan/k8s"
import { describeOnRealServer } from "../support/suites.ts"
import { completionScenarios } from "./scenarios/completion.ts"
import { gateScenarios } from "./scenarios/gate.ts"
import { combinationScenarios } from "./scenarios/combinations.ts"
import { kindScenarios } from "./scenarios/kinds.ts"
import { largePlanScenarios } from "./scenarios/largePlans.ts"
import { laterRunScenarios } from "./scenarios/laterRuns.ts"
import { setScenarios } from "./scenarios/sets.ts"
import { waitingScenarios } from "./scenarios/waiting.ts"
import { writerScenarios } from "./scenarios/writers.ts"
import { openWorld } from "./world.ts"

const opener = (plane) => () => openWorld(realCluster({ kubeconfigPath: plane().kubeconfig }))

describeOnRealServer("the engine with a controller manager", { controllers: true }, (plane) => {
  setScenarios(opener(plane))
  gateScenarios(opener(plane))
  writerScenarios(opener(plane))
  combinationScenarios(opener(plane))
})

describeOnRealServer("the engine on a bare API server", {}, (plane) => {
  kindScenarios(opener(plane))
  largePlanScenarios(opener(plane))
  completionScenarios(opener(plane))
  waitingScenarios(opener(plane))
  laterRunScenarios(opener(plane))
})
