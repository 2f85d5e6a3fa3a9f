import type * as Layer from "effect/Layer"
import fc, { type Arbitrary } from "fast-check"
import type { Cluster, KubeObject, Manifest, Plan, PodExec, RunOptions } from "kubeplan"
import type { FakeClusterOptions } from "kubeplan/fake"
import { LAW_NAMES, type LawName } from "../report/lawNames.ts"

export type AnyPlan = Plan.Plan<unknown, unknown>

/** It is called anew for every run, as a controller would call it. */
export type PlanFor<Input> = (
  input: Input,
  context: {
    /** The stored owner, with its UID, if the options name one. */
    readonly owner: KubeObject | undefined
  },
) => AnyPlan | Promise<AnyPlan>

export interface LawOptions<Input> {
  /** A fast-check arbitrary, or a list of examples with the simplest first. */
  readonly input: Arbitrary<Input> | ReadonlyArray<Input>
  /** Always installed. */
  readonly crds?: ReadonlyArray<Manifest> | undefined
  /** Installed or not, and also installed or removed between two runs. */
  readonly optionalCrds?: ReadonlyArray<Manifest> | undefined
  /** Optional kinds that an input cannot do without, besides those in Toggles that it turns on. */
  readonly needs?: ((input: Input) => ReadonlyArray<string>) | undefined
  /** Other people's objects. They exist from the start, and the plan must leave them alone. */
  readonly bystanders?: ReadonlyArray<Manifest> | undefined
  /** The object that owns the set. It is stored before each run, and deleted after the teardown. */
  readonly owner?: ((input: Input) => Manifest) | undefined
  /** Default: `Plan.teardown()`. */
  readonly teardown?: PlanFor<Input> | undefined
  /** Edits an object before two clusters are compared. `undefined` leaves it out. */
  readonly normalize?: ((object: KubeObject) => KubeObject | undefined) | undefined
  /** For every run. Without an owner, `set` defaults to `checked`. */
  readonly run?:
    | Pick<RunOptions, "set" | "namespace" | "fieldManager" | "timeout" | "wait" | "readiness">
    | undefined
  /** For every fake cluster. */
  readonly cluster?:
    | Pick<
        FakeClusterOptions,
        "objects" | "workloads" | "pods" | "controllers" | "exec" | "snapshot" | "defaultNamespace"
      >
    | undefined
  /** The services that custom Effect tasks need. It is built anew for every run. */
  readonly layer?: Layer.Layer<never, unknown, Cluster | PodExec> | undefined
  /** Cases for each law. Default: 25, and 8 for `recovers` and `isolatesOwners`. A list may add more. */
  readonly numRuns?: number | undefined
  /** Default: a new one each time. */
  readonly seed?: number | undefined
  /** From a failure: runs just that case. */
  readonly replay?: string | undefined
}

export interface CheckOptions<Input> extends LawOptions<Input> {
  /** Default: all, with `isolatesOwners` only if there is an `owner`. */
  readonly laws?: ReadonlyArray<LawName> | undefined
}

const KNOWN: Readonly<Record<keyof CheckOptions<unknown>, true>> = {
  input: true,
  crds: true,
  optionalCrds: true,
  needs: true,
  bystanders: true,
  owner: true,
  teardown: true,
  normalize: true,
  run: true,
  cluster: true,
  layer: true,
  numRuns: true,
  seed: true,
  replay: true,
  laws: true,
}

export const isInput = (input: unknown): boolean =>
  Array.isArray(input)
    ? input.length > 0
    : typeof (input as Arbitrary<unknown> | undefined)?.generate === "function"

export const seedOf = ({ seed }: { readonly seed?: number | undefined }): number =>
  seed ?? fc.readConfigureGlobal().seed ?? Math.floor(Math.random() * 2 ** 31)

/**
 * Finds a wrong option among those that all checks take. It could make a check pass without testing
 * anything.
 */
export function sharedProblem(
  options: Pick<LawOptions<unknown>, "numRuns" | "seed" | "cluster">,
  known: object,
): string | undefined {
  const { numRuns = 1, seed = 0, cluster } = options
  const unknown = Object.keys(options).find((key) => !Object.hasOwn(known, key))
  if (unknown) return `there is no option "${unknown}", only ${Object.keys(known).join(", ")}`
  if (!Number.isInteger(numRuns) || numRuns < 1) return "numRuns must be a whole number above 0"
  if (!Number.isInteger(seed)) return "seed must be a whole number"
  return cluster?.workloads === "manual" ? "manual workloads would never get ready" : undefined
}

export function optionsProblem<Input>(options: CheckOptions<Input>): string | undefined {
  const { input, laws = LAW_NAMES } = options
  const problem = sharedProblem(options, KNOWN)
  if (problem) return problem
  if (!isInput(input))
    return "input must be a fast-check arbitrary, or a list with at least one example"
  if (laws.length === 0 || laws.some((law) => !LAW_NAMES.includes(law)))
    return `laws must be some of ${LAW_NAMES.join(", ")}`
  if (options.laws?.includes("isolatesOwners") && !options.owner)
    return 'the law "isolatesOwners" needs the option "owner"'
  return undefined
}
