import { Controller } from "kubeplan/controller"
import type { KubeObject } from "kubeplan/promise"
import { databaseCrd } from "./database.ts"
import { service } from "./objects.ts"
import { deploy, lastBackup } from "./plan.ts"

export const databases = Controller.make({
  name: "database-operator",
  for: databaseCrd,
  plan: deploy,
  finalize: lastBackup,
  status: async (db, { cluster }) => {
    const live = await cluster.get<KubeObject & { spec: { clusterIP: string } }>(service(db))
    // A Service of that name may be someone else's.
    const isOurs = live?.metadata.ownerReferences?.some(({ uid }) => uid === db.metadata.uid)
    return { address: isOurs ? live?.spec.clusterIP : undefined }
  },
})
