import type * as Effect from "effect/Effect"
import {
  type ApplyOptions,
  type Cluster,
  type CustomOptions,
  type DeleteTaskOptions,
  type Manifest,
  type Outcome,
  Task,
  type TaskContext as CoreContext,
  type ToggleOptions,
  type Value,
  type Waiting,
} from "kubeplan"
import type { ComputeTask, CustomTask, WithInput } from "#core"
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

const asEffect =
  <A>(body: (context: never) => Awaitable<A>) =>
  (core: CoreContext & Partial<WithInput<unknown>>): Effect.Effect<A, TaggedError, Cluster> =>
    callBack((calls, signal) => {
      const context: TaskContext & WithInput<unknown> = {
        input: core.input,
        cluster: makeClusterClient(calls),
        signal,
        namespace: core.namespace,
        preview: core.preview,
        apply: (...args) => calls.run(core.apply(...args)),
        delete: (...args) => calls.run(core.delete(...args)),
        toggle: (...args) => calls.run(core.toggle(...args)),
      }
      return body(context as never)
    })

/** A task of your own that gets what a value holds. It runs on every pass, unless it is run-once. */
export function custom<Input>(
  name: string,
  body: (context: TaskContext & WithInput<Input>) => Awaitable<Outcome | void>,
  options: CustomOptions & WithInput<Value<Input>>,
): CustomTask<TaggedError, never>
/**
 * A task of your own. It runs at least once, so it must be idempotent. No result means done.
 * What it throws fails the task, unless the error has `transient: true`: then it is tried again.
 */
export function custom(
  name: string,
  body: (context: TaskContext) => Awaitable<Outcome | void>,
  options?: CustomOptions,
): CustomTask<TaggedError, never>
export function custom(
  name: string,
  body: (context: never) => Awaitable<Outcome | void>,
  options?: CustomOptions,
): CustomTask<TaggedError, never> {
  return Task.custom(name, asEffect(body), options)
}

/** A custom task with an input, that returns JSON or `Task.waiting`. */
export function compute<Input, A>(
  name: string,
  body: (context: TaskContext & WithInput<Input>) => Awaitable<A>,
  options: CustomOptions & WithInput<Value<Input>>,
): ComputeTask<Exclude<A, Waiting>, TaggedError, never>
/** A custom task that returns JSON, or `Task.waiting`. Other tasks read it with `Value.resultOf`. */
export function compute<A>(
  name: string,
  body: (context: TaskContext) => Awaitable<A>,
  options?: CustomOptions,
): ComputeTask<Exclude<A, Waiting>, TaggedError, never>
export function compute(
  name: string,
  body: (context: never) => unknown,
  options?: CustomOptions,
): ComputeTask<unknown, TaggedError, never> {
  return Task.compute(name, asEffect(body), options)
}
