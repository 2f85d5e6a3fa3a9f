import * as Effect from "effect/Effect"
import { InvalidStatus } from "../errors/engine.ts"
import { formatProblem } from "../object/shape.ts"
import { type PlanStatus, STATUS_FORMAT } from "./model.ts"
import { statusSchema } from "./schema.ts"

/** Checks a stored status. `undefined` and `null` mean that there is none yet. */
export function decodeStatus(
  stored: unknown,
): Effect.Effect<PlanStatus | undefined, InvalidStatus> {
  if (stored === undefined || stored === null) return Effect.succeed(undefined)
  const detail = formatProblem(stored, {
    format: STATUS_FORMAT,
    schema: statusSchema,
    name: "status",
  })
  return detail ? Effect.fail(new InvalidStatus({ detail })) : Effect.succeed(stored as PlanStatus)
}
