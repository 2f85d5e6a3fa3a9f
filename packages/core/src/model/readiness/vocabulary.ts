// The words that controllers commonly use in a status.

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/))

/** Conditions that stand for the whole object where there is no `Ready`. */
export const SUMMARY = setOf("Available Healthy Succeeded Successful Complete Completed Programmed")

/** Conditions that are true once a step on the way has been taken. */
export const POSITIVE = setOf(`
  Accepted Admitted Applied Bound Deployed Established Initialized Installed Provisioned
  Reconciled ReconcileSuccess ResolvedRefs Synced Synchronized Valid
`)

/** Conditions that are true while something is wrong. */
export const NEGATIVE = setOf(`
  Degraded Error Errored Failed Failure Invalid InvalidSpec NotReady ReconcileError Unhealthy
`)

/** Conditions that are true while work goes on. */
export const BUSY = setOf("Creating Installing Pending Progressing Provisioning Updating Upgrading")

/** A condition about one part of the object, such as `DatabaseReady`. */
export const PART = /(?<!Not)(Ready|Healthy|Synced|Synchronized)$/

export const PHASE_FIELDS: ReadonlyArray<string> = ["phase", "state", "status", "health"]

/** Such as `clusterStatus`. A name like `lastBackupStatus` or `desiredState` is not about now. */
export const QUALIFIED_PHASE_FIELD = /^(?!last|previous|desired|target).+(Phase|State|Status)$/

const SETTLED = setOf(`
  accepted active available bound complete completed created deployed established green healthy
  installed ok online provisioned ready reconciled running stable succeeded success successful
  synced valid yellow
`)

const UNSETTLED = setOf(`
  aborted applying building configuring creating degraded deleting deploying error errored failed
  failing failure initialising initializing installing invalid migrating offline pending
  preparing processing progress progressing provisioning reconciling red rejected restarting
  scaling scheduling starting stopping syncing terminating unavailable unhealthy unknown unready
  updating upgrading waiting
`)

/** A longer text is a message, in which a single word proves nothing. */
const MAX_PHASE_LENGTH = 60

/** `CreateFailed`, `CREATE_FAILED` and `create failed` all give "create" and "failed". */
const wordsOf = (phase: string): ReadonlyArray<string> =>
  phase.length > MAX_PHASE_LENGTH
    ? []
    : phase
        .replace(/([a-z])([A-Z])/g, "$1 $2")
        .toLowerCase()
        .split(/[^a-z]+/)

export function isUnsettledPhase(phase: string): boolean {
  const words = wordsOf(phase)
  return words.some((word, index) =>
    words[index - 1] === "not"
      ? SETTLED.has(word)
      : UNSETTLED.has(word) && words[index - 1] !== "no",
  )
}

export const isSettledPhase = (phase: string): boolean =>
  wordsOf(phase).some((word) => SETTLED.has(word))
