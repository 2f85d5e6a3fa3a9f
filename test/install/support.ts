import { Effect } from "effect"
import type { Backend, Cluster } from "kubeplan"

export const runOn = <A, E>(backend: Backend, effect: Effect.Effect<A, E, Cluster>) =>
  Effect.runPromise(Effect.provide(effect, backend.layer))

export const failureOn = <A, E>(backend: Backend, effect: Effect.Effect<A, E, Cluster>) =>
  runOn(backend, Effect.flip(effect))
