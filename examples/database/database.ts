import { Crd } from "kubeplan/controller"
import { z } from "zod"

const objectName = z.string().regex(/^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/)

export const databaseCrd = Crd.fromSchema({
  group: "example.com",
  kind: "Database",
  spec: z.object({
    version: z.int().min(1).max(999).describe("The data is migrated once for each."),
    standbys: z.int().min(0).max(5).default(1),
    settingsSecret: objectName.optional().describe("The servers restart when it changes."),
    issuer: objectName.optional().describe("A cert-manager Issuer, which turns on TLS."),
    backupClaim: objectName.optional().describe("A last backup is written to this claim."),
  }),
  status: z.object({ address: z.string().optional() }),
  columns: [
    { name: "Version", jsonPath: ".spec.version" },
    { name: "Address", jsonPath: ".status.address" },
  ],
  rules: [
    {
      // The name becomes that of a Service, and the start of those of StatefulSets and Jobs.
      rule: "self.metadata.name.matches('^[a-z][-a-z0-9]{0,39}$')",
      message: "the name must start with a letter, have no dot, and be at most 40 characters long",
    },
  ],
})

export type Database = Crd.OwnerOf<typeof databaseCrd>
