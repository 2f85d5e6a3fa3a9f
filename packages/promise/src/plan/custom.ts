import {
  type ApplyOptions,
  type CustomOptions,
  type DeleteTaskOptions,
  type Manifest,
  type Outcome,
  Task,
  type ToggleOptions,
} from "kubeplan"
import type { CustomTask } from "#core"
import { type Awaitable, callBack, type TaggedError } from "../bridge/callBack.ts"
import type { ClusterClient } from "../cluster/ClusterClient.ts"
import { makeClusterClient } from "../cluster/makeClusterClient.ts"

/** What a custom task works with. Its calls stop when the task does. */
export interface TaskContext {
  readonly cluster: ClusterClient
  /** Aborted when the run is stopped, times out, or its engine is closed. */
  readonly signal: AbortSignal
  /** Where objects that name no namespace go. */
  readonly namespace: string
  /** True under `diff`. */
  readonly preview: boolean
  /** One pass of `Task.apply`, in the run's set. Return a `Waiting` outcome to wait for readiness. */
  readonly apply: (objects: ReadonlyArray<Manifest>, options?: ApplyOptions) => Promise<Outcome>
  readonly delete: (
    objects: ReadonlyArray<Manifest>,
    options?: DeleteTaskOptions,
  ) => Promise<Outcome>
  readonly toggle: (
    enabled: boolean,
    objects: ReadonlyArray<Manifest>,
    options?: ToggleOptions,
  ) => Promise<Outcome>
}

/**
 * A task of your own. It runs at least once, so it must be idempotent. No result means done.
 * What it throws fails the task, unless the error has `transient: true`: then it is tried again.
 */
export const custom = (
  name: string,
  body: (context: TaskContext) => Awaitable<Outcome | void>,
  options?: CustomOptions,
): CustomTask<TaggedError, never> =>
  Task.custom(
    name,
    (steps) =>
      callBack((calls, signal) =>
        body({
          cluster: makeClusterClient(calls),
          signal,
          namespace: steps.namespace,
          preview: steps.preview,
          apply: (...args) => calls.run(steps.apply(...args)),
          delete: (...args) => calls.run(steps.delete(...args)),
          toggle: (...args) => calls.run(steps.toggle(...args)),
        }),
      ),
    options,
  )
