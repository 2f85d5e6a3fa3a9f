import { redact } from "../secret/redact.ts"
import { secretValues } from "../secret/values.ts"
import { namedBy } from "../task/model.ts"
import type { Session } from "./Session.ts"

/** Shorter values, such as "admin" or "true", are also ordinary words in names and messages. */
const MIN_REDACTED_LENGTH = 8

/** A custom task or an admission webhook may quote what it was given. */
export function withoutSecrets({ tasks, secrets }: Session, message: string): string {
  const values = [...tasks.flatMap(({ task }) => namedBy(task)).flatMap(secretValues), ...secrets]
  return redact(
    message,
    values.filter((value) => value.length >= MIN_REDACTED_LENGTH),
  )
}
