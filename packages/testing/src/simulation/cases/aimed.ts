// Disturbances that are aimed at what a calm run of the same history did.
import type { At, Caches, Case, CatchUp, Disturbance, History, Moment } from "./Case.ts"
import type { StepOutline, Write } from "./outline.ts"

/**
 * The families of aimed cases. When there is no time for all, each gets this share of the effort.
 * They start in this order, which decides what a large controller meets at all.
 */
export const SHARES = {
  crashAfterWrite: 4,
  failedRequest: 4,
  rewindToDelete: 7,
  missedEvents: 2,
  stepAfterWrite: 5,
  stepBeforeWrite: 2,
  rewindElsewhere: 1,
  lostReply: 2,
  longCrash: 2,
  overtaken: 1,
  twoReplicas: 1,
} as const

export type Family = keyof typeof SHARES

export interface Aimed {
  readonly family: Family
  readonly case: Case
  /** Labels for what it disturbs. A case with a new target goes before one without. */
  readonly targets: ReadonlyArray<string>
  /** Among equally new cases, those of different groups take turns. */
  readonly group: string
  /** How many turns its group gets, relative to a group of weight 1. */
  readonly weight: number
  /** Each of its disturbances is a case of its own. They share a run only to save time. */
  readonly isPooled: boolean
}

type Aim = (
  family: Family,
  targets: ReadonlyArray<string>,
  disturbances: ReadonlyArray<Disturbance>,
  more?: Partial<Pick<Aimed, "group" | "weight" | "isPooled">> & { readonly lastStep?: number },
) => void

/** A Pod takes a second to stop, so a step that comes this late finds it half way. */
const MID_WAY_MS = 500
/**
 * The weight of the cases most likely to find a bug: those that disturb every step, or a step that
 * the next one undoes.
 */
const HIGH_WEIGHT = 4
/** Each failed request repeats the pass up to there, so a longer row would cost more than it saves. */
const MOST_ERRORS_IN_A_ROW = 10

const sortOf = ({ step, writes }: StepOutline): string =>
  `${step.do}: ${[...new Set(writes.map(({ type, kind }) => `${type} ${kind}`))].join()}`

/**
 * The harm of a crash may show only in the next step, so this target names the write and that step.
 */
const withNextStep = ({ sort }: Write, next: StepOutline | undefined): string =>
  `${sort}, then ${next && sortOf(next)}`

/** One run is disturbed at every change, or at a row of reads, so that even a large controller is covered. */
function pooled(outline: ReadonlyArray<StepOutline>, aim: Aim): void {
  const changes = outline.flatMap(({ writes }, step) =>
    writes.map((write, index) => ({ write, moment: { step, at: `change ${index + 1}` } as const })),
  )
  const sorts = changes.map(({ write }) => write.sort)
  const beforeNext = changes.map(({ write, moment }) =>
    withNextStep(write, outline[moment.step + 1]),
  )
  const each = (family: Family, targets: string[], make: (at: Moment) => Disturbance): void =>
    aim(
      family,
      targets,
      changes.map(({ moment }) => make(moment)),
      { isPooled: true },
    )
  each("crashAfterWrite", [...sorts, ...beforeNext], (moment) => ({ ...moment, is: "crash" }))
  each("lostReply", sorts, (moment) => ({ ...moment, is: "lostReply" }))
  if (outline.some(({ takesTime }) => takesTime))
    each("longCrash", sorts, (moment) => ({ ...moment, is: "crash", steps: 0 }))

  // Only reads fail here. Otherwise the wrong write that a failed read leads to would fail too.
  const most = Math.max(...outline.map(({ newReads }) => newReads.length))
  const rows = Math.ceil(most / MOST_ERRORS_IN_A_ROW)
  for (let turn = 0; turn < rows; turn++) {
    const targeted = outline.flatMap((it, step) => {
      // Steps send much the same requests, so each takes another row.
      const from = ((turn + step) % rows) * MOST_ERRORS_IN_A_ROW
      return it.newReads.slice(from, from + MOST_ERRORS_IN_A_ROW).map((request, index) => ({
        target: `${it.step.do}, ${request}`,
        error: { step, at: `new read ${from + index + 1}`, is: "error" } as const,
      }))
    })
    const [targets, errors] = [targeted.map((it) => it.target), targeted.map((it) => it.error)]
    aim("failedRequest", targets, errors, { isPooled: true })
  }
}

