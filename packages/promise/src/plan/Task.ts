import { Task as Core } from "kubeplan"
import type { TaggedError } from "../bridge/callBack.ts"

export type Task = Core.Task<TaggedError>

export const { apply, toggle, prune, waitFor, done, waiting } = Core
const deleteObjects = Core.delete
export { deleteObjects as delete }
export { custom } from "./custom.ts"
