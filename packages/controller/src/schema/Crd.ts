export { fromSchema } from "./fromSchema.ts"
export { InvalidSchema, type SchemaProblem } from "./InvalidSchema.ts"
export type {
  Definition,
  FromSchemaOptions,
  Owner,
  OwnerCondition,
  OwnerOf,
  OwnerStatus,
  PrinterColumn,
  StandardJsonSchema,
} from "./model.ts"
