import * as Effect from "effect/Effect"
import { Cluster } from "kubeplan"
import { fakeCluster } from "kubeplan/fake"
import { BareClient, IN_FLIGHT } from "../BareClient.ts"
import { input } from "../input.ts"
import { median, timed, untilQuiet } from "../measure.ts"
import { mixedObjects, namespaceOf, widgetCrd } from "../workload.ts"

const COUNT = 1000
const WARM_UP = 20
const { server, rounds } = input()

async function applyToFake(): Promise<number> {
  const objects = mixedObjects(COUNT, "default")
  const { layer } = fakeCluster({ crds: [widgetCrd] })
  const applyAll = Cluster.use((cluster) =>
    Effect.forEach(objects, (object) => cluster.apply(object), {
      concurrency: IN_FLIGHT,
      discard: true,
    }),
  )
  return timed(() => Effect.runPromise(Effect.provide(applyAll, layer)))
}

const createFake = (): Promise<number> =>
  timed(() => {
    const firstRequest = Cluster.use((cluster) =>
      cluster.get({ apiVersion: "v1", kind: "Namespace", name: "default" }),
    )
    return Effect.runPromise(Effect.provide(firstRequest, fakeCluster().layer))
  })

await untilQuiet()
const firstCreateMs = await createFake()
const [creations, fakeRounds, realRounds]: [Array<number>, Array<number>, Array<number>] = [
  [],
  [],
  [],
]
for (let count = 0; count < 200; count++) creations.push(await createFake())
for (let round = 0; round < WARM_UP + rounds; round++) fakeRounds.push(await applyToFake())
const bare = new BareClient(server)
for (let round = 0; round < rounds; round++) {
  await bare.apply(namespaceOf(`fake-${round}`))
  await untilQuiet()
  realRounds.push(await timed(() => bare.applyAll(mixedObjects(COUNT, `fake-${round}`))))
}
bare.close()

const perSecond = (samples: ReadonlyArray<number>): number => (COUNT * 1000) / median(samples)
const result = {
  fakePerSecond: perSecond(fakeRounds.slice(WARM_UP)),
  coldPerSecond: perSecond(fakeRounds.slice(0, 1)),
  realPerSecond: perSecond(realRounds),
  createMs: median(creations),
  firstCreateMs,
}
export type FakeResult = typeof result
console.log(JSON.stringify(result))
