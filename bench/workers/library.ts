import { setTimeout as sleep } from "node:timers/promises"
import { type KubeObject, Plan } from "kubeplan"
import { BareClient } from "../BareClient.ts"
import { type Engine, openEngine, syncPlan } from "../engine.ts"
import { input } from "../input.ts"
import { median, timed, untilQuiet } from "../measure.ts"
import { mixedObjects, namespaceOf } from "../workload.ts"

const { server, rounds } = input()
const bare = new BareClient(server)
const engine = openEngine(server)
const sync = (through: Engine, objects: ReadonlyArray<KubeObject>): Promise<unknown> =>
  through.call(
    Plan.run(syncPlan(objects), { set: "bench", namespace: objects[0]?.metadata.namespace }),
  )

function takeWrites(through: Engine): { readonly objects: number; readonly record: number } {
  const writes = through.takeRequests().filter(({ method }) => method !== "GET")
  const record = writes.filter(({ path }) => path.includes("kubeplan-set")).length
  return { objects: writes.length - record, record }
}

const samples = { bare: [] as Array<number>, ours: [] as Array<number> }
const contenders = {
  bare: (objects: Array<KubeObject>) => bare.applyAll(objects),
  ours: (objects: Array<KubeObject>) => sync(engine, objects),
}
// Round 0 warms both up. They take turns at going first, since the server slows as it fills.
for (let round = 0; round <= rounds; round++) {
  for (const name of round % 2 ? (["bare", "ours"] as const) : (["ours", "bare"] as const)) {
    const objects = mixedObjects(1000, `library-${name}-${round}`)
    await bare.apply(namespaceOf(`library-${name}-${round}`))
    await untilQuiet()
    const elapsed = await timed(() => contenders[name](objects))
    if (round > 0) samples[name].push(elapsed)
  }
}

const objects = mixedObjects(1000, "library-ours-0").map((object, index) =>
  index % 100 === 0 ? { ...object, data: { changed: "yes" } } : object,
)
engine.takeRequests()
await sync(engine, objects)
const changes = takeWrites(engine)

const cached = openEngine(server, { watchCache: true })
await sync(cached, objects)
cached.takeRequests()
await untilQuiet()
const idle = { pass: [] as Array<number>, stringify: [] as Array<number> }
for (let round = 0; round < 40; round++) {
  idle.pass.push(await timed(() => sync(cached, objects)))
  idle.stringify.push(await timed(() => JSON.stringify(objects)))
}
const cachedRequests = cached.takeRequests().length
await bare.apply({ ...(objects[0] as KubeObject), data: { changed: "by someone else" } })
await sleep(500)
await sync(cached, objects)
const repairs = takeWrites(cached)

const result = {
  bareMs: median(samples.bare),
  oursMs: median(samples.ours),
  changes,
  cachedMs: median(idle.pass),
  stringifyMs: median(idle.stringify),
  cachedRequests,
  repairs,
}
export type LibraryResult = typeof result
console.log(JSON.stringify(result))
bare.close()
await Promise.all([engine.close(), cached.close()])
