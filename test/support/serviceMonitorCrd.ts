import { crd } from "./objects.ts"

/** Stands in for the Prometheus operator's CRD, in tests. */
export const serviceMonitorCrd = crd("ServiceMonitor", { group: "monitoring.coreos.com" })
