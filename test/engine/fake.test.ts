import { fakeCluster } from "kubeplan/fake"
import { describe } from "vitest"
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

describe("the engine on the fake", () => {
  const open = () => openWorld(fakeCluster())
  const openManual = () => openWorld(fakeCluster({ workloads: "manual", time: "real" }))
  kindScenarios(open)
  setScenarios(open)
  largePlanScenarios(open)
  gateScenarios(open)
  completionScenarios(openManual)
  writerScenarios(open)
  combinationScenarios(open)
  waitingScenarios(openManual)
  laterRunScenarios(openManual)
})
