import { InvalidPlan } from "../../model/errors/engine.ts"

/** The error for a mistake in a task that shows only once the task runs. */
export const invalidTask = (path: string, problem: string): InvalidPlan =>
  new InvalidPlan({ message: `task "${path}": ${problem}` })
