import { afterAll, beforeAll, it } from "vitest"
import { z } from "zod"
import { createEngine, type Engine, Plan, Task } from "kubeplan/promise"
import { checkController } from "kubeplan/testing"
import { calmly, decode } from "../../packages/testing/src/simulation/cases/Case.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { bugs } from "./bugs/index.ts"
import { crdOf } from "./bugs/Pass.ts"
import { findings, replayOnServer } from "./replayOnServer.ts"

const CASES = [
  { name: "oneGuardForTwo", specs: [{}] },
  { name: "restartNotedLate", specs: [{ level: "info" }, { level: "debug" }] },
  { name: "stateSetOnCreation", specs: [{ replicas: 1 }, { replicas: 2 }] },
  { name: "childDeletedByName", specs: [{}] },
  { name: "staleSwitch", specs: [{ exposed: false }, { exposed: true }] },
]

describeOnRealServer("a counterexample from the fake, replayed on a real server", {}, (plane) => {
  let engine: Engine
  beforeAll(async () => {
    engine = createEngine({ kubeconfigPath: plane().kubeconfig })
    await engine.run(Plan.make("install", [Task.apply("crd", [crdOf(z.looseObject({}))])]))
  })
  afterAll(() => engine?.close())

  it.for(CASES)(
    "fails $name in the same way, and not its twin",
    async ({ name, specs }, { expect }) => {
      const { make, options } = bugs[name]
      const disturbances = ["crash", "rewind"] as const
      const check = checkController(() => make(false), { ...options, specs, disturbances, seed: 1 })
      const { message, replay } = await check.catch((error) => error)
      const played = decode(replay.split(":")[2])

      const [ofBug, ofTwin] = await Promise.all(
        [false, true].map(async (isMended) => {
          const subject = {
            plane: plane(),
            cluster: engine.cluster,
            make: () => make(isMended),
            specs,
          }
          const runs = [calmly(played.history), played].map((each) => replayOnServer(subject, each))
          const [calm, disturbed] = await Promise.all(runs)
          return findings(calm, disturbed)
        }),
      )
      expect(ofBug).toHaveLength(1)
      expect(message).toContain(ofBug[0])
      expect(ofTwin).toEqual([])
    },
  )
})
