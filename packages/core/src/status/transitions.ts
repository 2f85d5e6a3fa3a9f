import { messageOf, persistenceOf, tagOf } from "../errors/classify.ts"
import { numberAt } from "../object/json.ts"
import { pathOf, type PlacedTask } from "../plan/model.ts"
import { millisecondsOf } from "../runtime/duration.ts"
import type { AnyTask } from "../task/model.ts"
import { planStateOf } from "./fold.ts"
import { type PlanStatus, STATUS_FORMAT, type TaskProgress, type TaskStatus } from "./model.ts"

const FIRST_BACKOFF_MS = 200
const MAX_BACKOFF_MS = { transient: 30_000, blocked: 10_000 } as const
const MAX_MESSAGE_LENGTH = 1500

const onceKeyOf = ({ options: { once } }: AnyTask): string | undefined =>
  once === undefined || once === false ? undefined : String(once)

/** Drops `undefined`, so that a status equals its own round trip through JSON. */
const defined = <A extends object>(fields: { [K in keyof A]: A[K] | undefined }): A =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as A

const clipped = (message: string): string =>
  message.length > MAX_MESSAGE_LENGTH
    ? `${message.slice(0, MAX_MESSAGE_LENGTH).replace(/[\uD800-\uDBFF]$/, "")}…`
    : message

const pending = ({ task, groups }: PlacedTask): TaskStatus =>
  defined<TaskStatus>({
    name: task.name,
    groups: groups.length > 0 ? groups : undefined,
    state: "Pending",
    once: onceKeyOf(task),
  })

const progressOf = ({ applied, jobs, deleting }: TaskProgress): TaskProgress =>
  defined<TaskProgress>({
    applied,
    jobs: jobs?.length ? jobs : undefined,
    deleting: deleting?.length ? deleting : undefined,
  })

/** Each task's status at the start of a pass. Only run-once tasks outlive a revision. */
export function resumed(
  tasks: ReadonlyArray<PlacedTask>,
  previous: PlanStatus | undefined,
  options: { readonly startOver: boolean; readonly retryFailed: boolean },
): Map<string, TaskStatus> {
  const saved = new Map(previous?.tasks.map((task) => [pathOf(task.groups, task.name), task]))
  const resume = (placed: PlacedTask): TaskStatus => {
    const fresh = pending(placed)
    const status = saved.get(placed.path)
    if (!status) return fresh
    if (status.state === "Failed" && (options.startOver || options.retryFailed)) {
      return { ...fresh, ...(options.startOver ? {} : progressOf({ jobs: completeJobs(status) })) }
    }
    if (!options.startOver) return status
    if (fresh.once === undefined || fresh.once !== status.once) return fresh
    return status.state === "Done" ? status : { ...fresh, ...progressOf(status) }
  }
  return new Map(tasks.map((placed) => [placed.path, resume(placed)]))
}

const completeJobs = ({ jobs = [] }: TaskProgress): NonNullable<TaskProgress["jobs"]> =>
  jobs.filter((job) => job.complete)

export interface Attempt {
  readonly placed: PlacedTask
  readonly before: TaskStatus
  readonly progress: TaskProgress
  readonly now: number
}

function deadlineOf({ placed, before, now }: Attempt): number | undefined {
  const { timeout } = placed.task.options
  const limit = timeout === undefined ? undefined : millisecondsOf(timeout)
  if (limit === undefined || limit === Infinity) return undefined
  return before.deadline ?? now + limit
}

export const isOverdue = (attempt: Attempt): boolean =>
  attempt.now >= (deadlineOf(attempt) ?? Infinity)

export const afterDone = ({ placed, progress }: Attempt): TaskStatus => ({
  ...pending(placed),
  state: "Done",
  ...progressOf({ jobs: completeJobs(progress) }),
})

const unfinished = (attempt: Attempt, state: TaskStatus["state"], message: string): TaskStatus =>
  defined<TaskStatus>({
    ...pending(attempt.placed),
    state,
    message: clipped(message),
    deadline: deadlineOf(attempt),
    ...progressOf(attempt.progress),
  })

export const afterWaiting = (attempt: Attempt, reason: string): TaskStatus =>
  unfinished(attempt, "Waiting", reason)

export function afterError(
  attempt: Attempt,
  error: unknown,
  redact: (message: string) => string,
): TaskStatus {
  const persistence = persistenceOf(error)
  const failed = { ...unfinished(attempt, "Failed", redact(messageOf(error))), error: tagOf(error) }
  if (persistence === "permanent" || isOverdue(attempt)) return failed
  const attempts = (attempt.before.attempts ?? 0) + 1
  const backoff = Math.min(FIRST_BACKOFF_MS * 2 ** (attempts - 1), MAX_BACKOFF_MS[persistence])
  const delay = Math.ceil(Math.max(backoff, numberAt(error, "retryAfterMs") ?? 0))
  const retryAt = Math.min(attempt.now + delay, failed.deadline ?? Infinity)
  return { ...failed, state: "Retrying", attempts, retryAt }
}

export function planStatus(
  fields: Pick<PlanStatus, "plan" | "revision" | "tasks"> & { readonly announced: boolean },
  previous: PlanStatus | undefined,
  now: number,
): PlanStatus {
  const { plan, revision, tasks, announced } = fields
  const state = planStateOf(tasks)
  const since = { ...(previous?.since ?? { Running: now, Complete: now, Failed: now }) }
  if (previous && previous.state !== state) since[previous.state] = since[state] = now
  const status = { format: STATUS_FORMAT, plan, revision, state, since, tasks } as const
  return announced ? { ...status, announced } : status
}
