import { fakeCluster } from "kubeplan/fake"
import { describe } from "vitest"
import { kindScenarios } from "./scenarios/kinds.ts"
import { setScenarios } from "./scenarios/sets.ts"
import { waitingScenarios } from "./scenarios/waiting.ts"
import { writerScenarios } from "./scenarios/writers.ts"
import { openWorld } from "./world.ts"

describe("the engine on the fake", () => {
  const open = () => openWorld(fakeCluster())
  kindScenarios(open)
  setScenarios(open)
  writerScenarios(open)
  waitingScenarios(() => openWorld(fakeCluster({ workloads: "manual", time: "real" })))
})
