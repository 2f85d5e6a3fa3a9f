import * as Effect from "effect/Effect"
import { Cluster, type KubeObject, Plan, Task, Value } from "kubeplan"
import { openEngine } from "../engine.ts"
import { input } from "../input.ts"
import { peakMegabytes } from "../measure.ts"
import { mixedObjects, namespaceOf } from "../workload.ts"

const options = { wait: false }
const applies = (objects: ReadonlyArray<KubeObject>) =>
  objects.map((it) => Task.apply(it.metadata.name, [it], options))
const source = { apiVersion: "v1", kind: "Namespace", name: "default" }

const SHAPES = {
  one: (objects) => [Task.apply("all", objects, options)],
  serial: applies,
  parallel: (objects) => [Plan.parallel("all", applies(objects))],
  toggle: (objects) => objects.map((it) => Task.toggle(it.metadata.name, true, [it], options)),
  custom: (objects) =>
    objects.map((it) => Task.custom(it.metadata.name, (context) => context.apply([it], options))),
  values: (objects) =>
    objects.map((it) =>
      Task.apply(
        it.metadata.name,
        Value.from(source, () => [it]),
        options,
      ),
    ),
} satisfies Record<string, (objects: ReadonlyArray<KubeObject>) => unknown>
export type Shape = keyof typeof SHAPES

const { server, shape, count, round } = input<{ shape: Shape; count: number; round: number }>()
const namespace = `tasks-${shape}-${count}-${round}`
const engine = openEngine(server)
await engine.call(Cluster.use((cluster) => cluster.apply(namespaceOf(namespace))))

async function run() {
  engine.takeRequests()
  const [start, cpu] = [performance.now(), process.cpuUsage()]
  const tasks = SHAPES[shape](mixedObjects(count, namespace))
  const plan = Plan.make("bench", [...tasks, Task.prune("prune")])
  await engine.call(Effect.asVoid(Plan.run(plan, { set: "bench", namespace })))
  const { user, system } = process.cpuUsage(cpu)
  const requests = engine.takeRequests()
  return {
    ms: performance.now() - start,
    cpuMs: (user + system) / 1000,
    requests: requests.length,
    recordWrites: requests.filter((it) => it.method !== "GET" && it.path.includes("kubeplan-set"))
      .length,
  }
}

const result = {
  first: await run(),
  unchanged: await run(),
  peakMegabytes: peakMegabytes(),
}
export type TasksResult = typeof result
console.log(JSON.stringify(result))
await engine.close()
