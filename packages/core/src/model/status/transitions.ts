import { messageOf, persistenceOf, tagOf } from "../errors/classify.ts"
import { numberAt, valueAt } from "../object/json.ts"
import { millisecondsOf } from "../runtime/duration.ts"
import { pathOf, type Placed } from "../task/model.ts"
import type { TaskOptions } from "../task/options.ts"
import { planStateOf } from "./fold.ts"
import { type PlanStatus, STATUS_FORMAT, type TaskProgress, type TaskStatus } from "./model.ts"

const FIRST_BACKOFF_MS = 200
const MAX_BACKOFF_MS = { transient: 30_000, blocked: 10_000 } as const
const MAX_MESSAGE_LENGTH = 1500

/** The key under which a run-once task counts as done. Other tasks have none. */
export const onceKeyOf = ({ once }: Pick<TaskOptions, "once">): string | undefined =>
  once === undefined || once === false ? undefined : String(once)

/** Drops `undefined`, so that a status equals its own round trip through JSON. */
const defined = <A extends object>(fields: { [K in keyof A]: A[K] | undefined }): A =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as A

const clipped = (message: string): string =>
  message.length > MAX_MESSAGE_LENGTH
    ? `${message.slice(0, MAX_MESSAGE_LENGTH).replace(/[\uD800-\uDBFF]$/, "")}…`
    : message

const pending = ({ task, groups }: Placed): TaskStatus =>
  defined<TaskStatus>({
    name: task.name,
    groups: groups.length > 0 ? groups : undefined,
    state: "Pending",
    once: onceKeyOf(task.options),
  })

const progressOf = ({ applied, jobs, deleting }: TaskProgress): TaskProgress =>
  defined<TaskProgress>({
    applied,
    jobs: jobs?.length ? jobs : undefined,
    deleting: deleting?.length ? deleting : undefined,
  })

/** Each task's status at the start of a pass. Only run-once tasks outlive a revision. */
export function resumed(
  tasks: ReadonlyArray<Placed>,
  previous: PlanStatus | undefined,
  options: { readonly startOver: boolean; readonly retryFailed: boolean },
): Map<string, TaskStatus> {
  const saved = new Map(previous?.tasks.map((task) => [pathOf(task.groups, task.name), task]))
  const resume = (placed: Placed): TaskStatus => {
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

/**
 * The status of a task that a repair has to check again. It is not done until then, so that a
 * repair which stops early does not report unchecked tasks as done.
 */
export function reopened(placed: Placed, status: TaskStatus): TaskStatus {
  if (status.state === "Retrying") return status
  if (status.state === "Waiting") return defined<TaskStatus>({ ...status, applied: undefined })
  const { deadline } = status
  return defined<TaskStatus>({
    ...pending(placed),
    deadline,
    ...progressOf(status),
    applied: undefined,
  })
}

export const finishedBefore = (placed: Placed): TaskStatus => ({
  ...pending(placed),
  state: "Done",
})

/** Caps the retry time and the deadline, since they may come from a clock that is ahead of ours. */
export function withinLimits({ task }: Placed, status: TaskStatus, now: number): TaskStatus {
  const { retryAt = now, deadline = now, attempts = 1 } = status
  const { timeout } = task.options
  const latest = now + (millisecondsOf(timeout) ?? Infinity)
  return {
    ...status,
    ...(retryAt > now + MAX_BACKOFF_MS.transient && {
      retryAt: now + backoffOf(attempts, "transient"),
    }),
    ...(deadline > latest && { deadline: latest }),
  }
}

const backoffOf = (attempts: number, persistence: keyof typeof MAX_BACKOFF_MS): number =>
  Math.min(FIRST_BACKOFF_MS * 2 ** (attempts - 1), MAX_BACKOFF_MS[persistence])

/**
 * A failure that repeats keeps its first message. Servers vary their wording, and a status that
 * changed on every pass would trigger passes for ever.
 */
export function withSettledMessage(
  status: TaskStatus,
  before: TaskStatus | undefined,
  error: unknown,
): TaskStatus {
  const subjectOf = ({ message = "" }: TaskStatus): string | undefined =>
    valueAt(error, "subject") === undefined ? "" : message.split(": ", 1)[0]
  const repeats =
    status.state === "Failed" &&
    before?.state === "Failed" &&
    before.error === status.error &&
    subjectOf(before) === subjectOf(status)
  return repeats && before.message !== undefined ? { ...status, message: before.message } : status
}

const completeJobs = ({ jobs = [] }: TaskProgress): NonNullable<TaskProgress["jobs"]> =>
  jobs.filter((job) => job.complete)

export interface Attempt {
  readonly placed: Placed
  readonly before: TaskStatus
  readonly progress: TaskProgress
  readonly now: number
}

function deadlineOf({ placed, before, now }: Attempt): number | undefined {
  const { timeout } = placed.task.options
  const limit = millisecondsOf(timeout)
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
  const asked = Math.min(numberAt(error, "retryAfterMs") ?? 0, MAX_BACKOFF_MS.transient)
  const delay = Math.ceil(Math.max(backoffOf(attempts, persistence), asked))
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
