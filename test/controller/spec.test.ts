import { toStandardJsonSchema } from "@valibot/to-json-schema"
import { type } from "arktype"
import { Schema } from "effect"
import * as v from "valibot"
import { expect, it } from "vitest"
import { z } from "zod"
import { Crd } from "kubeplan/controller"
import { app, appCrd, scene } from "./support.ts"

const crdFrom = (spec, options = {}) =>
  Crd.fromSchema({ group: "example.com", kind: "App", spec, ...options })

it.each([
  ["zod", z.object({ ports: z.array(z.number()) })],
  ["Valibot", toStandardJsonSchema(v.object({ ports: v.array(v.number()) }))],
  ["ArkType", type({ ports: "number[]" })],
  [
    "Effect",
    Schema.toStandardJSONSchemaV1(
      Schema.toStandardSchemaV1(Schema.Struct({ ports: Schema.Array(Schema.Finite) })),
    ),
  ],
])("a spec that an older CRD has let in stalls its owner alone: %s", async (_, schema) => {
  const crd = crdFrom(schema)
  const { cluster, start, ready, reaches, names, events, requestsDuring } = scene({
    crd: { ...crd, metadata: { ...crd.metadata, labels: { team: "a" } } },
  })
  cluster.apply(appCrd, { force: true })
  cluster.create(app("shop", { ports: [80, "http"] }))
  cluster.create(app("other", { ports: [80] }))
  await start()
  expect(await reaches("Stalled", "True")).toMatchObject({
    reason: "InvalidSpec",
    message: expect.stringMatching(/^spec\.ports\[1\]: ./),
  })
  await ready("other")
  expect(await requestsDuring("20 minutes")).toEqual([])
  expect([names("ConfigMap"), events("Warning").length]).toEqual([["other"], 1])
  cluster.patch(app(), { spec: { ports: [80] } })
  await ready()
})

it.each([
  ["refuses", (value) => value !== "bad", "spec.value: taken"],
  ["refuses later", async (value) => value !== "bad", "spec.value: taken"],
  ["throws", (value) => value !== "bad" || JSON.parse("{"), "the schema threw: "],
])(
  "a check that the server cannot run %s, and keeps no owner from going",
  async (_, check, text) => {
    const spec = z.object({ value: z.string().refine(check, "taken") })
    const crd = crdFrom(spec, { unenforced: ["spec.value"] })
    const { cluster, start, ready, reaches, gone, names } = scene(
      { crd },
      { objects: [app("shop", { value: "good" })] },
    )
    await start()
    await ready()
    cluster.patch(app(), { spec: { value: "bad" } })
    expect((await reaches("Stalled", "True")).message).toContain(text)
    expect(cluster.list("ConfigMap").map(({ data }) => data.value)).toEqual(["good"])
    cluster.delete(app())
    await gone()
    expect(names("ConfigMap")).toEqual([])
  },
)
