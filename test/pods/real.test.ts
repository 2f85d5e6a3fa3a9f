// The fake's controllers and a real kube-controller-manager, step by step.
import { afterAll, beforeAll, expect, it } from "vitest"
import * as make from "../support/objects.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { compare, compareRepeatedly, kindOfSeed, randomScript } from "./compare.ts"
import { mergePatch, pathOf, realSides } from "./sides.ts"
import {
  create,
  DELETE,
  edit,
  FAIL,
  isLive,
  onOne,
  remove,
  report,
  START,
  STOP,
  SUCCEED,
} from "./steps.ts"

const SEEDS = Array.from({ length: 16 }, (_, seed) => seed)
const LENGTH = 8

const selector = { matchLabels: { app: "w" } }
const template = (spec = {}, image = "v1") => ({
  metadata: { labels: selector.matchLabels },
  spec: { nodeName: "home", containers: [{ name: "main", image }], ...spec },
})
const object = (apiVersion, kind, spec, name = "w") => ({
  apiVersion,
  kind,
  metadata: { name },
  spec,
})
const app = (kind, spec = {}) =>
  object("apps/v1", kind, { selector, template: template(), ...spec })
const job = (spec, pod = {}) =>
  object("batch/v1", "Job", { template: template({ restartPolicy: "Never", ...pod }), ...spec })
const budget = (name, spec) =>
  object("policy/v1", "PodDisruptionBudget", { selector, ...spec }, name)
const pod = (name) =>
  make.withMetadata(object("v1", "Pod", template().spec, name), template().metadata)
const image = (kind, name) => edit(kind, { template: template({}, name) })

const REFUSED = { priorityClassName: "missing" }
const INDEXED = { completionMode: "Indexed", completions: 3, parallelism: 3 }
const CLAIM = {
  storageClassName: "none",
  accessModes: ["ReadWriteOnce"],
  resources: { requests: { storage: "1Gi" } },
}

const exitWith = (exitCode) =>
  report(`exit with ${exitCode}`, isLive, "Failed", false, {
    containerStatuses: [
      {
        name: "main",
        image: "v1",
        imageID: "",
        ready: false,
        restartCount: 0,
        state: { terminated: { exitCode } },
      },
    ],
  })
const annotate = {
  says: "annotate",
  request: (namespace) =>
    mergePatch(pathOf("Deployment", namespace, "w"), { metadata: { annotations: { note: "a" } } }),
}
const orphan = (kind) => onOne("orphan", kind, () => true, remove({ propagationPolicy: "Orphan" }))

const SCRIPTS = {
  "a Deployment whose Pods are refused": [
    create(app("Deployment", { template: template(REFUSED) })),
  ],
  "a StatefulSet whose Pods are refused": [
    create(app("StatefulSet", { template: template(REFUSED) })),
  ],
  "a DaemonSet whose Pods are refused": [create(app("DaemonSet", { template: template(REFUSED) }))],
  "a Job that something else manages": [create(job({ managedBy: "example.com/mine" }))],
  "a Job that starts suspended": [
    create(job({ suspend: true })),
    edit("Job", { suspend: false }),
    SUCCEED,
  ],
  "a Job that is suspended and resumed": [
    create(job({})),
    ...[true, false].map((suspend) => edit("Job", { suspend })),
  ],
  "a work queue that is suspended after a success": [
    create(job({ parallelism: 2 })),
    SUCCEED,
    edit("Job", { suspend: true }),
  ],
  "a Job with a failure policy": [
    create(
      job({
        podFailurePolicy: {
          rules: [{ action: "FailJob", onExitCodes: { operator: "In", values: [42] } }],
        },
      }),
    ),
    exitWith(42),
  ],
  "a Job with a limit for each index": [
    create(job({ ...INDEXED, backoffLimitPerIndex: 0 })),
    FAIL,
    SUCCEED,
    SUCCEED,
  ],
  "a Job with a success policy": [
    create(job({ ...INDEXED, successPolicy: { rules: [{ succeededCount: 2 }] } })),
    SUCCEED,
    SUCCEED,
    STOP,
  ],
  "a rollback, and annotations": [
    create(app("Deployment", { replicas: 0 })),
    annotate,
    ...["v2", "v1", "v2", "v1"].map((name) => image("Deployment", name)),
  ],
  "budgets in per cent": [
    create(app("Deployment", { replicas: 3 })),
    create(budget("w", { maxUnavailable: "34%" })),
    ...[START, START, START],
    edit("PodDisruptionBudget", { maxUnavailable: null, minAvailable: "50%" }),
    ...[DELETE, STOP],
  ],
  "a ReplicationController that adopts a Pod": [
    create(pod("stray")),
    START,
    create(object("v1", "ReplicationController", { replicas: 2, template: template() })),
    edit("ReplicationController", { replicas: 1 }),
  ],
  "a StatefulSet that is made again around its Pods and claims": [
    ...["Delete", "Retain"].flatMap((whenDeleted) => [
      create(
        app("StatefulSet", {
          persistentVolumeClaimRetentionPolicy: { whenDeleted },
          volumeClaimTemplates: [{ metadata: { name: "d" }, spec: CLAIM }],
        }),
      ),
      ...(whenDeleted === "Delete" ? [START, orphan("StatefulSet")] : []),
    ]),
    edit("StatefulSet", {
      replicas: 0,
      persistentVolumeClaimRetentionPolicy: { whenScaled: "Delete" },
    }),
    STOP,
  ],
}

const inOrder = (steps) => async (take) => {
  for (const step of steps) expect(await take(step), step.says).toBe(true)
}

describeOnRealServer("the fake with Pods", { controllers: true }, (plane) => {
  let sides
  /** Most of a run is waiting for the real controllers, so all run at once. */
  const outcomes = new Map()
  beforeAll(async () => {
    sides = await realSides(plane())
    const start = (key, script) => outcomes.set(key, compareRepeatedly(sides, script))
    for (const seed of SEEDS) start(seed, randomScript(seed, LENGTH))
    for (const [name, steps] of Object.entries(SCRIPTS)) start(name, inOrder(steps))
    await Promise.allSettled(outcomes.values())
  })
  afterAll(() => sides?.close())

  it.each(Object.keys(SCRIPTS))("agrees on %s", async (name) => {
    expect((await outcomes.get(name)).difference).toBeUndefined()
  })

  it.each(SEEDS.map((seed) => [kindOfSeed(seed), seed]))(
    "agrees on a random %s (seed %i)",
    async (_, seed) => {
      expect((await outcomes.get(seed)).difference).toBeUndefined()
    },
  )

  it("is compared on many deletions", async () => {
    const all = await Promise.all(SEEDS.map((seed) => outcomes.get(seed)))
    expect(all.reduce((total, { deletions }) => total + deletions, 0)).toBeGreaterThan(40)
  })

  it("is caught when it deletes another Pod than the real one does", async () => {
    let calls = 0
    const misleading = {
      says: "delete b on the real side, which is asked first, and a on the fake",
      request: (namespace) => remove({})(pathOf("Pod", namespace, calls++ === 0 ? "b" : "a")),
    }
    const steps = [create(pod("a")), create(pod("b")), misleading]
    const { difference } = await compare(sides, inOrder(steps), { patienceMs: 5000 })
    expect(difference).toMatch(/deletions: real "Pod b .*fake "Pod a /)
  })
})
