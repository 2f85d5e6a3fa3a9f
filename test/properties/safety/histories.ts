import { seededRandom } from "../../../packages/fake-backend/src/time/seeded.ts"
import type { Moment } from "../support/process.ts"
import { isImmutable, type KeepMark, type Name, REFUSED } from "./objects.ts"

export interface TaskSpec {
  readonly name: string
  readonly does: "apply" | "on" | "off" | "delete"
  readonly objects: ReadonlyArray<Name>
  /** It is a custom task, which treats the results of its context in this way. */
  readonly custom?: "returns" | "drops" | "swallows" | "reads and swallows"
  readonly once?: string
  /** In the manifests. */
  readonly mark?: KeepMark
  readonly keep?: true
  readonly createOnly?: true
  readonly adopt?: true
  readonly recreate?: true | "including-data"
  readonly pruneData?: true
  readonly onConflict?: "fail"
  readonly ignore?: ReadonlyArray<string>
  readonly propagation?: "Foreground" | "Orphan"
}

export interface PlanSpec {
  readonly name: string
  readonly version: number
  readonly tasks: ReadonlyArray<TaskSpec>
  readonly parallel?: true
  readonly prune?: { readonly pruneData?: true; readonly allowEmpty?: true }
}

export type Claimant = "controller" | "helm" | "set"

/** What somebody else does between two passes. */
export type Meddling =
  | { readonly does: "create" | "remove" | "replace"; readonly object: Name }
  | { readonly does: "claim"; readonly object: Name; readonly by: Claimant }
  | { readonly does: "mark"; readonly object: Name; readonly mark: KeepMark }
  | { readonly does: "chain"; readonly object: Name; readonly owner: Name }
  | { readonly does: "change scope" | "replace owner" }

export type Mishap =
  | { readonly crash: Moment }
  | { readonly fault: number | "response-lost"; readonly after: number; readonly times: number }

export interface Step {
  readonly before: ReadonlyArray<Meddling>
  readonly plan: PlanSpec
  /** A replica makes the pass of this earlier step again, with the owner as it was then. */
  readonly replays?: number
  readonly status?: "lost" | "stale"
  readonly repair?: true
  readonly unready?: Name
  /** What a custom task reads first is unavailable. */
  readonly sourceDown?: true
  readonly mishap?: Mishap
}

export interface History {
  readonly holder: "name" | "owner" | "cluster-scoped owner" | "nobody"
  /** Its plans take the paths of large ones. */
  readonly isLarge?: true
  readonly steps: ReadonlyArray<Step>
  readonly end: {
    readonly before: ReadonlyArray<Meddling>
    readonly pruneData?: true
    readonly orphan?: true
    readonly mishap?: Mishap
  }
}

/** A history has few objects, so that its tasks, plans and outsiders meet on them. */
const CASTS: ReadonlyArray<ReadonlyArray<Name>> = [
  ["a", "b"],
  ["a", "b", "secret"],
  ["a", "frozen"],
  ["a", "role"],
  ["space", "inner"],
  ["space", "inner", "a"],
  ["a", "claim"],
  ["frozen", "claim", "a"],
  ["claim", "volume"],
  ["database", "claim"],
  ["definition", "widget"],
  ["widget", "a"],
]
const MARKS = ["ours", "helm", "argo", "flux"] as const

class Choices {
  readonly #random: () => number

  constructor(seed: number) {
    this.#random = seededRandom(`${seed}`, "histories")
  }

