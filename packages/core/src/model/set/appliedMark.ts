import type { KubeObject } from "../object/KubeObject.ts"
import { APPLIED } from "../object/marks.ts"

/** What the `applied` annotation says. */
export interface AppliedMark {
  readonly hash: string
  /** The path of the task that created the object, if the record may not have listed it by then. */
  readonly task?: string | undefined
}

export const formatAppliedMark = ({ hash, task }: AppliedMark): string =>
  task === undefined ? hash : `${hash} ${task}`

export function appliedMarkOf({ metadata }: KubeObject): AppliedMark | undefined {
  const text = metadata.annotations?.[APPLIED]
  if (text === undefined) return undefined
  const end = text.indexOf(" ")
  return end < 0 ? { hash: text } : { hash: text.slice(0, end), task: text.slice(end + 1) }
}