/** A run is judged after every step, so one run can be disturbed once in each. */
function inEveryStep(outline: ReadonlyArray<StepOutline>, aim: Aim): void {
  const longest = Math.max(...outline.map(({ writes }) => writes.length))
  for (let index = 0; index < longest; index++) {
    const targeted = outline.flatMap(({ writes }, step) =>
      writes.slice(index, index + 1).map((write) => ({ write, moment: { step, at: write.at } })),
    )
    const sorts = targeted.map(({ write }) => write.sort)
    const beforeNext = targeted.map(({ write, moment }) =>
      withNextStep(write, outline[moment.step + 1]),
    )
    const each = (
      family: Family,
      make: (moment: Moment) => Disturbance,
      more: string[] = [],
    ): void =>
      aim(
        family,
        [...sorts, ...more],
        targeted.map(({ moment }) => make(moment)),
      )
    each("crashAfterWrite", (moment) => ({ ...moment, is: "crash" }), beforeNext)
    each("lostReply", (moment) => ({ ...moment, is: "lostReply" }))
    each("failedRequest", (moment) => ({ ...moment, is: "error" }))
    if (outline.some(({ takesTime }) => takesTime))
      each("longCrash", (moment) => ({ ...moment, is: "crash", steps: 0 }))
  }
  const sorts = outline.map(sortOf)
  const lags: ReadonlyArray<readonly [Caches, CatchUp]> = [
    ["others", "byList"],
    ["others", "slowly"],
    ["owners", "atOnce"],
  ]
  for (const [caches, catchUp] of lags) {
    // The owners' cache falls behind only at the first write. Otherwise the controller would not
    // hear of the step, and would do nothing.
    const at = caches === "owners" ? "write 1" : "start"
    const all = outline.map(
      (_, step) => ({ step, at, is: "lag", steps: 0, caches, catchUp }) as const,
    )
    aim(
      "missedEvents",
      sorts.map((it) => `${it} ${caches} ${catchUp}`),
      all,
    )
  }
  aim(
    "twoReplicas",
    sorts,
    outline.map((_, step) => ({ step, at: "start", is: "replicas", steps: 0 })),
  )
}

/** Cases in which the next step comes too early, or the controller never sees this one. */
function acrossSteps(outline: ReadonlyArray<StepOutline>, aim: Aim): void {
  for (const [step, current] of outline.entries()) {
    const next = outline[step + 1]
    if (!next || "crd" in current.step || "crd" in next.step) continue
    const group = `${current.step.do} ${current.removes}, ${next.step.do}`
    // Work that is half done shows when the next step asks for the opposite.
    const isUndone = current.removes ? next.created.size > 0 : next.removes
    const weight = isUndone ? (current.step.do === "delete" ? HIGH_WEIGHT / 2 : HIGH_WEIGHT) : 1
    const then = `then ${sortOf(next)}`
    const one = (family: Family, target: string, disturbance: Disturbance, steps = 1): void =>
      aim(family, [`${target} ${then}`], [disturbance], {
        lastStep: step + steps,
        group,
        weight,
      })
    const [start, both] = [{ step, at: "start" } as const, sortOf(current)]
    one("longCrash", both, { ...start, is: "crash", steps: 1 })
    one("missedEvents", both, { ...start, is: "lag", steps: 1, caches: "all", catchUp: "byList" })
    for (const caches of ["owners", "others"] as const)
      one("missedEvents", `${both} ${caches}`, {
        ...start,
        is: "lag",
        steps: 1,
        caches,
        catchUp: "slowly",
      })
    for (const { at, sort } of current.writes) {
      one("stepAfterWrite", sort, { step, at, is: "hurry", delay: 0 })
      one("stepBeforeWrite", sort, { step, at, is: "hurry", delay: "before" })
      one("longCrash", `${sort} and down`, { step, at, is: "crash", steps: 1 })
      for (const steps of outline[step + 2] ? [1, 2] : [1])
        one("overtaken", `${sort} by ${steps}`, { step, at, is: "slow", steps, rival: true }, steps)
    }
    if (current.takesTime)
      one("stepAfterWrite", `${both} later`, { ...start, is: "hurry", delay: MID_WAY_MS })
    one("stepAfterWrite", both, { ...start, is: "hurry", delay: 0 })
  }
}

