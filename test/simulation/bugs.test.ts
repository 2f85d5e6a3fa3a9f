import { expect, it } from "vitest"
import { checkController } from "kubeplan/testing"
import { bugs } from "./bugs/index.ts"

/** The law that each bug breaks, and what the report must say. */
const VERDICTS = {
  resizeByTemplate: ["recovers", 'storage is "10Gi"; expected: "15Gi"'],
  restartNotedLate: ["recovers", "Pod default/one-0: spec.containers[name=main].env"],
  stateSetOnCreation: ["recovers", "Pod default/one-1 is left over"],
  phaseSavedLate: ["recovers", "PersistentVolumeClaim default/data-one-1 is left over"],
  oneGuardForTwo: ["recovers", "Secret default/one-tls-internal is missing"],
  childDeletedByName: ["createsNoMore", "StatefulSet default/one is created"],
  staleCount: ["keepsData", "PersistentVolumeClaim default/data-one-1 is created"],
  staleSwitch: ["createsNoMore", "Service default/one is created"],
  resizeOnAnyDifference: ["createsNoMore", "StatefulSet default/one is created"],
  stalePod: ["converges", 'metadata.deletionTimestamp is "<time>"'],
  absentInCache: ["keepsData", "Secret default/one-password is created"],
  mustSeeTermination: ["converges", "PersistentVolumeClaim default/data-one-1 is left over"],
  retiredForEver: ["converges", "Pod default/one-2: metadata.labels.retired"],
  mergedAnnotations: ["transitions", "Service default/one: metadata.annotations.a"],
  ignoredField: ["usesEveryField", "spec.follower.budget changes no object"],
  clearsOnlyWhenReady: ["converges", "default/data-one-1: metadata.annotations.left"],
  waitsForHealth: ["acceptsCorrections", 'image is "ap:1"'],
  replacesOnFailure: ["keepsData", "StatefulSet default/one was deleted"],
  finalizedTooEarly: ["converges", "ConfigMap keycloak/default.one is left over"],
  retriesForEver: ["rests", "changes status.phase, again and again"],
} satisfies Record<keyof typeof bugs, [string, string]>

/** The benchmark gives each twin the whole default allowance. */
const RUNS_OF_A_TWIN = 12

it.for(Object.entries(bugs).map(([name, bug]) => ({ name, ...bug })))(
  "catches a controller that $does ($report), and passes its twin",
  async ({ name, make, options }) => {
    const check = (isMended, more) =>
      checkController(() => make(isMended), { ...options, seed: 1, ...more })
    const [law, finding] = VERDICTS[name]
    const violation = await check(false).catch((error) => error)
    expect(violation).toMatchObject({ law, message: expect.stringContaining(finding) })

    await check(true, { replay: violation.replay })
    const { runs } = await check(true, { numRuns: RUNS_OF_A_TWIN })
    expect(runs.aimed + runs.random).toBe(RUNS_OF_A_TWIN)
  },
)
