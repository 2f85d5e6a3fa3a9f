import type { Arbitrary } from "fast-check"
import type { FakeCluster, FakeClusterOptions } from "kubeplan/fake"
import { isRecord } from "#core"
import { CONTROLLER_LAWS, type ControllerLawName, OPTIONAL_LAWS } from "../report/lawNames.ts"
import { DISTURBANCES, type DisturbanceName } from "../simulation/cases/Case.ts"
import { isInput, type LawOptions, sharedProblem } from "./options.ts"

type Shared = "crds" | "optionalCrds" | "bystanders" | "normalize" | "layer" | "seed" | "replay"

export interface ControllerCheckOptions<Spec = unknown> extends Pick<LawOptions<Spec>, Shared> {
  /** A list with the simplest first, or a fast-check arbitrary. Default: drawn from the CRD's schema. */
  readonly specs?: Arbitrary<Spec> | ReadonlyArray<Spec> | undefined
  /** Specs that the server accepts and the controller cannot fulfil, if a first installation does not show that. */
  readonly badSpecs?: ReadonlyArray<Spec> | undefined
  /** Default: `one` and `two` in the default namespace, and another `one` in `elsewhere`. */
  readonly owners?:
    | ReadonlyArray<{ readonly name: string; readonly namespace?: string | undefined }>
    | undefined
  /** Each must hold after every write. */
  readonly invariants?: Readonly<Record<string, (cluster: FakeCluster) => boolean>> | undefined
  /** For every fake cluster. */
  readonly cluster?: Omit<FakeClusterOptions, "seed" | "crds" | "time" | "logSize"> | undefined
  /** Default: all but `usesEveryField` and `createsStrictly`. `responds` and `rests` always hold. */
  readonly laws?: ReadonlyArray<ControllerLawName> | undefined
  /** Laws to check in addition to `laws`. */
  readonly also?: ReadonlyArray<ControllerLawName> | undefined
  /** Default: all. */
  readonly disturbances?: ReadonlyArray<DisturbanceName> | undefined
  /** How many disturbed runs to make. Default: as many as fit into a few seconds. */
  readonly numRuns?: number | undefined
  /** The real milliseconds for which a pass may wait on something outside the cluster. Default: 2,000. */
  readonly hangsAfter?: number | undefined
}

const KNOWN: Readonly<Record<keyof ControllerCheckOptions, true>> = {
  specs: true,
  badSpecs: true,
  owners: true,
  invariants: true,
  crds: true,
  optionalCrds: true,
  bystanders: true,
  normalize: true,
  cluster: true,
  layer: true,
  laws: true,
  also: true,
  disturbances: true,
  numRuns: true,
  hangsAfter: true,
  seed: true,
  replay: true,
}

const areSomeOf = (given: unknown, known: ReadonlyArray<unknown>): boolean =>
  Array.isArray(given) && given.every((it) => known.includes(it))

export function controllerOptionsProblem(options: ControllerCheckOptions): string | undefined {
  const problem = sharedProblem(options, KNOWN)
  if (problem) return problem
  const { specs, badSpecs = [], owners, invariants = {}, hangsAfter = 1, cluster } = options
  const laws = [...CONTROLLER_LAWS, ...OPTIONAL_LAWS]
  if (specs !== undefined && !isInput(specs))
    return "specs must be a fast-check arbitrary, or a list with at least one spec"
  if (!Array.isArray(badSpecs)) return "badSpecs must be a list"
  for (const name of ["laws", "also"] as const)
    if (!areSomeOf(options[name] ?? [], laws)) return `${name} must be some of ${laws.join(", ")}`
  if (!areSomeOf(options.disturbances ?? [], DISTURBANCES))
    return `disturbances must be some of ${DISTURBANCES.join(", ")}`
  if (!isRecord(invariants) || Object.values(invariants).some((it) => typeof it !== "function"))
    return "invariants must be functions, each under its name"
  if (
    owners !== undefined &&
    !(Array.isArray(owners) && owners.length > 0 && owners.every((it) => it?.name))
  )
    return "owners must be a list with at least one { name, namespace }"
  if (!(hangsAfter > 0)) return "hangsAfter must be milliseconds above 0"
  const own = ["seed", "crds", "time", "logSize"].find((it) => cluster && it in cluster)
  return own && `cluster cannot be given "${own}", which the check sets itself`
}
