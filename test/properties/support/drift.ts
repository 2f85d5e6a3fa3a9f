// Two namespaces suffer the same meddling. An engine that skips writes repairs one, and an engine
// that sends everything repairs the other.
import { Effect } from "effect"
import fc from "fast-check"
import { Cluster, type KubeObject, Plan, Task } from "kubeplan"
import { expect } from "vitest"
import {
  configMap,
  deployment,
  namespace,
  pods,
  secret,
  service,
  widget,
  withMetadata,
} from "../../support/objects.ts"
import { meddle, meddlings } from "./meddling.ts"
import { essenceOf } from "./objects.ts"
import type { Run } from "./process.ts"
import { pick, type Reach, record } from "./property.ts"

const env = ["A", "B"].map((name) => ({ name, value: name }))
const container = (name: string) => ({ name, image: "example.invalid/a:1", args: ["a", "b"], env })

const OBJECTS = {
  ConfigMap: withMetadata(configMap("it", { a: "1", b: "" }), {
    labels: { app: "demo" },
    annotations: { note: "kept" },
    finalizers: ["example.com/one", "example.com/two"],
  }),
  Secret: secret("it", { password: "hunter2", user: "me" }),
  Service: service("it", {
    clusterIP: "None",
    ports: [80, 443].map((port) => ({ name: `p${port}`, port })),
  }),
  ServiceAccount: {
    apiVersion: "v1",
    kind: "ServiceAccount",
    metadata: { name: "it" },
    secrets: [{ name: "one" }, { name: "two" }],
    imagePullSecrets: [{ name: "one" }, { name: "two" }],
  },
  Deployment: deployment("it", {
    replicas: 2,
    template: { ...pods().template, spec: { containers: ["one", "two"].map(container) } },
  }),
  Widget: widget("it", { size: 0, on: false, nested: { list: [1, 2], deep: { text: "" } } }),
} satisfies Record<string, KubeObject>

export const DRIFTING_KINDS = Object.keys(OBJECTS) as Array<keyof typeof OBJECTS>

/** Enough objects for the engine to read them by lists. */
const CROWD = Array.from({ length: 12 }, (_, index) => configMap(`crowd${index}`))

const rounds = fc.array(record({ kind: pick(...DRIFTING_KINDS), meddling: meddlings }), {
  minLength: 1,
  maxLength: 6,
  size: "max",
})

export const driftCases = (options: {
  readonly maxRounds: number
  readonly layouts: ReadonlyArray<"a task each" | "one task" | "one crowded task">
}) =>
  record({
    layout: pick(...options.layouts),
    adopt: pick(false, false, true),
    rounds: fc.array(rounds, { minLength: 1, maxLength: options.maxRounds }),
  })

type DriftCase = ReturnType<typeof driftCases> extends fc.Arbitrary<infer A> ? A : never

function planOf({ layout, adopt }: DriftCase) {
  const objects = Object.values(OBJECTS)
  const tasks =
    layout === "a task each"
      ? objects.map((object) => Task.apply(object.kind, [object], { adopt }))
      : [Task.apply("all", [...objects, ...(layout === "one task" ? [] : CROWD)], { adopt })]
  return Plan.make("main", tasks, { strategy: "parallel" })
}

const refIn = (home: string, { apiVersion, kind, metadata: { name } }: KubeObject) => ({
  apiVersion,
  kind,
  namespace: home,
  name,
})

const read = (home: string) =>
  Cluster.use((cluster) =>
    Effect.forEach(Object.values(OBJECTS), (object) => cluster.get(refIn(home, object)), {
      concurrency: "unbounded",
    }),
  )

function comparable(live: KubeObject) {
  const ours = live.metadata.managedFields?.find(({ manager }) => manager === "kubeplan")
  return { ...essenceOf(live), owned: ours?.fieldsV1 }
}

/** Others may have added to an object, but all that was written is there. */
function holds(live: unknown, written: unknown): boolean {
  if (Array.isArray(written))
    return written.every((item) => Array.isArray(live) && live.some((it) => holds(it, item)))
  if (typeof written !== "object" || written === null) return live === written
  return Object.entries(written).every(([key, value]) =>
    key === "stringData"
      ? Object.entries(value).every(
          ([name, text]) => Object(live).data?.[name] === btoa(String(text)),
        )
      : holds(Object(live)[key], value),
  )
}

export interface Arena {
  readonly run: Run
  /** Starts the names of the two namespaces. */
  readonly name: string
  /** Makes the check once the cache has heard of all that happened, or until it has. */
  readonly onceHeard: (check: () => Promise<void>) => Promise<void>
}

export async function expectSameRepair(
  arena: Arena,
  input: DriftCase,
  reach: Reach,
): Promise<void> {
  const { run, name, onceHeard } = arena
  const [skipping, sending] = [`${name}-skipping`, `${name}-sending`]
  const plan = planOf(input)
  const pass = async (home: string) => {
    const options = { set: "ours", namespace: home, wait: false, alwaysApply: home === sending }
    const { status } = await run(Plan.reconcile(plan, options))
    const objects = await run(read(home))
    if (status.state === "Complete") {
      const unrepaired = Object.values(OBJECTS).filter((it, index) => !holds(objects[index], it))
      expect(unrepaired, `in ${home}`).toEqual([])
    }
    return {
      errors: status.tasks.map(({ error }) => error),
      objects: objects.map((live) => live && comparable(live)),
    }
  }

  for (const home of [skipping, sending]) {
    await run(Cluster.use((cluster) => cluster.create(namespace(home))))
    expect((await pass(home)).errors.filter(Boolean)).toEqual([])
  }
  for (const round of input.rounds) {
    for (const { kind, meddling } of round) {
      const object = OBJECTS[kind]
      const [took] = await Promise.all(
        [skipping, sending].map((home) => run(meddle(object, refIn(home, object), meddling))),
      )
      if (took) [kind, meddling.how].forEach(reach)
    }
    // With a cache that lags, a task learns only at its write that an object is another set's now.
    await onceHeard(async () => {})
    const expected = await pass(sending)
    await onceHeard(async () => expect(await pass(skipping)).toEqual(expected))
  }
}
