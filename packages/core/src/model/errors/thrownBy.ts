import { messageOf, tagOf } from "./classify.ts"
import { TaskFailed } from "./engine.ts"

/** The failure of a task whose `select`, `map` or readiness rule threw. */
export function thrownBy(
  task: string,
  what: string,
  cause: unknown,
  isSecret: boolean,
): TaskFailed {
  // The function may have transformed a Secret's value, so redaction might not find it in the
  // message.
  return isSecret
    ? new TaskFailed({
        task,
        detail: `${what} threw ${cause instanceof Error ? `a ${cause.constructor.name}` : "something"}, whose message is withheld since it may quote a Secret`,
      })
    : new TaskFailed({ task, detail: `${what} threw ${tagOf(cause)}: ${messageOf(cause)}`, cause })
}
