import type { Task as Core } from "kubeplan"
import type { TaggedError } from "../bridge/callBack.ts"

export type Task = Core.Task<TaggedError>

export {
  applyTask as apply,
  deleteTask as delete,
  done,
  generateSecret,
  prune,
  toggle,
  waitFor,
  waiting,
} from "#core"
export { compute, custom } from "./custom.ts"
