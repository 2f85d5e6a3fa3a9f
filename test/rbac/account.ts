import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { Effect } from "effect"
import { type Backend, Cluster, type KubeObject } from "kubeplan"
import { realCluster } from "kubeplan/k8s"
import type { ControlPlane } from "../support/controlPlane.ts"
import { eventually } from "../support/eventually.ts"
import { openCluster } from "../support/openCluster.ts"
import type { Grant } from "./support.ts"

/** Makes users who hold just the given rights. They are impersonated, and so audited. */
export async function openAdmin(plane: ControlPlane) {
  const admin = await openCluster(realCluster({ kubeconfigPath: plane.kubeconfig }))
  const apply = (objects: ReadonlyArray<KubeObject>) =>
    admin.run(Effect.forEach(objects, (it) => admin.cluster.apply(it)))

  const review = (user: string, { resource: full, ...grant }: Grant) => {
    const [resource, subresource] = full.split("/")
    const spec = { user, resourceAttributes: { ...grant, resource, subresource } }
    const kind = { apiVersion: "authorization.k8s.io/v1", kind: "SubjectAccessReview" }
    return Cluster.use((it) => it.create({ ...kind, metadata: { name: "" }, spec }))
  }

  async function user(
    name: string,
    rights: { objects: ReadonlyArray<KubeObject>; grants: ReadonlyArray<Grant> },
  ): Promise<Backend> {
    await apply(rights.objects)
    // One right of each role shows that the authorizer has seen it.
    for (const grant of new Map(rights.grants.map((it) => [it.namespace, it])).values()) {
      await eventually(async () => {
        const { status } = await admin.run(review(name, grant))
        return (status as { allowed: boolean }).allowed
      })
    }
    const kubeconfigPath = join(plane.dir, `kubeconfig.as-${name}`)
    const audited = readFileSync(plane.kubeconfigs.audited, "utf8")
    writeFileSync(kubeconfigPath, audited.replace(/^( +)token: .*$/m, `$&\n$1as: ${name}`))
    return realCluster({ kubeconfigPath })
  }

  /** What the server has logged of this user. */
  const requestsOf = (name: string) =>
    plane
      .auditLog()
      .filter(
        (event) =>
          (event as { impersonatedUser?: { username: string } }).impersonatedUser?.username ===
          name,
      )

  return { ...admin, apply, user, requestsOf }
}
