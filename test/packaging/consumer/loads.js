// Prints every module that the entries in the arguments load, also while a plan runs on a fake.
import { readFileSync, writeFileSync } from "node:fs"
import { register } from "node:module"

const log = `loads-${process.pid}.log`
writeFileSync(log, "")
register("./loadsHook.js", import.meta.url, { data: log })

const modules = await Promise.all(process.argv.slice(2).map((name) => import(name)))
const { createEngine, Plan, Task, fakeCluster } = Object.assign({}, ...modules)
if (createEngine) {
  const engine = createEngine({ cluster: fakeCluster() })
  const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "shop" } }
  await engine.run(Plan.make("deploy", [Task.apply("settings", [settings])]))
  await engine.close()
}
process.stdout.write(readFileSync(log, "utf8"))
