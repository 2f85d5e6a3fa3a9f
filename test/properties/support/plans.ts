// Random plans over a small pool of objects, so that plans keep meeting each other's objects.
import fc from "fast-check"
import { type KubeObject, Plan, type SetOptions, Task } from "kubeplan"
import { type FakeCluster, type FakeClusterOptions, fakeCluster } from "kubeplan/fake"
import {
  clusterRole,
  configMap,
  crd,
  deployment,
  namespace,
  secret,
  widget,
  withMetadata,
} from "../../support/objects.ts"
import { base64, KEEP } from "./objects.ts"
import { pick, record } from "./property.ts"

export type Variant = 0 | 1 | 2

interface Slot {
  readonly manifest: (variant: Variant) => KubeObject
  /** The part that differs between variants. */
  readonly content: (object: KubeObject) => unknown
}

/** Each variant drops a field that another has. */
const dataOf = (variant: Variant) => ({ shared: `value ${variant}`, [`only${variant}`]: "" })
const inDefault = (object: KubeObject) => withMetadata(object, { namespace: "default" })
const data = (object: KubeObject) => object["data"]
const spec = (object: KubeObject) => object["spec"] as Record<string, unknown>

export const SLOTS = {
  config: { manifest: (v) => configMap("config", dataOf(v)), content: data },
  settings: { manifest: (v) => inDefault(configMap("settings", dataOf(v))), content: data },
  elsewhere: {
    manifest: (v) => withMetadata(configMap("config", dataOf(v)), { namespace: "other" }),
    content: data,
  },
  secret: {
    manifest: (v) => secret("secret", dataOf(v)),
    content: (object) =>
      data(object) ??
      Object.fromEntries(
        Object.entries(object["stringData"] as object).map(([key, text]) => [key, base64(text)]),
      ),
  },
  role: {
    manifest: (v) =>
      clusterRole("role", [{ apiGroups: [""], resources: [`things${v}`], verbs: ["get"] }]),
    content: (object) => object["rules"],
  },
  widget: {
    manifest: (v) => widget("widget", dataOf(v), v === 1 ? "example.com/v2" : "example.com/v1"),
    content: spec,
  },
  workload: {
    manifest: (v) => deployment("workload", { replicas: v }),
    content: (object) => spec(object)["replicas"],
  },
  immutable: {
    manifest: (v) => ({
      ...withMetadata(configMap("immutable", dataOf(v)), {
        annotations: { "kubeplan.dev/recreate": "true" },
      }),
      immutable: true,
    }),
    content: data,
  },
  seed: {
    manifest: () =>
      withMetadata(configMap("seed"), { annotations: { "kubeplan.dev/create-only": "true" } }),
    content: data,
  },
  kept: {
    manifest: (v) =>
      withMetadata(configMap("kept", dataOf(v)), { annotations: { [KEEP]: "true" } }),
    content: data,
  },
  claim: {
    manifest: (v) => ({
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: { name: "claim", labels: { variant: `v${v}` } },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
    }),
    content: (object) => object.metadata.labels?.["variant"],
  },
} satisfies Record<string, Slot>

export type SlotName = keyof typeof SLOTS
export const SLOT_NAMES = Object.keys(SLOTS) as Array<SlotName>

export const liveIn = (fake: FakeCluster, slot: SlotName) => fake.get(SLOTS[slot].manifest(0))

export const isSpared = (slot: SlotName, { pruneData }: Pick<PlanSpec, "pruneData">): boolean =>
  slot === "kept" || (slot === "claim" && !pruneData)

export interface TaskSpec {
  readonly does: "apply" | "on" | "off" | "delete"
  /** Through the context of a custom task, where the engine cannot see it coming. */
  readonly custom: boolean
  readonly objects: ReadonlyArray<readonly [SlotName, Variant]>
}

export interface PlanSpec {
  readonly name: string
  readonly strategy: "serial" | "parallel"
  readonly tasks: ReadonlyArray<TaskSpec>
  readonly prune: boolean
  readonly pruneData: boolean
}

