import { getSystemErrorMap } from "node:util"
import * as Data from "effect/Data"
import { numberAt } from "#core"

/** The command line cannot be carried out as written. */
export class UsageError extends Data.TaggedError("UsageError")<{ readonly message: string }> {}

/** For a file that an option names. */
export function fileError(file: string, verb: "read" | "written", error: unknown): UsageError {
  const cause = getSystemErrorMap().get(numberAt(error, "errno") ?? 0)?.[1] ?? String(error)
  return new UsageError({ message: `${file} cannot be ${verb}: ${cause}` })
}
