import { fakeCluster } from "kubeplan/fake"
import { describe } from "vitest"
import { crd } from "../support/objects.ts"
import { driftCases, DRIFTING_KINDS, expectSameRepair } from "./support/drift.ts"
import { MEDDLINGS } from "./support/meddling.ts"
import { withProcess } from "./support/process.ts"
import { property } from "./support/property.ts"

describe("after any meddling on the fake, skipping writes leaves what sending everything does", () => {
  for (const cache of [false, true]) {
    property(
      cache ? "with the watch cache" : "without a cache",
      { cases: 50, reaches: [...MEDDLINGS, ...DRIFTING_KINDS] },
      driftCases({ maxRounds: 3, layouts: ["a task each", "one task", "one crowded task"] }),
      (input, reach) => {
        const fake = fakeCluster({ crds: [crd("Widget")] })
        const onceHeard = (check) => fake.advance(1).then(check)
        return withProcess(fake, { cache }, (run) =>
          expectSameRepair({ run, name: "twin", onceHeard }, input, reach),
        )
      },
    )
  }
})