export const applies = ({ does }: TaskSpec): boolean => does === "apply" || does === "on"

export interface PlanChoices {
  readonly names?: ReadonlyArray<string>
  readonly slots?: ReadonlyArray<SlotName>
  readonly does?: ReadonlyArray<TaskSpec["does"]>
}

export function planSpecs(choices: PlanChoices = {}): fc.Arbitrary<PlanSpec> {
  const { names = ["main", "main", "side"], slots = SLOT_NAMES } = choices
  const { does = ["apply", "apply", "apply", "on", "off", "off", "delete"] } = choices
  const task = record({
    does: pick(...does),
    custom: pick(false, false, true),
    objects: fc.uniqueArray(fc.tuple(pick(...slots), pick(0, 1, 2)), {
      selector: ([slot]) => slot,
      minLength: 1,
      maxLength: 4,
    }),
  })
  return record({
    name: pick(...names),
    strategy: pick("serial", "parallel"),
    tasks: fc.array(task, { maxLength: 3 }),
    prune: pick(true, true, true, false),
    pruneData: fc.boolean(),
  }).map(withoutRaces)
}

/** Parallel tasks that name one object have no right outcome. Serial ones do. */
function withoutRaces(plan: PlanSpec): PlanSpec {
  const seen = new Set<SlotName>()
  return plan.strategy === "serial"
    ? plan
    : keeping(plan, (slot) => !seen.has(slot) && !!seen.add(slot))
}

export const keeping = (
  plan: PlanSpec,
  keeps: (slot: SlotName, task: TaskSpec) => boolean,
): PlanSpec => ({
  ...plan,
  tasks: plan.tasks.map((task) => ({
    ...task,
    objects: task.objects.filter(([slot]) => keeps(slot, task)),
  })),
})

export function taskOf(name: string, { does, custom, objects }: TaskSpec, pruneData: boolean) {
  const manifests = objects.map(([slot, variant]) => SLOTS[slot].manifest(variant))
  if (custom) {
    return Task.custom(
      name,
      (context) =>
        does === "apply"
          ? context.apply(manifests)
          : does === "delete"
            ? context.delete(manifests)
            : context.toggle(does === "on", manifests, { pruneData }),
      { preview: true },
    )
  }
  if (does === "apply") return Task.apply(name, manifests)
  if (does === "delete") return Task.delete(name, manifests)
  return Task.toggle(name, does === "on", manifests, { pruneData })
}

export const planOf = ({ name, strategy, tasks, prune, pruneData }: PlanSpec) =>
  Plan.make(
    name,
    [
      ...tasks.map((task, index) => taskOf(`task${index}`, task, pruneData)),
      ...(prune ? [Task.prune("prune", { allowEmpty: true, pruneData })] : []),
    ],
    { strategy },
  )

/** What custom tasks apply is invisible to the engine, so the caller has to name the revision. */
export const revisionOf = ({ tasks }: PlanSpec): string =>
  JSON.stringify(tasks.filter((task) => task.custom))

export const runOf = (plan: PlanSpec, set: SetOptions) =>
  Plan.run(planOf(plan), { ...set, revision: revisionOf(plan), timeout: "10 hours" })

export const newCluster = (options: FakeClusterOptions = {}): FakeCluster =>
  fakeCluster({
    crds: [crd("Widget", { versions: ["v1", "v2"] })],
    objects: [namespace("other"), configMap("owner"), clusterRole("owner")],
    ...options,
  })

export type Holder = "name" | "namespaced owner" | "cluster-scoped owner"
export const holders = pick<Holder>("name", "namespaced owner", "cluster-scoped owner")

export const setOf = (fake: FakeCluster, holder: Holder): SetOptions =>
  holder === "name"
    ? { set: "ours" }
    : { owner: fake.get(holder === "namespaced owner" ? configMap("owner") : clusterRole("owner")) }
