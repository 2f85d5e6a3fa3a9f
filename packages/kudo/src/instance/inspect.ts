import * as Effect from "effect/Effect"
import type { Cluster, PlanStatus } from "kubeplan"
import { InstanceStore, type StoreError } from "./InstanceStore.ts"
import type { Occasion } from "./record.ts"

export interface InstanceReport {
  readonly operator: string
  readonly operatorVersion: string
  readonly appVersion: string | undefined
  /** The names of the stored parameters. Their values stay in the Secret. */
  readonly parameters: ReadonlyArray<string>
  readonly parent: string | undefined
  readonly children: ReadonlyArray<string>
  /** The plan that ran last, and why. */
  readonly plan: string
  readonly occasion: Occasion
  /** Absent until the plan's first pass has ended. */
  readonly status: PlanStatus | undefined
}

export interface InspectOptions {
  readonly instance: string
  readonly namespace?: string | undefined
}

/** `undefined` if there is no such instance. */
export const inspectInstance = (
  options: InspectOptions,
): Effect.Effect<InstanceReport | undefined, StoreError, Cluster> =>
  Effect.map(InstanceStore.open(options), ({ record }) => {
    if (record === undefined) return undefined
    const { operator, operatorVersion, appVersion, parent, children } = record
    const { plan, occasion, status } = record.run
    const parameters = record.parameters.map(({ name }) => name)
    return {
      operator,
      operatorVersion,
      appVersion,
      parameters,
      parent,
      children,
      plan,
      occasion,
      status,
    }
  })
