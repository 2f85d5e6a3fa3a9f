// With `skipLibCheck`, an import that a declaration cannot resolve is `any`, and no error. The
// expected errors below show that the types have arrived.
import { Controller, Crd } from "kubeplan/controller"
import { fakeCluster } from "kubeplan/fake"
import { createEngine, Plan, Task, UnknownKind } from "kubeplan/promise"
import { z } from "zod"

const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "shop" } }
const crd = Crd.fromSchema({ group: "a.com", kind: "Site", spec: z.object({ title: z.string() }) })

export const mistakes = (error: UnknownKind) => [
  // @ts-expect-error The switch is a boolean.
  Task.toggle("metrics", "off", [settings]),
  // @ts-expect-error The class comes from Effect, and has its fields only if Effect's types load.
  error.servedVersions.toFixed(),
  // @ts-expect-error The spec has no such field.
  Controller.make({ name: "sites", for: crd, plan: ({ spec }) => Plan.make(spec.name, []) }),
]

async function main() {
  const engine = createEngine({ cluster: fakeCluster() })
  const { changes } = await engine.run(Plan.make("deploy", [Task.apply("settings", [settings])]))
  console.log(changes[0].action)
  await engine.close()
}

void main()