/** Cases in which a second replica does a step's work while the first one's write is on its way. */
function races(outline: ReadonlyArray<StepOutline>, aim: Aim): void {
  for (const [step, { writes }] of outline.entries()) {
    for (const { at, sort, type } of writes) {
      const held = { step, at, is: "slow", steps: 0, rival: true } as const
      // Before a creation, both replicas have found the object missing.
      const weight = type === "created" ? 2 * HIGH_WEIGHT : 1
      aim("overtaken", [sort], [held], { lastStep: step, group: `alone ${type}`, weight })
      if (type !== "created") continue
      // The rival repeats the write and is held at its next one, so the loser goes on first.
      const next = { ...held, at: writeAfter(at, 2), rival: false }
      aim("twoReplicas", [`${sort} lost`], [held, next], { lastStep: step, group: "loser" })
    }
  }
}

const writeAfter = (at: At, distance: number): At =>
  `write ${Number(at.split(" ").at(-1)) + distance}`

const STALE: ReadonlyArray<Caches> = ["all", "owners", "others"]

const rewindTarget = (sort: string, caches: Caches, distance: number, later: StepOutline): string =>
  `${sort} ${caches} after ${distance} ${later.step.do}`

/** After each step, the caches go back to the one before. Catching up shows them every state since. */
function pooledRewinds(outline: ReadonlyArray<StepOutline>, aim: Aim): void {
  if (outline.some((it) => "crd" in it.step)) return
  const targeted = outline.flatMap((later, step) => {
    const earlier = outline[step - 1]
    if (!earlier || later.step.do === "delete") return []
    const to = { toStep: step - 1, toChange: 1, catchUp: "slowly" } as const
    return STALE.map((caches) => ({
      targets: [sortOf(earlier), ...earlier.writes.map(({ sort }) => sort)].map((sort) =>
        rewindTarget(sort, caches, 1, later),
      ),
      rewind: { step, at: "rest", is: "rewind", ...to, caches } as const,
    }))
  })
  const [targets, all] = [targeted.flatMap((it) => it.targets), targeted.map((it) => it.rewind)]
  const group = outline.map(({ step }) => step.do).join()
  aim("rewindToDelete", targets, all, { isPooled: true, group })
}

/** After a later step, the caches show again what they showed before a write. */
function rewinds(outline: ReadonlyArray<StepOutline>, aim: Aim): void {
  for (const [step, later] of outline.entries()) {
    if (outline.slice(0, step + 1).some((it) => "crd" in it.step)) return
    for (const [toStep, earlier] of outline.slice(0, step + 1).entries()) {
      const since = outline.slice(toStep + 1, step + 1)
      const rewind = (family: Family, sort: string, toChange: number): void => {
        for (const caches of STALE) {
          const to = { toStep, toChange, caches, catchUp: "slowly" } as const
          const target = rewindTarget(sort, caches, step - toStep, later)
          const group = `${earlier.step.do} ${toStep} to ${later.step.do} ${step}`
          aim(family, [target], [{ step, at: "rest", is: "rewind", ...to }], {
            lastStep: step,
            group,
            weight: 1,
          })
        }
      }
      const isBack = ({ type, identity }: Write): boolean =>
        type === "deleted" && since.some(({ created }) => created.has(identity))
      // A view that leads to a delete lasts from the step's own change until just before the
      // delete. The caches are rewound to both ends of that span.
      const first = since.some(({ created }) => created.size > 0) && earlier.step.do !== "create"
      rewind(first ? "rewindToDelete" : "rewindElsewhere", sortOf(earlier), 1)
      for (const write of earlier.writes.filter(({ after }) => after > 1)) {
        if (isBack(write)) rewind("rewindToDelete", write.sort, write.after)
        else if (write.type !== "changed") rewind("rewindElsewhere", write.sort, write.after)
      }
    }
  }
}

export function aimedCases(history: History, outline: ReadonlyArray<StepOutline>): Aimed[] {
  const all: Aimed[] = []
  // A second owner mostly repeats what the first does.
  const isAlone = history.every((step) => !("owner" in step) || step.owner === 0)
  const aim: Aim = (family, targets, disturbances, more = {}) => {
    const {
      lastStep = history.length - 1,
      group = "",
      weight = HIGH_WEIGHT,
      isPooled = false,
    } = more
    const played = { history: history.slice(0, lastStep + 1), disturbances }
    const turns = isAlone ? { group, weight } : { group: "severalOwners", weight: 0.25 }
    all.push({ family, targets, ...turns, isPooled, case: played })
  }
  if (outline.length < history.length) return all
  pooled(outline, aim)
  inEveryStep(outline, aim)
  acrossSteps(outline, aim)
  races(outline, aim)
  pooledRewinds(outline, aim)
  rewinds(outline, aim)
  return all
}
