import * as Effect from "effect/Effect"
import { Cluster, type KubeObject, Plan } from "kubeplan"
import { openEngine, syncPlan } from "../engine.ts"
import { input } from "../input.ts"
import { median, peakMegabytes, timed, untilQuiet } from "../measure.ts"
import { mixedObjects, namespaceOf } from "../workload.ts"

const OWNERS_AT_ONCE = 16

const {
  server,
  rounds,
  owners: ownerCount,
  objects: objectCount,
} = input<{ owners: number; objects: number }>()
const namespace = `scale-${ownerCount}-${objectCount}`
const engine = openEngine(server, { watchCache: ownerCount > 1 })
const apply = (object: KubeObject): Effect.Effect<KubeObject, unknown, Cluster> =>
  Cluster.use((cluster) => Effect.map(cluster.apply(object), (result) => result.object))

await engine.call(apply(namespaceOf(namespace)))
const names = Array.from({ length: ownerCount }, (_, index) => `owner-${index}`)
const owners = await engine.call(
  Effect.forEach(
    names,
    (name) => apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace } }),
    {
      concurrency: OWNERS_AT_ONCE,
    },
  ),
)
const syncAll = (): Promise<void> =>
  engine.call(
    Effect.forEach(
      owners,
      (owner) =>
        Plan.run(syncPlan(mixedObjects(objectCount, namespace, owner.metadata.name)), { owner }),
      { concurrency: OWNERS_AT_ONCE, discard: true },
    ),
  )

await untilQuiet()
const firstMs = await timed(syncAll)
const unchanged: Array<number> = []
for (let round = 0; round < rounds; round++) {
  await untilQuiet()
  engine.takeRequests()
  unchanged.push(await timed(syncAll))
}
const result = {
  firstMs,
  unchangedMs: median(unchanged),
  unchangedRequests: engine.takeRequests().length,
  watches: engine.watchesOpened(),
  peakMegabytes: peakMegabytes(),
}
export type ScaleResult = typeof result
console.log(JSON.stringify(result))
await engine.close()
