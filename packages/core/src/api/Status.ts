export { toConditions } from "../model/status/conditions.ts"
export { decodeStatus as decode } from "../model/status/decode.ts"
export { statusTree as toTree } from "../model/status/fold.ts"
export { conditionsSchema, statusSchema as schema } from "../model/status/schema.ts"
