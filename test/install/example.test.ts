import { Effect } from "effect"
import { type Backend, Install, Plan, Task } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { realCluster } from "kubeplan/k8s"
import { expect, it, vi } from "vitest"
import { certManagerCrds } from "../../examples/install/certManager.ts"
import { first, install, second, steps, upgrade, verify } from "../../examples/install/installer.ts"
import {
  certificate,
  MANAGER,
  NAMESPACE,
  webhookConfiguration,
} from "../../examples/install/objects.ts"
import { eventually } from "../support/eventually.ts"
import { openCluster } from "../support/openCluster.ts"
import { describeOnRealServer } from "../support/suites.ts"
import { runOn } from "./support.ts"

const ref = (apiVersion: string, kind: string, name = MANAGER) => ({
  apiVersion,
  kind,
  name,
  namespace: NAMESPACE,
})

async function tour(backend: Backend) {
  const { cluster, run, failure } = await openCluster(backend)

  /** There is no kubelet, so the test says when a generation of the manager has rolled out. */
  async function rollOut(generation: number) {
    const manager = ref("apps/v1", "Deployment")
    await eventually(
      async () => (await run(cluster.get(manager)))?.metadata.generation === generation,
    )
    const counts = { replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1 }
    const conditions = [
      { type: "Available", status: "True" },
      { type: "Progressing", status: "True", reason: "NewReplicaSetAvailable" },
    ]
    const body = { status: { observedGeneration: generation, ...counts, conditions } }
    await run(cluster.patch(manager, { type: "merge", body }, { subresource: "status" }))
  }

  /** Nor is there a cert-manager. */
  async function issue() {
    const body = { status: { conditions: [{ type: "Ready", status: "True" }] } }
    for (const { apiVersion, kind, metadata } of certificate("cert-manager.io/v1beta1")) {
      const target = ref(apiVersion, kind, metadata.name)
      await eventually(async () => (await run(cluster.get(target))) !== undefined)
      await run(cluster.patch(target, { type: "merge", body }))
    }
  }

  expect((await failure(install(first))).message).toMatch(/Certificate .* is not installed/)
  expect(await run(cluster.get(ref("v1", "Namespace", NAMESPACE)))).toBeUndefined()

  const certManager = certManagerCrds("cert-manager.io", ["v1alpha2", "v1beta1"])
  await run(Install.run("cert-manager", [Install.Steps.crds(certManager)]))
  await eventually(async () => {
    const answers = ["Certificate", "Issuer"].map((kind) =>
      cluster.resolve(ref("cert-manager.io/v1beta1", kind)),
    )
    return (await run(Effect.all(answers))).every(({ _tag }) => _tag === "Served")
  })
  const [installed] = await Promise.all([run(install(first)), issue(), rollOut(1)])
  expect(installed.findings).toMatchObject({ errors: [], warnings: [] })
  expect(installed.changes.filter(({ action }) => action === "created")).toHaveLength(12)
  expect(installed.changes.find(({ kind }) => kind === "Issuer")?.apiVersion).toBe(
    "cert-manager.io/v1beta1",
  )
  expect(await run(verify(first))).toMatchObject({ errors: [], warnings: [] })

  await run(cluster.delete(ref("rbac.authorization.k8s.io/v1", "RoleBinding")))
  await eventually(async () =>
    expect((await run(verify(first))).errors).toEqual([
      expect.stringMatching(/RoleBinding .* does not exist/),
      expect.stringMatching(/may not create, update leases \(coordination.k8s.io\)/),
    ]),
  )

  expect((await failure(upgrade({ ...second, versions: ["v1"] }))).message).toMatch(
    /stored as v1alpha1/,
  )
  const [upgraded] = await Promise.all([run(upgrade(second)), rollOut(2)])
  expect(
    upgraded.changes
      .filter(({ action }) => action !== "unchanged")
      .map(({ action, kind }) => `${action} ${kind}`),
  ).toEqual(["configured CustomResourceDefinition", "created RoleBinding", "configured Deployment"])
  expect(await run(verify(second))).toMatchObject({ errors: [], warnings: [] })

  const removed = await run(
    Plan.run(Plan.teardown(), { set: "backup-operator", namespace: NAMESPACE }),
  )
  expect(removed.changes.filter(({ action }) => action === "deleted")).toHaveLength(10)
}

it("installs, verifies and upgrades the example operator on the fake", () =>
  tour(fakeCluster({ workloads: "manual" })))

it("installs it under the rights derived from its plan", async () => {
  const cluster = fakeCluster({ crds: certManagerCrds("cert-manager.io", ["v1"]) })
  cluster.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: NAMESPACE } })
  const reviews = { apiGroups: ["authorization.k8s.io"], resources: ["subjectaccessreviews"] }
  const derived = Plan.rbac(Install.plan("operator", steps(first), { prune: true }), {
    set: "backup-operator",
    namespace: NAMESPACE,
    subject: { kind: "User", name: "installer" },
    customTasks: {
      "before-install": {},
      "steps/certificate": { tasks: [Task.apply("a", certificate("cert-manager.io/v1"))] },
      "steps/webhook": { tasks: [Task.apply("a", [webhookConfiguration("cert-manager.io/v1")])] },
      verify: { clusterRules: [{ ...reviews, verbs: ["create"] }] },
    },
  })
  const { objects, undeclaredTasks } = await runOn(cluster, derived)
  expect(undeclaredTasks).toEqual([])
  for (const object of objects) cluster.apply(object)
  expect((await runOn(cluster.as("installer"), install(first))).findings.errors).toEqual([])
  expect(cluster.requests().filter(({ status }) => status === 403)).toEqual([])
})

it("runs the example's script", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {})
  await import("../../examples/install/main.ts")
  expect(log).toHaveBeenLastCalledWith("Upgrade: Deployment backup-manager configured")
  log.mockRestore()
})

describeOnRealServer("the example operator on a real server", {}, (plane) => {
  it("is installed, verified and upgraded", () =>
    tour(realCluster({ kubeconfigPath: plane().kubeconfig })))
})
