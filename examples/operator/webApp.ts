import { Crd } from "kubeplan/controller"
import { z } from "zod"

export const webAppCrd = Crd.fromSchema({
  group: "example.com",
  kind: "WebApp",
  spec: z.object({
    image: z.string().min(1),
    schemaVersion: z.int().min(1).default(1).describe("The database is migrated once for each."),
    metrics: z.boolean().default(false),
  }),
  columns: [{ name: "Image", jsonPath: ".spec.image" }],
})

export type WebApp = Crd.OwnerOf<typeof webAppCrd>
