import { realCluster } from "kubeplan/k8s"
import { describeOnRealServer } from "../support/suites.ts"
import { kindScenarios } from "./scenarios/kinds.ts"
import { setScenarios } from "./scenarios/sets.ts"
import { waitingScenarios } from "./scenarios/waiting.ts"
import { writerScenarios } from "./scenarios/writers.ts"
import { openWorld } from "./world.ts"

const opener = (plane) => () => openWorld(realCluster({ kubeconfigPath: plane().kubeconfig }))

describeOnRealServer("the engine with a controller manager", { controllers: true }, (plane) => {
  setScenarios(opener(plane))
  writerScenarios(opener(plane))
})

describeOnRealServer("the engine on a bare API server", {}, (plane) => {
  kindScenarios(opener(plane))
  waitingScenarios(opener(plane))
})
