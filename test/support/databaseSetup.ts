import { Controller } from "kubeplan/controller"
import { fakeCluster } from "kubeplan/fake"
import { databaseCrd } from "../../examples/database/database.ts"
import { databases } from "../../examples/database/operator.ts"
import { serviceMonitorCrd } from "./serviceMonitorCrd.ts"

/** Stands in for cert-manager's CRD, in tests. */
export const certificateCrd = {
  ...serviceMonitorCrd,
  metadata: { name: "certificates.cert-manager.io" },
  spec: {
    ...serviceMonitorCrd.spec,
    group: "cert-manager.io",
    names: { kind: "Certificate", plural: "certificates" },
    versions: serviceMonitorCrd.spec.versions.map((it) => ({
      ...it,
      subresources: { status: {} },
    })),
  },
}

export const database = (name: string, spec = {}, namespace = "default") => ({
  ...databases.for,
  metadata: { name, namespace },
  spec: { version: 1, ...spec },
})

/** The database operator's CRD, and its derived rights for the user `limited`. */
export async function databaseSetup() {
  const { objects } = await Controller.rbac(databases, {
    cluster: fakeCluster(),
    specs: [{ version: 1, settingsSecret: "settings", backupClaim: "backups" }],
    kinds: [certificateCrd, serviceMonitorCrd],
    leaderElection: { namespace: "default" },
    subject: { kind: "User", name: "limited" },
  })
  return [databaseCrd, ...objects]
}
