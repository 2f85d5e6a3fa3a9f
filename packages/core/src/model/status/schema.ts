import { flag, integer, listOf, type OpenApiSchema, struct, text } from "../object/shape.ts"
import { PLAN_STATES, TASK_STATES } from "./model.ts"

/** The schema of a plan's status, for a field of the host's CRD. */
export const statusSchema: OpenApiSchema = struct(
  {
    format: integer,
    plan: text,
    revision: text,
    state: { ...text, enum: PLAN_STATES },
    since: struct({ Running: integer, Complete: integer, Failed: integer }),
    tasks: listOf(
      struct(
        { name: text, state: { ...text, enum: TASK_STATES } },
        {
          groups: listOf(text),
          message: text,
          error: text,
          once: text,
          deadline: integer,
          attempts: integer,
          retryAt: integer,
          applied: flag,
          jobs: listOf(struct({ object: text, complete: flag })),
          deleting: listOf(struct({ object: text, uid: text })),
        },
      ),
    ),
  },
  { announced: flag },
)

/** The schema of a list of standard conditions. */
export const conditionsSchema: OpenApiSchema = listOf(
  struct(
    {
      type: text,
      status: { ...text, enum: ["True", "False", "Unknown"] },
      reason: text,
      message: text,
      lastTransitionTime: { ...text, format: "date-time" },
    },
    { observedGeneration: integer },
  ),
)
