import { Effect } from "effect"
import { type Backend, Cluster, Plan, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { realCluster } from "kubeplan/k8s"
import { startNodeStandIn } from "../../test/kudo/support/nodeStandIn.ts"
import { DEFAULT_VERSION, LEGACY_VERSION } from "../../test/support/binaries.ts"
import { startControlPlane } from "../../test/support/controlPlane.ts"

export interface Target {
  readonly title: string
  readonly mapVersions: Record<string, string>
  readonly start: () => Promise<{ backend: Backend; stop: () => Promise<void> }>
}

const exec = () => ({ stdout: "made by a stand-in" })
const RBAC = { "rbac.authorization.k8s.io/v1beta1": "rbac.authorization.k8s.io/v1" }
const CRDS = { "apiextensions.k8s.io/v1beta1": "apiextensions.k8s.io/v1" }
const MAPPING = { "policy/v1beta1": "policy/v1", ...RBAC, ...CRDS }

const real = (version: string) => async () => {
  const plane = await startControlPlane({ version, controllers: true })
  const node = await startNodeStandIn(plane, exec)
  const backend = realCluster({ kubeconfigPath: plane.kubeconfig })
  return { backend, stop: () => node.stop().finally(() => plane.stop()) }
}

export const TARGETS: ReadonlyArray<Target> = [
  { title: `${LEGACY_VERSION}, unchanged`, mapVersions: {}, start: real(LEGACY_VERSION) },
  { title: `${DEFAULT_VERSION}, mapped`, mapVersions: MAPPING, start: real(DEFAULT_VERSION) },
  {
    title: "Fake, mapped",
    mapVersions: MAPPING,
    start: async () => ({ backend: fakeCluster({ exec }), stop: async () => {} }),
  },
]

export const applyAndWait = (object: object) =>
  Plan.run(Plan.make("prepare", [Task.apply("object", [object])]))

export const namesOf = (apiVersion: string, kind: string, namespace: string) =>
  Cluster.use((cluster) => cluster.list({ apiVersion, kind, namespace })).pipe(
    Effect.map(({ items }) => items.map(({ metadata }) => metadata.name)),
  )