  below(limit: number): number {
    return Math.floor(this.#random() * limit)
  }

  of<const A>(...values: ReadonlyArray<A>): A {
    return values[this.below(values.length)]!
  }

  chance(percent: number): true | undefined {
    return this.below(100) >= 100 - percent || undefined
  }

  maybe<const A>(percent: number, ...values: ReadonlyArray<A>): A | undefined {
    const [happens, value] = [this.chance(percent), this.of(...values)]
    return happens && value
  }
}

function taskOf(choose: Choices, cast: ReadonlyArray<Name>, name: string): TaskSpec {
  const does = choose.maybe(4, "delete") ?? choose.of("apply", "apply", "on", "on", "off")
  const named = [choose.of(...cast), choose.maybe(45, ...cast), choose.maybe(4, ...REFUSED)]
  const objects = [...new Set(named.filter((object) => object !== undefined))]
  if (does === "delete") return { name, does, objects }
  return {
    name,
    does,
    objects,
    custom: choose.maybe(25, "returns", "drops", "swallows", "reads and swallows"),
    once: choose.maybe(12, "1", "1", "2"),
    mark: choose.maybe(7, ...MARKS),
    keep: choose.chance(12),
    createOnly: choose.chance(15),
    adopt: choose.chance(20),
    recreate: choose.maybe(cast.some(isImmutable) ? 80 : 15, true, "including-data"),
    pruneData: does === "apply" ? undefined : choose.chance(65),
    onConflict: choose.maybe(8, "fail"),
    ignore: choose.maybe(6, ["/data/k"]),
    propagation: does === "apply" ? undefined : choose.maybe(15, "Foreground", "Orphan"),
  }
}

/** Most revisions are a small edit of the one before, as they are in practice. */
function planOf(choose: Choices, cast: ReadonlyArray<Name>, name: string, last?: PlanSpec) {
  const version = choose.chance(cast.some(isImmutable) ? 50 : 25) ? 1 : 0
  const parallel = choose.chance(15)
  const options = { pruneData: choose.chance(60), allowEmpty: choose.chance(50) }
  const prune = choose.chance(25) ? undefined : options
  const edit = choose.of(
    "none",
    "new",
    "new",
    "switch",
    "switch",
    "drop",
    "empty",
    "swap",
    "refuse",
  )
  const at = choose.below(last?.tasks.length ?? 0)
  const [other, refused, keep] = [choose.of(...cast), choose.of(...REFUSED), choose.chance(15)]
  const fresh = ["first", "second", "third"]
    .slice(0, choose.of(1, 1, 2, 2, 2, 3))
    .map((task) => taskOf(choose, cast, task))
  if (!last || edit === "new") return { name, version, parallel, prune, tasks: fresh }
  if (edit === "none") return last
  const tasks = last.tasks.flatMap((task, index): TaskSpec[] => {
    if (index !== at) return [task]
    if (edit === "drop") return []
    if (edit === "empty") return [{ ...task, objects: task.objects.slice(1) }]
    if (edit === "swap") return [{ ...task, objects: [other] }]
    if (edit === "refuse") return [{ ...task, objects: [...new Set([refused, ...task.objects])] }]
    return [{ ...task, does: task.does === "off" ? "on" : "off", keep: keep ?? task.keep }]
  })
  return { ...last, version, prune, tasks: tasks.length > 0 ? tasks : fresh }
}

function meddlingsOf(choose: Choices, cast: ReadonlyArray<Name>): Meddling[] {
  return Array.from({ length: choose.of(0, 0, 1, 1, 2) }, () => {
    const [object, owner] = [choose.of(...cast), choose.of(...cast)]
    return choose.of<Meddling>(
      { does: "create", object },
      { does: "claim", object, by: "controller" },
      { does: "claim", object, by: "helm" },
      { does: "claim", object, by: "set" },
      { does: "mark", object, mark: choose.of(...MARKS) },
      { does: "chain", object, owner },
      { does: "chain", object: cast[1]!, owner: cast[0]! },
      { does: choose.of("remove", "replace"), object },
      { does: cast.includes("widget") ? "change scope" : "replace owner" },
    )
  })
}

function mishapOf(choose: Choices): Mishap | undefined {
  const side = choose.of("before", "after")
  const crash = { counting: "writes", index: choose.below(4), side } as const
  const fault = choose.of(403, 500, 503, "response-lost")
  return choose.maybe(18, { crash }, { fault, after: choose.below(8), times: choose.of(1, 1, 9) })
}

export function historyOf(seed: number): History {
  const choose = new Choices(seed)
  const cast = choose.of(...CASTS)
  const holder =
    choose.maybe(8, "nobody") ?? choose.of("name", "name", "owner", "owner", "cluster-scoped owner")
  const end = {
    pruneData: choose.chance(65),
    orphan: choose.chance(10),
    mishap: mishapOf(choose),
    before: meddlingsOf(choose, cast),
  }
  const steps: Step[] = []
  for (let left = choose.of(1, 1, 2, 2, 2, 3, 3, 4); left > 0; left--) {
    const name = choose.maybe(20, "addons") ?? "deploy"
    const [late, earlier] = [choose.chance(60), choose.below(steps.length - 1)]
    const replays = late && holder.endsWith("owner") && steps.length > 1 ? earlier : undefined
    const last = steps.findLast((step) => step.plan.name === name)?.plan
    const rest = {
      status: choose.maybe(30, "lost", "stale"),
      repair: choose.chance(60),
      unready: choose.maybe(10, ...cast),
      mishap: mishapOf(choose),
    }
    const plan = replays === undefined ? planOf(choose, cast, name, last) : steps[replays]!.plan
    const before = meddlingsOf(choose, cast)
    steps.push({ ...rest, before, replays, plan: holder === "nobody" ? unpruned(plan) : plan })
  }
  const eventful: Step[] = steps.map((step) => ({ ...step, sourceDown: choose.chance(35) }))
  const isLarge = choose.chance(50)
  if (choose.chance(12) && steps.every(({ replays }) => replays === undefined))
    eventful.unshift(...interruptedCreation(choose, cast, steps[0]!))
  // This drops what is undefined, so that a counterexample is short.
  return JSON.parse(JSON.stringify({ holder, isLarge, steps: eventful, end }))
}

/**
 * Custom tasks create one object each, and the process dies before the record has heard of them all.
 * The next step has the same tasks, after a Toggle that is off.
 */
function interruptedCreation(choose: Choices, cast: ReadonlyArray<Name>, next: Step): Step[] {
  const tasks = cast.map((name): TaskSpec => ({
    name,
    does: "apply",
    objects: [name],
    custom: "returns",
  }))
  const plan = { ...next.plan, parallel: undefined, tasks }
  const crash = { counting: "writes", index: 2 + choose.below(3), side: "before" } as const
  const off: TaskSpec = { name: "off", does: "off", objects: [choose.of(...cast)] }
  return [
    { before: [], plan, mishap: { crash } },
    { before: [], plan: { ...plan, tasks: [off, ...tasks] } },
  ]
}

const unpruned = (plan: PlanSpec): PlanSpec => ({ ...plan, prune: undefined })
