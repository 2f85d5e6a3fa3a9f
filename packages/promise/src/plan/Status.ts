import * as Effect from "effect/Effect"
import { Status as Core, type PlanStatus } from "kubeplan"

export { conditionsSchema, statusSchema as schema, toConditions, toTree } from "#core"

/**
 * Checks a stored status. `undefined` and `null` mean that there is none yet.
 *
 * @throws `InvalidStatus`
 */
export const decode = (stored: unknown): PlanStatus | undefined =>
  Effect.runSync(Core.decode(stored))
