// A plan on the fake and on the cluster of KUBECONFIG, then a watch and an exec there. It has no
// top-level await, which a CommonJS bundle cannot hold.
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task } from "kubeplan/promise"

const name = process.argv[2]
const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name } }
const monitor = { apiVersion: "example.com/v1", kind: "Monitor", metadata: { name } }
const plan = Plan.make("deploy", [
  Task.apply("settings", [settings]),
  Task.toggle("metrics", false, [monitor]),
])

async function show(label, options, use) {
  const engine = createEngine(options)
  console.log(`${label}: ${await use(engine).catch((error) => error.message)}`)
  await engine.close()
}

const run = async (engine) =>
  (await engine.run(plan, { timeout: "30s" })).changes.map(({ action }) => action)

async function watch({ cluster }) {
  for await (const event of cluster.watch({ apiVersion: "v1", kind: "ConfigMap" })) {
    if (event.type !== "Synced") return event.type
    await cluster.delete(settings)
  }
}

async function exec({ cluster }) {
  const request = { namespace: "default", pod: "shell", container: "main", command: ["hello"] }
  return new TextDecoder().decode((await cluster.exec(request)).stdout)
}

async function main() {
  await show("fake", { cluster: fakeCluster() }, run)
  await show("real", {}, run)
  await show("watch", {}, watch)
  await show("exec", {}, exec)
}

void main()
