import { EventEmitter, once } from "node:events"
import { setTimeout as sleep } from "node:timers/promises"
import * as Effect from "effect/Effect"
import { type KubeObject, Plan, Task } from "kubeplan"
import { BareClient } from "../BareClient.ts"
import { openEngine } from "../engine.ts"
import { input } from "../input.ts"
import { median, untilQuiet } from "../measure.ts"
import { namespaceOf } from "../workload.ts"

const TRIALS = 60
const WARM_UP = 20
const SETTLE_MS = 80

const { server } = input()
const [writer, bare] = [new BareClient(server), new BareClient(server)]
const engine = openEngine(server)
const namespace = "next-step"
await writer.apply(namespaceOf(namespace))

const widget = (name: string, status: "True" | "False"): KubeObject => ({
  apiVersion: "bench.example.com/v1",
  kind: "Widget",
  metadata: { name, namespace },
  status: { conditions: [{ type: "Ready", status }] },
})
const next = (name: string): KubeObject => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace },
})

/** When the next step began, and when its object was stored. */
type Moments = { started: number; applied: number }

async function withBareWatch(name: string, onCreated: () => void): Promise<Moments> {
  const created = await bare.apply(widget(name, "False"))
  onCreated()
  await bare.watchUntil(created, (object) => JSON.stringify(object["status"]).includes("True"))
  const started = performance.now()
  await bare.apply(next(name))
  return { started, applied: performance.now() }
}

async function withEngine(name: string, onCreated: () => void): Promise<Moments> {
  const moments = { started: NaN, applied: NaN }
  const mark = (moment: keyof Moments): Task.Task =>
    Task.custom(
      moment,
      Effect.sync(() => void (moments[moment] = performance.now())),
    )
  const tasks = [
    Task.apply("first", [widget(name, "False")]),
    mark("started"),
    Task.apply("second", [next(name)]),
    mark("applied"),
  ]
  await engine.call(
    Plan.run(Plan.make("steps", tasks), { set: name, namespace, onEvent: onCreated }),
  )
  return moments
}

const delays = { bare: [] as Array<Moments>, ours: [] as Array<Moments> }
await untilQuiet()
for (let trial = -WARM_UP; trial < TRIALS; trial++) {
  for (const [who, wait] of [
    ["bare", withBareWatch],
    ["ours", withEngine],
  ] as const) {
    const name = `${who}-${trial + WARM_UP}`
    const events = new EventEmitter()
    const waiting = wait(name, () => events.emit("created"))
    await once(events, "created")
    await sleep(SETTLE_MS)
    const start = performance.now()
    await writer.apply(widget(name, "True"))
    const { started, applied } = await waiting
    if (trial >= 0) delays[who].push({ started: started - start, applied: applied - start })
  }
}

const medians = (all: ReadonlyArray<Moments>): Moments => ({
  started: median(all.map(({ started }) => started)),
  applied: median(all.map(({ applied }) => applied)),
})
const result = { bare: medians(delays.bare), ours: medians(delays.ours) }
export type NextStepResult = typeof result
console.log(JSON.stringify(result))
for (const client of [writer, bare]) client.close()
await engine.close()
