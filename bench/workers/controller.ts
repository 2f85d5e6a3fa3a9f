// Runs a controller until it has been idle for a while.
import { setTimeout as sleep } from "node:timers/promises"
import { Controller } from "kubeplan/controller"
import { countedCluster, syncPlan } from "../engine.ts"
import { input } from "../input.ts"
import { peakMegabytes } from "../measure.ts"
import { appCrd, OBJECTS_PER_OWNER, workload } from "../owners.ts"
import { mixedObjects } from "../workload.ts"

const { server, namespace, idleMs, makesReplicaSet } = input<{
  namespace: string
  idleMs: number
  makesReplicaSet?: boolean
}>()
const apps = Controller.make({
  name: "bench",
  for: appCrd,
  plan: ({ metadata: { name } }) =>
    syncPlan([
      ...mixedObjects(OBJECTS_PER_OWNER - (makesReplicaSet ? 1 : 0), namespace, name),
      ...(makesReplicaSet ? [workload("ReplicaSet", name, namespace)] : []),
    ]),
})

const cluster = countedCluster(server)
const start = performance.now()
const running = await Controller.start(apps, { cluster, namespaces: [namespace] })
const counts = { writes: 0, gets: 0, lists: 0 }
const collection = /\/namespaces\/[^/]+\/[^/]+$/
let lastBusy = performance.now()
let lastRequest = lastBusy
// Any request starts the wait anew, so a controller that polls would never end.
while (performance.now() - lastBusy < idleMs) {
  await sleep(20)
  for (const { method, path } of cluster.takeRequests()) {
    lastBusy = lastRequest = performance.now()
    // Discovery and the check of rights are the same for any number of owners.
    if (!path.includes("/namespaces/")) continue
    counts[method !== "GET" ? "writes" : collection.test(path) ? "lists" : "gets"]++
  }
  if (running.health().controllers.some(({ queued, active }) => queued + active > 0))
    lastBusy = performance.now()
}

const result = {
  ...counts,
  lastRequestMs: lastRequest - start,
  idleAfterMs: lastBusy - start,
  peakMegabytes: peakMegabytes(),
}
export type ControllerResult = typeof result
console.log(JSON.stringify(result))
await running.close()
