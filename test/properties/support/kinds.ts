// Clusters in which optional kinds are installed or not, and tasks that name objects of them.
import fc from "fast-check"
import { type KubeObject, Plan, Task } from "kubeplan"
import { type FakeCluster, fakeCluster } from "kubeplan/fake"
import { configMap, crd } from "../../support/objects.ts"
import { inNewProcess } from "./process.ts"
import { pick, record } from "./property.ts"

export const KINDS = ["Alpha", "Beta", "Gamma"] as const
export type Kind = (typeof KINDS)[number]

/** The last is never the preferred version of a group that has another. */
const VERSIONS = ["v1", "v2", "v1-4-0"] as const

export const groupOf = (kind: Kind): string => `${kind.toLowerCase()}.example.com`

/** The versions that each kind is served at. With none it is not installed. */
export type Served = Readonly<Record<Kind, ReadonlyArray<string>>>

const versions = fc.oneof(
  { weight: 1, arbitrary: fc.constant([]) },
  { weight: 3, arbitrary: fc.uniqueArray(pick(...VERSIONS), { minLength: 1, maxLength: 3 }) },
)
export const servedKinds: fc.Arbitrary<Served> = record({
  Alpha: versions,
  Beta: versions,
  Gamma: versions,
})

export interface Named {
  readonly kind: Kind | "ConfigMap"
  readonly version: string
  /** Applied earlier, when every kind was served at every version. */
  readonly wasApplied: boolean
}

export const namedObjects: fc.Arbitrary<ReadonlyArray<Named>> = fc.uniqueArray(
  record({
    kind: pick("ConfigMap", ...KINDS),
    version: pick(...VERSIONS),
    wasApplied: pick(true, true, false),
  }),
  { selector: ({ kind }) => kind, minLength: 1, maxLength: 3 },
)

export const manifestOf = ({ kind, version }: Named, name: string, value = "new"): KubeObject =>
  kind === "ConfigMap"
    ? configMap(name, { value })
    : { apiVersion: `${groupOf(kind)}/${version}`, kind, metadata: { name }, data: { value } }

export const valueIn = (fake: FakeCluster, { kind }: Named, name: string): unknown =>
  (fake.get({ kind, name })?.["data"] as { value?: string } | undefined)?.value

export function crdOf(kind: Kind, served: ReadonlyArray<string>): KubeObject {
  const definition = crd(kind, { group: groupOf(kind), versions: VERSIONS })
  for (const version of (definition["spec"] as { versions: Array<object> }).versions)
    Object.assign(version, { served: served.includes((version as { name: string }).name) })
  return definition
}

/** A cluster that serves everything, and holds each task's earlier objects under the task's name. */
export async function clusterWithHistory(
  tasks: ReadonlyArray<{ readonly objects: ReadonlyArray<Named> }>,
  set: string | undefined,
): Promise<FakeCluster> {
  const fake = fakeCluster({ crds: KINDS.map((kind) => crdOf(kind, VERSIONS)) })
  const earlier = tasks.flatMap(({ objects }, index) =>
    objects.filter((it) => it.wasApplied).map((it) => manifestOf(it, `task${index}`, "old")),
  )
  await inNewProcess(fake, Plan.run(Plan.make("main", [Task.apply("all", earlier)]), { set }))
  return fake
}

export function serve(fake: FakeCluster, served: Served): void {
  for (const kind of KINDS) {
    if (served[kind].length === 0) fake.uninstallCrd(crdOf(kind, []))
    else fake.installCrd(crdOf(kind, served[kind]))
  }
}
