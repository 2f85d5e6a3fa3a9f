export { toConditions } from "./conditions.ts"
export { decodeStatus as decode } from "./decode.ts"
export { statusTree as toTree } from "./fold.ts"
export { conditionsSchema, statusSchema as schema } from "./schema.ts"
