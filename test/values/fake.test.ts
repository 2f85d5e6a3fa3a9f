import { fakeCluster } from "kubeplan/fake"
import { openWorld } from "../engine/world.ts"
import { valueScenarios } from "./scenarios.ts"

valueScenarios(() => openWorld(fakeCluster()))
