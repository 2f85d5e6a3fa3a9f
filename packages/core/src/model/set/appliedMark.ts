import { digest } from "../object/digests.ts"
import type { KubeObject } from "../object/KubeObject.ts"
import { APPLIED } from "../object/marks.ts"
import { identityOf, type ObjectRef, refOf } from "../object/ref.ts"

/** What the `applied` annotation says. */
export interface AppliedMark {
  readonly hash: string
  /** The path of the task that created the object, if the record may not have listed it by then. */
  readonly task?: string | undefined
}

const MARK = /^(?<hash>[^. ]*)(?:\.(?<tag>\S*) (?<task>.*))?/s

/** It ties the task to one object, so that a copy of the annotation on another says nothing. */
const tagOf = (ref: ObjectRef): string => digest(identityOf(ref)).slice(0, 8)

export const formatAppliedMark = ({ hash, task }: AppliedMark, ref: ObjectRef): string =>
  task === undefined ? hash : `${hash}.${tagOf(ref)} ${task}`

export function appliedMarkOf(object: KubeObject): AppliedMark | undefined {
  const text = object.metadata.annotations?.[APPLIED]
  if (text === undefined) return undefined
  const { hash = "", tag, task } = MARK.exec(text)?.groups ?? {}
  return tag !== undefined && tag === tagOf(refOf(object)) ? { hash, task } : { hash }
}
