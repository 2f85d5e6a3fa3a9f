import type { KubeObject } from "../object/KubeObject.ts"
import { identityOf, refOf } from "../object/ref.ts"
import type { TaskProgress } from "../status/model.ts"

/** What a task keeps while it runs. Its `TaskProgress` is saved whichever way its pass ends. */
export interface Progress {
  applied: boolean
  readonly jobs: Map<string, { readonly complete: boolean }>
  /** The UID that we deleted, by identity. */
  readonly deleting: Map<string, string>
  /** The identities that the task has asked to apply in this pass. */
  readonly wanted: Set<string>
  /** The user has asked for a failed run-once task to be tried again. */
  readonly isRetry: boolean
}

export const resumeProgress = (saved: TaskProgress, { isRetry = false } = {}): Progress => ({
  applied: saved.applied ?? false,
  jobs: new Map(saved.jobs?.map(({ object, complete }) => [object, { complete }])),
  deleting: new Map(saved.deleting?.map(({ object, uid }) => [object, uid])),
  wanted: new Set(),
  isRetry,
})

export const saveProgress = ({ applied, jobs, deleting }: Progress): TaskProgress => ({
  ...(applied ? { applied } : {}),
  jobs: Array.from(jobs, ([object, { complete }]) => ({ object, complete })),
  deleting: Array.from(deleting, ([object, uid]) => ({ object, uid })),
})

/** Notes objects as wanted. Their kinds may be unknown yet, so both scopes count. */
export function noteWanted(
  { wanted }: Progress,
  objects: ReadonlyArray<KubeObject>,
  namespace: string,
): void {
  for (const ref of objects.map(refOf)) {
    wanted.add(identityOf({ namespace, ...ref })).add(identityOf({ ...ref, namespace: undefined }))
  }
}
