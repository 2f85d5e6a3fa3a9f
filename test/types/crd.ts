import { toStandardJsonSchema } from "@valibot/to-json-schema"
import { type } from "arktype"
import { Effect, Schema } from "effect"
import type { KubeObject, Manifest, PlanStatus } from "kubeplan"
import * as v from "valibot"
import { expectTypeOf, it } from "vitest"
import { z } from "zod"
import * as Crd from "../../packages/controller/src/schema/Crd.ts"

const names = { group: "example.com", kind: "WebApp" }
const spec = z.object({
  image: z.string(),
  replicas: z.int().default(1),
  note: z.string().optional(),
})
const crd = Crd.fromSchema({ ...names, spec, status: z.object({ url: z.string().optional() }) })
type WebApp = Crd.OwnerOf<typeof crd>

it("a field with a default is always there, in every library", () => {
  expectTypeOf<WebApp["spec"]>().toEqualTypeOf<{
    image: string
    replicas: number
    note?: string | undefined
  }>()

  const valibot = Crd.fromSchema({
    ...names,
    spec: toStandardJsonSchema(v.object({ replicas: v.optional(v.number(), 1) })),
  })
  expectTypeOf<Crd.OwnerOf<typeof valibot>["spec"]>().toEqualTypeOf<{ replicas: number }>()

  const ark = Crd.fromSchema({ ...names, spec: type({ replicas: "number.integer = 1" }) })
  expectTypeOf<Crd.OwnerOf<typeof ark>["spec"]>().toEqualTypeOf<{ replicas: number }>()

  const replicas = Schema.Int.pipe(Schema.withDecodingDefaultKey(Effect.succeed(1)))
  const effect = Crd.fromSchema({
    ...names,
    spec: Schema.toStandardJSONSchemaV1(Schema.Struct({ replicas })),
  })
  expectTypeOf<Crd.OwnerOf<typeof effect>["spec"]>().toEqualTypeOf<{ readonly replicas: number }>()
})

it("the status has our fields and the user's, and any of them may be missing", () => {
  type Status = NonNullable<WebApp["status"]>
  expectTypeOf<Status["url"]>().toEqualTypeOf<string | undefined>()
  expectTypeOf<Status["plan"]>().toEqualTypeOf<PlanStatus | undefined>()
  expectTypeOf<Status["observedGeneration"]>().toEqualTypeOf<number | undefined>()

  const plain = Crd.fromSchema({ ...names, spec })
  expectTypeOf<keyof NonNullable<Crd.OwnerOf<typeof plain>["status"]>>().toEqualTypeOf<
    "plan" | "conditions" | "observedGeneration"
  >()
})

it("the CRD and its objects go wherever an object goes", () => {
  expectTypeOf(crd).toExtend<Manifest>()
  expectTypeOf(crd).toExtend<KubeObject>()
  expectTypeOf<WebApp>().toExtend<KubeObject>()
})

it("a function infers the owner from the CRD", () => {
  const ownerOf = <For>(_crd: For) => expectTypeOf<Crd.OwnerOf<For>>()
  ownerOf(crd).toEqualTypeOf<WebApp>()
  ownerOf({ apiVersion: "example.com/v1", kind: "WebApp" }).toEqualTypeOf<KubeObject>()
  ownerOf({} as KubeObject).toEqualTypeOf<KubeObject>()
})

it("a schema that gives no JSON Schema does not compile", () => {
  // @ts-expect-error Valibot needs toStandardJsonSchema.
  Crd.fromSchema({ ...names, spec: v.object({}) })
  // @ts-expect-error Effect needs Schema.toStandardJSONSchemaV1.
  Crd.fromSchema({ ...names, spec: Schema.Struct({}) })
})
