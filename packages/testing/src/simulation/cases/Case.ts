import { fromBase64, toBase64, utf8Text } from "#core"

/** Names a spec without holding it, so that a replay string shows no value. */
export type SpecRef = string

/** What a person does. `owner` is an index into the owners, and `crd` one into the optional CRDs. */
export type Step =
  | { readonly do: "create" | "edit"; readonly owner: number; readonly spec: SpecRef }
  | { readonly do: "delete" | "deleteNamespace"; readonly owner: number }
  | { readonly do: "installCrd" | "removeCrd"; readonly crd: number }
  | { readonly do: "plantLookalikes" }

export type History = ReadonlyArray<Step>

/**
 * When a disturbance begins: just before a step is taken (`start`), once all has come to rest after
 * it (`rest`), or at the nth write or read that the controller sends after it, counted from 1.
 * A `new read` counts only the first read of each object, and a `change` only a write that has changed something,
 * so these two stay where they are when a pass is repeated.
 */
export type At = "start" | "rest" | `${"write" | "read" | "new read" | "change"} ${number}`

export interface Moment {
  readonly step: number
  readonly at: At
}

/**
 * Which of the controller's caches are behind: all, the owners' cache, all others, or one kind's.
 */
export type Caches = "all" | "owners" | "others" | `kind ${string}`

/** How a cache catches up: event by event, with all of them at once, or by a new list that skips them. */
export type CatchUp = "slowly" | "atOnce" | "byList"

/**
 * Something that goes wrong at one moment of a run. `steps` says how long it lasts. With 0, it ends
 * once the cluster is at rest. With more, it ends at the rest after that many further steps.
 */
export type Disturbance = Moment &
  (
    | { readonly is: "crash"; readonly steps?: number }
    | { readonly is: "lostReply" | "error" }
    /** The next step comes now: before the request arrives, or this many milliseconds after it. */
    | { readonly is: "hurry"; readonly delay: "before" | number }
    /** The request is held up. With `rival`, another replica works in the meantime. */
    | { readonly is: "slow"; readonly steps: number; readonly rival: boolean }
    | { readonly is: "replicas"; readonly steps: number }
    | {
        readonly is: "lag"
        readonly steps: number
        readonly caches: Caches
        readonly catchUp: CatchUp
      }
    /** A restart, with caches that show the cluster as it was so many changes into an earlier step. */
    | {
        readonly is: "rewind"
        readonly toStep: number
        readonly toChange: number
        readonly caches: Caches
        readonly catchUp: CatchUp
      }
  )

export const DISTURBANCES = [
  "crash",
  "lostReply",
  "error",
  "hurry",
  "slow",
  "replicas",
  "lag",
  "rewind",
] as const satisfies ReadonlyArray<Disturbance["is"]>

export type DisturbanceName = (typeof DISTURBANCES)[number]

/** All that decides a run, besides the seed. A calm run has no disturbances. */
export interface Case {
  readonly history: History
  readonly disturbances: ReadonlyArray<Disturbance>
}

export const calmly = (history: History): Case => ({ history, disturbances: [] })

/** The fields of each step and disturbance, in the order in which a replay string has their values. */
const FIELDS: Readonly<Record<Step["do"] | DisturbanceName, ReadonlyArray<string>>> = {
  create: ["owner", "spec"],
  edit: ["owner", "spec"],
  delete: ["owner"],
  deleteNamespace: ["owner"],
  installCrd: ["crd"],
  removeCrd: ["crd"],
  plantLookalikes: [],
  crash: ["step", "at", "steps"],
  lostReply: ["step", "at"],
  error: ["step", "at"],
  hurry: ["step", "at", "delay"],
  slow: ["step", "at", "steps", "rival"],
  replicas: ["step", "at", "steps"],
  lag: ["step", "at", "steps", "caches", "catchUp"],
  rewind: ["step", "at", "toStep", "toChange", "caches", "catchUp"],
}

export function encode({ history, disturbances }: Case): string {
  const rows = [...history, ...disturbances].map((item) => {
    const name = "do" in item ? item.do : item.is
    return [name, ...FIELDS[name].map((field): unknown => Reflect.get(item, field))]
  })
  return toBase64(JSON.stringify(rows))
}

/** `undefined` for text that `encode` did not write. */
export function decode(text: string): Case | undefined {
  const history: unknown[] = []
  const disturbances: unknown[] = []
  try {
    const rows = JSON.parse(utf8Text(fromBase64(text) ?? new Uint8Array())) as unknown[][]
    for (const [name, ...values] of rows) {
      const fields = FIELDS[name as keyof typeof FIELDS]
      if (values.length !== fields.length) return undefined
      const item = Object.fromEntries(fields.map((it, index) => [it, values[index] ?? undefined]))
      if (DISTURBANCES.some((it) => it === name)) disturbances.push({ is: name, ...item })
      else history.push({ do: name, ...item })
    }
  } catch {
    return undefined
  }
  return { history, disturbances } as Case
}
