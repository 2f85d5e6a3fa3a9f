import * as Effect from "effect/Effect"
import { Status as Core, type PlanStatus } from "kubeplan"

export const { toConditions, toTree, schema, conditionsSchema } = Core

/**
 * Checks a stored status. `undefined` and `null` mean that there is none yet.
 *
 * @throws `InvalidStatus`
 */
export const decode = (stored: unknown): PlanStatus | undefined =>
  Effect.runSync(Core.decode(stored))
