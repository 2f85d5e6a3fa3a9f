import { Controller } from "kubeplan/controller"
import { fakeCluster } from "kubeplan/fake"
import { webApps } from "../../examples/operator/operator.ts"
import { webAppCrd } from "../../examples/operator/webApp.ts"
import { serviceMonitorCrd } from "./serviceMonitorCrd.ts"

export const WEB_APP = webApps.for

export const account = { name: "webapp-operator", namespace: "webapp-system" }

/** What a cluster needs before the example operator can start: its CRD, its account and its derived rights. */
export async function webAppSetup({ elects = false } = {}) {
  const { objects } = await Controller.rbac(webApps, {
    cluster: fakeCluster(),
    specs: [{ image: "shop:1" }],
    kinds: [serviceMonitorCrd],
    leaderElection: elects && { namespace: account.namespace },
    subject: { kind: "ServiceAccount", ...account },
  })
  return [
    webAppCrd,
    { apiVersion: "v1", kind: "Namespace", metadata: { name: account.namespace } },
    { apiVersion: "v1", kind: "ServiceAccount", metadata: account },
    ...objects,
  ]
}
